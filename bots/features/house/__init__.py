"""A hall's own chips: grants, the house and its treasurer."""

from bots.dispatch.call import Call
from bots.dispatch.feature import Feature, Membership
from bots.dispatch.notices import News
from bots.features.house import commands
from bots.presentation.cards import Card
from bots.presentation.text import msg
from core.machines.machine import Data


async def _export(call: Call, membership: Membership) -> Data:
    return {"treasurer": membership.player == (await call.services.hall_view(membership.hall))["treasurer"]}


FEATURE = Feature(
    name="house",
    commands=commands.COMMANDS,
    refusals=commands.REFUSALS,
    news=[
        News.plain(
            "hall", dict.fromkeys(commands.ACTS, lambda event: Card([commands.act_line(event, ping=True)]))
        )
    ],
    log_lines=dict.fromkeys(commands.ACTS, lambda entry: commands.act_line(entry.events[0]))
    | {"funded": commands.fund_line},
    ledger_lines={
        "grant": lambda posting: (
            msg("granted by a manager") if posting.amount > 0 else msg("taken by a manager")
        ),
        "withdrawal": lambda posting: msg("from the house"),
    },
    export=_export,
)
