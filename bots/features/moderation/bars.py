"""Barring a player from a hall, and what is still open to them."""

from collections.abc import Collection

from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from bots.gamekit.lookups import PICKER_SIZE, Player
from bots.presentation.cards import Card
from bots.presentation.text import Code, Text, Who, msg
from core.engine.journal import Outcome

# A bar takes no chips: they may read their own books, withdraw, and pass the house on.
# Managers may lift one, or those who barred each other would lock the hall for good.
STILL_OPEN = {
    "help",
    "balance",
    "history",
    "games",
    "verify",
    "notify",
    "tournament leave",
    "admin treasurer",
    "admin unban",
}
STILL_OPEN_IN_GAMES = {"leave", "cancel"}


def stays_open(command: Command, games: Collection[str]) -> bool:
    in_game = command.group in games and command.name.split()[-1] in STILL_OPEN_IN_GAMES
    return in_game or command.personal or command.name in STILL_OPEN


async def ban(call: Call) -> Outcome:
    return await call.administer("ban", player=call["player"])


async def unban(call: Call) -> Outcome:
    return await call.administer("unban", player=call["player"])


async def receipt(call: Call, outcome: Outcome) -> Card:
    event = outcome.events[0]
    player, barred = event.data["player"], event.name == "banned"
    lines = _bar_lines(call, player) if barred else [msg("{player} may play again.", player=Who(player))]
    return Card(lines, data={"player": {"addr": player}, "barred": barred})


def _bar_lines(call: Call, player: str) -> list[Text]:
    lines: list[Text] = [
        msg("{player} is barred, and keeps their wallet.", player=Who(player)),
        msg(
            "Their seats and sealed choices stand, and later turns time out. {void} refunds a match.",
            void=Code("/admin void"),
        ),
    ]
    if player == call.treasurer:
        lines.append(msg("They are still the treasurer: they cannot spend the house, but can pass it on."))
    return lines


class BarredPlayer(Player):
    async def suggestions(self, call: Call) -> list[tuple[Who, str]]:
        return [(Who(each), self.carry(each)) for each in call.barred[-PICKER_SIZE:]]


COMMANDS = [
    Command(
        "admin ban",
        msg("Bar a player from this hall's games"),
        ban,
        [Player("player", msg("Who to bar"), others=True, required=True)],
        receipt=receipt,
        access=Access.MANAGER,
    ),
    Command(
        "admin unban",
        msg("Let a barred player back in"),
        unban,
        [BarredPlayer("player", msg("Who to let back in"), required=True)],
        receipt=receipt,
        access=Access.MANAGER,
    ),
]
