"""Keeping order: barring players and voiding matches."""

from bots.dispatch.call import Call
from bots.dispatch.feature import Feature, Membership
from bots.features.moderation import bars, voiding
from bots.presentation.text import Code, Who, msg
from core.engine.journal import Entry
from core.halls.moderation import AboutMatch
from core.halls.state import AboutPlayer
from core.machines.machine import Data


def _player(entry: Entry) -> Who:
    return Who(entry.events[0].read(AboutPlayer)["player"])


async def _export(call: Call, membership: Membership) -> Data:
    return {"barred": membership.player in (await call.services.hall_view(membership.hall))["barred"]}


FEATURE = Feature(
    name="moderation",
    commands=[voiding.COMMAND, *bars.COMMANDS],
    refusals=bars.REFUSALS,
    log_lines={
        "voided": lambda entry: msg(
            "{by} voided {match}.", by=Who(entry.by), match=Code(entry.events[0].read(AboutMatch)["match"])
        ),
        "banned": lambda entry: msg("{by} barred {player}.", by=Who(entry.by), player=_player(entry)),
        "unbanned": lambda entry: msg("{by} let {player} back in.", by=Who(entry.by), player=_player(entry)),
    },
    export=_export,
)
