"""Barring a player from a hall. It takes no chips: they may still read their books and withdraw."""

from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from bots.dispatch.feature import RefusalWording
from bots.dispatch.player_option import PICKER_SIZE, Player
from bots.dispatch.reasons import REASON
from bots.presentation.cards import Card
from bots.presentation.text import Code, Text, Who, msg
from core.engine.journal import Outcome
from core.halls.state import AboutPlayer


async def ban(call: Call) -> Outcome:
    return await call.administer("ban", AboutPlayer(player=call["player"]))


async def unban(call: Call) -> Outcome:
    return await call.administer("unban", AboutPlayer(player=call["player"]))


async def receipt(call: Call, outcome: Outcome) -> Card:
    event = outcome.events[0]
    player, barred = event.read(AboutPlayer)["player"], event.name == "banned"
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
        [Player("player", msg("Who to bar"), others=True, required=True), REASON],
        receipt=receipt,
        access=Access.MANAGER,
    ),
    Command(
        "admin unban",
        msg("Let a barred player back in"),
        unban,
        [BarredPlayer("player", msg("Who to let back in"), required=True), REASON],
        when_barred=True,  # Or managers who barred each other would lock the hall for good.
        receipt=receipt,
        access=Access.MANAGER,
    ),
]

REFUSALS: RefusalWording = {
    "bad_option.self_ban": lambda d: msg("You cannot bar yourself."),
    "bad_option.barred_already": lambda d: msg("{player} is barred already.", player=Who(d["player"])),
    "bad_option.not_barred": lambda d: msg("{player} is not barred.", player=Who(d["player"])),
}
