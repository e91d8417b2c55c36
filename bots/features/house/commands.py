"""Granting and taking chips, and spending the house."""

from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from bots.dispatch.feature import RefusalWording
from bots.dispatch.options import Amount
from bots.dispatch.player_option import Player
from bots.presentation.cards import Card
from bots.presentation.text import Bold, Text, Who, chips, msg
from core.engine.journal import Outcome
from core.halls.house import Paid, Payment
from core.halls.state import AboutPlayer
from core.machines import ledger
from core.machines.machine import Event
from core.store.reads import Balance

ACTS = ("granted", "taken", "withdrawn", "treasurer_named")


def act_line(event: Event, *, ping: bool = False) -> Text:
    paid = event.read(Paid)
    values: dict[str, Text] = {
        "by": Who(paid["by"] or ""),
        "player": Who(paid["player"], ping),
        "chips": chips(paid["amount"]),
    }
    lines = {
        "granted": msg("{by} granted {player} {chips}.", **values),
        "taken": msg("{by} took {chips} from {player}.", **values),
        "withdrawn": msg("{by} paid {player} {chips} from the house.", **values),
        "treasurer_named": msg("{by} made {player} the hall's treasurer.", **values),
    }
    return lines[event.name]


async def grant(call: Call) -> Outcome:
    return await call.administer("grant", Payment(player=call["player"], amount=call["amount"]))


async def withdraw(call: Call) -> Outcome:
    return await call.administer(
        "withdraw", Payment(player=call["player"] or call.player, amount=call["amount"])
    )


async def name_treasurer(call: Call) -> Outcome:
    return await call.administer("treasurer", AboutPlayer(player=call["player"]))


async def announced_receipt(call: Call, outcome: Outcome) -> Card:
    return Card([act_line(outcome.events[0])], quiet=True)


async def house(call: Call) -> Card:
    held = await call.read(Balance(ledger.house(call.hall)))
    keeper = (
        msg("Its treasurer is {player}.", player=Who(call.treasurer))
        if call.treasurer
        else msg("No treasurer is named, so the managers may spend it.")
    )
    return Card([msg("The house holds {chips}.", chips=Bold(chips(held))), keeper], data={"balance": held})


COMMANDS = [
    Command(
        "admin grant",
        msg("Mint chips for a player, or take some"),
        grant,
        [
            Player("player", msg("Whose wallet to change"), required=True),
            Amount(
                "amount",
                msg("Chips to add, or with a minus sign, to take"),
                least=-1,
                required=True,
                share_of=None,
            ),
        ],
        receipt=announced_receipt,
        access=Access.MANAGER,
    ),
    Command(
        "admin house",
        msg("See the house's balance"),
        house,
        access=Access.MANAGER_OR_TREASURER,
        in_menu=False,
    ),
    Command(
        "admin withdraw",
        msg("Pay chips from the house"),
        withdraw,
        [
            Player("player", msg("Who gets the chips; you, if left out")),
            Amount("amount", msg("How many chips to pay"), least=1, required=True, share_of="house"),
        ],
        receipt=announced_receipt,
        access=Access.TREASURER,
        in_menu=False,
    ),
    Command(
        "admin treasurer",
        msg("Hand the house to another treasurer"),
        name_treasurer,
        [Player("player", msg("The new treasurer"), required=True)],
        when_barred=True,
        receipt=announced_receipt,
        access=Access.TREASURER,
        in_menu=False,
    ),
]

REFUSALS: RefusalWording = {
    "out_of_range.zero": lambda d: msg("Give an amount above 0 to add chips, or below 0 to take them."),
    "insufficient_funds.taking": lambda d: msg(
        "The wallet of {player} holds only {balance}.", player=Who(d["player"]), balance=chips(d["balance"])
    ),
}
