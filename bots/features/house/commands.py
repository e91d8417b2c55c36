"""Running a hall: its chips and house."""

from dataclasses import replace

from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from bots.dispatch.options import Amount
from bots.gamekit.lookups import ANY, Match, Player
from bots.gamekit.news import hall_news
from bots.presentation.cards import Card
from bots.presentation.text import Bold, Code, Who, chips, msg
from core.engine.journal import Outcome
from core.machines import ledger
from core.store.reads import Balance


async def grant(call: Call) -> Outcome:
    return await call.administer("grant", **call.given("player", "amount"))


async def withdraw(call: Call) -> Outcome:
    return await call.administer("withdraw", player=call["player"] or call.player, amount=call["amount"])


async def name_treasurer(call: Call) -> Outcome:
    return await call.administer("treasurer", player=call["player"])


async def announced_receipt(call: Call, outcome: Outcome) -> Card:
    return replace(hall_news(outcome.events[0], ping=False), quiet=True)


async def void(call: Call) -> Outcome:
    return await call.administer("void", match=call["match"])


async def void_receipt(call: Call, outcome: Outcome) -> Card:
    view = await call.match_view(outcome.events[0].data["match"])
    return Card([msg("You voided {match}.", match=Code(view["id"]))], quiet=True).about(view)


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
            Amount("amount", msg("Chips to add, or with a minus sign, to take"), least=-1, required=True),
        ],
        receipt=announced_receipt,
        access=Access.MANAGER,
    ),
    Command(
        "admin void",
        msg("End a match and refund its stakes"),
        void,
        [Match(scopes=ANY)],
        receipt=void_receipt,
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
            Amount("amount", msg("How many chips to pay"), least=1, required=True),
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
        receipt=announced_receipt,
        access=Access.TREASURER,
        in_menu=False,
    ),
]
