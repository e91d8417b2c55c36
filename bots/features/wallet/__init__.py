"""A player's own chips: the balance, daily chips, gifts and the history of them."""

from dataclasses import asdict

from bots.dispatch.call import Call
from bots.dispatch.feature import Feature, Membership
from bots.dispatch.notices import News
from bots.dispatch.options import Amount, Duration
from bots.dispatch.setting_groups import SettingGroup
from bots.features.wallet import commands
from bots.presentation.cards import Card
from bots.presentation.text import Text, Who, chips, msg
from core.halls.house import Paid
from core.machines import ledger
from core.machines.machine import Data, Event
from core.players.member import MemberMachine
from core.store.reads import Balance, Posting, Statement

MOST_EXPORTED = 100_000  # Ledger lines: about what one file can carry.


def _gift(event: Event) -> Card:
    gift = event.read(Paid)
    values: dict[str, Text] = {"by": Who(gift["by"] or ""), "player": Who(gift["player"], ping=True)}
    return Card([msg("🎁 {by} gave {player} {chips}.", **values, chips=chips(gift["amount"]))])


def _gift_line(posting: Posting) -> Text:
    player = Who(posting.party)
    return msg("from {player}", player=player) if posting.amount > 0 else msg("to {player}", player=player)


async def _export(call: Call, membership: Membership) -> Data:
    wallet = ledger.wallet(membership.hall, membership.player)
    lines = await call.read(Statement(wallet, 0, MOST_EXPORTED))
    return {"balance": await call.read(Balance(wallet)), "ledger": [asdict(each) for each in lines]}


FEATURE = Feature(
    name="wallet",
    machines=[MemberMachine()],
    commands=commands.COMMANDS,
    settings=[
        Amount(
            "starting_chips", msg("Chips in a new wallet"), most=ledger.MAX_AMOUNT, group=SettingGroup.CHIPS
        ),
        Amount(
            "daily_chips",
            msg("Chips that /daily gives, once in 24 hours"),
            most=ledger.MAX_AMOUNT,
            group=SettingGroup.CHIPS,
        ),
        Amount(
            "max_amount",
            msg("The largest stake, gift or grant"),
            least=1,
            most=ledger.MAX_AMOUNT,
            group=SettingGroup.CHIPS,
        ),
        Duration(
            "give_wait", msg("How long a new wallet must wait before it can give"), group=SettingGroup.CHIPS
        ),
    ],
    refusals=commands.REFUSALS,
    news=[News.plain("member", {"gave": _gift})],
    ledger_lines={
        "start": lambda posting: msg("starting chips"),
        "daily": lambda posting: msg("daily chips"),
        "gift": _gift_line,
    },
    export=_export,
)
