"""/admin reset: returns one wallet, or all, to the starting chips."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NotRequired, TypedDict

from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from bots.dispatch.feature import LogLines
from bots.dispatch.player_option import Player
from bots.dispatch.reasons import REASON
from bots.dispatch.services import Services
from bots.features.moderation.confirming import CONFIRM, confirm_buttons, is_confirmed
from bots.features.moderation.escrows import Hold, holds_on
from bots.presentation.cards import Button, Card
from bots.presentation.text import Bold, Code, Joined, Text, Who, chips, msg
from core.engine.journal import Outcome
from core.frozen import replace
from core.halls.moderation import ResetAll
from core.halls.settings import DAY
from core.machines import ledger
from core.machines.machine import Event
from core.machines.refusals import Refusal
from core.order.machine import EndReset, Reset, correction, corrections_ref
from core.store.imports import Unclaimed
from core.store.reads import Balance, HoldingsOf, Latest
from core.store.resets import DropImported, ResetsUnderWay, Resetting, WalletsAfter

EVERYONE = "all"
WALLETS_AT_ONCE, IMPORTED_AT_ONCE, HOLDS_SHOWN = 200, 2000, 10


class WalletReset(TypedDict):
    player: str
    before: int
    amount: int


class Released(TypedDict):
    ids: list[str]
    player: NotRequired[str]


@dataclass(frozen=True)
class PlayerOrAll(Player):
    async def read(self, text: str, call: Call) -> str:
        return EVERYONE if text.lower() == EVERYONE else await super().read(text, call)

    async def suggestions(self, call: Call) -> Sequence[tuple[Text, str]]:
        return [*await super().suggestions(call), (msg("Every wallet"), EVERYONE)]

    def carry(self, value: str) -> str:
        return value if value == EVERYONE else super().carry(value)


async def reset(call: Call) -> Card | Outcome:
    player = None if call["player"] == EVERYONE else call["player"]
    # The balance is read first: if chips go into escrow after that, the move finds it changed.
    balance = await call.read(Balance(ledger.wallet(call.hall, player))) if player else 0
    if holds := await holds_on(call, player):
        return await _release(call, player, holds)
    return await (_reset_one(call, player, balance) if player else _reset_all(call))


async def _release(call: Call, player: str | None, holds: Sequence[Hold]) -> Card | Outcome:
    ids = sorted(each.ref.id for each in holds)
    if is_confirmed(call, ids):
        released = Released(ids=ids, player=player) if player else Released(ids=ids)
        return await call.log_act("released", released, [each.release for each in holds])
    lines: list[Text] = [
        msg("The reset must wait, since these hold chips:"),
        *(Joined([Code(each.ref.id), chips(each.amount)], " · ") for each in holds[:HOLDS_SHOWN]),
        *["…"] * (len(holds) > HOLDS_SHOWN),
        msg(
            "Voiding ends those matches with refunds, and drops {player} from those tournaments.",
            player=Who(player),
        )
        if player
        else msg("Voiding ends all those matches and tournaments, with refunds."),
    ]
    void = replace(confirm_buttons(call, ids)[0], label=msg("Void them"))
    again = Button(msg("Check again"), "admin reset", call.carried("player", "reason"), replaces=True)
    return Card(lines, buttons=[[void, again]], data={"holds": ids})


async def _reset_one(call: Call, player: str, balance: int) -> Card | Outcome:
    amount = call.settings.starting_chips
    event = WalletReset(player=player, before=balance, amount=amount)
    facts = (event, await _occasion(call))
    if is_confirmed(call, *facts):
        move = correction(call.hall, "reset", Reset(amount=amount, balances={player: balance}))
        return await call.log_act("reset", event, [move])
    line = msg(
        "The wallet of {player} would go from {before} to {after}. Ratings and records stay.",
        player=Who(player),
        before=Bold(chips(balance)),
        after=Bold(chips(amount)),
    )
    return Card([line], msg("Reset this wallet?"), [confirm_buttons(call, *facts)], data=event)


async def _reset_all(call: Call) -> Card | Outcome:
    amount = call.settings.starting_chips
    facts = (amount, await _occasion(call))
    if is_confirmed(call, *facts):
        return await call.administer("begin_reset", ResetAll(amount=amount))
    held = await call.read(HoldingsOf(call.hall))
    lines: list[Text] = [
        msg(
            "Every wallet in this hall would go to {after}. Together they now hold {chips}.",
            after=Bold(chips(amount)),
            chips=Bold(chips(held.chips)),
        ),
        msg("Ratings, records and the house stay. Play stops for a moment, and this cannot be undone."),
    ]
    if waiting := await call.read(Unclaimed(call.hall)):
        lines.append(
            msg("Imported balances that nobody has claimed yet are dropped: {count}.", count=waiting)
        )
    data = {"amount": amount, "wallets": held.wallets, "before": held.chips}
    return Card(lines, msg("Reset every wallet?"), [confirm_buttons(call, *facts)], data=data)


async def _occasion(call: Call) -> object:
    """What makes an old Confirm ask again: the hall has had a correction since, or a day has turned."""
    latest = await call.read(Latest(corrections_ref(call.hall), 0, 1))
    return [row.rev for row in latest], call.services.clock.now() // DAY


async def receipt(call: Call, outcome: Outcome) -> Card:
    event = outcome.events[0]
    if event.name == "released":
        whose = PLAYER.carry(event.read(Released).get("player", EVERYONE))
        given = {"player": whose, **(call.carried("reason") if call.given("reason") else {})}
        onward = Button(msg("Continue"), "admin reset", given, replaces=True, style="primary")
        return Card([msg("Those chips are out of escrow. No wallet has been reset yet.")], buttons=[[onward]])
    if event.name == "reset_all":
        return Card([msg("Confirmed. I will say in the chat when it is done.")], data=event.data)
    done = event.read(WalletReset)
    line = msg("{player} now has {chips}.", player=Who(done["player"]), chips=chips(done["amount"]))
    return Card([line], data=done)


def done_card(event: Event) -> Card:
    amount = event.read(ResetAll)["amount"]
    return Card(
        [msg("🔄 A fresh start: every wallet now has {chips}.", chips=chips(amount))], data=event.data
    )


async def advance_resets(services: Services) -> int:
    """Do one batch of each reset of a whole hall. What is left is in the store, so a crash only delays it."""
    advanced = 0
    for each in await services.store.read(ResetsUnderWay()):
        with suppress(Refusal):  # Another worker was first, or a wallet has changed. It is read again.
            await _advance(services, each)
            advanced += 1
    return advanced


async def _advance(services: Services, running: Resetting) -> None:
    hall, store = running.hall, services.store
    if not running.after and await store.run(DropImported(hall, IMPORTED_AT_ONCE)) > 0:
        return
    if balances := await store.read(WalletsAfter(hall, running.after, WALLETS_AT_ONCE)):
        span = [running.after, list(balances)[-1]]
        due = correction(hall, "reset", Reset(amount=running.amount, balances=balances, span=span))
    else:
        ending = EndReset(amount=running.amount, after=running.after, channel=running.channel)
        due = correction(hall, "end_reset", ending)
    await services.engine.submit(hall, corrections_ref(hall), due.move)


PLAYER = PlayerOrAll("player", msg("Whose wallet to reset, or all"), required=True)
COMMAND = Command(
    "admin reset",
    msg("Return one wallet, or all, to the starting chips"),
    reset,
    [PLAYER, CONFIRM, REASON],
    receipt=receipt,
    access=Access.MANAGER,
    in_menu=False,
)

LOG_LINES: LogLines = {
    "released": lambda entry: msg(
        "{by} freed the chips in {ids} for a reset.",
        by=Who(entry.by),
        ids=Joined([Code(each) for each in entry.events[0].read(Released)["ids"][:HOLDS_SHOWN]]),
    ),
    "reset": lambda entry: msg(
        "{by} reset the wallet of {player} from {before} to {after}.",
        by=Who(entry.by),
        player=Who(entry.events[0].read(WalletReset)["player"]),
        before=entry.events[0].read(WalletReset)["before"],
        after=entry.events[0].read(WalletReset)["amount"],
    ),
    "reset_all": lambda entry: msg(
        "{by} reset every wallet to {chips}.",
        by=Who(entry.by),
        chips=chips(entry.events[0].read(ResetAll)["amount"]),
    ),
}
