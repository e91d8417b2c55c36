"""Barring a player from a hall. It takes no chips: they may still read their books and withdraw."""

from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from bots.dispatch.feature import Features, LogLines, Membership, RefusalWording
from bots.dispatch.options import Duration
from bots.dispatch.player_option import PICKER_SIZE, Player
from bots.dispatch.reasons import REASON
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Code, Joined, Lasting, Text, When, Who, msg
from core.engine.journal import Entry, Outcome
from core.halls.bars import Ban, Banned, Lapsed
from core.halls.settings import DAY
from core.halls.state import AboutPlayer
from core.machines.follow_ups import carrying

TERMS_OFFERED = (3600, DAY, 7 * DAY, 30 * DAY)
WHO = Player("player", msg("Who to bar"), others=True, required=True)


async def ban(call: Call) -> Outcome:
    player = call["player"]
    args = Ban(player=player, lasts=call["lasts"]) if call["lasts"] else Ban(player=player)
    membership = Membership(call.hall, player, await call.services.member_view(call.hall, player, own=True))
    moves = [
        due for each in call.services[Features] if each.on_bar for due in await each.on_bar(call, membership)
    ]
    return await call.administer("ban", {**args, **carrying(moves)})


async def ask_for_term(call: Call) -> Card:
    given = call.carried()
    buttons = [
        *(
            Button(Lasting(each), "admin ban", {**given, "lasts": f"{each}s"}, replaces=True)
            for each in TERMS_OFFERED
        ),
        Button(msg("For good"), "admin ban", given, replaces=True, style="danger"),
        Button(msg("Other…"), "admin ban", given, asks=["lasts"], replaces=True),
    ]
    if call["reason"] is None:
        buttons.append(Button(msg("Give a reason…"), "admin barring", given, asks=["reason"], replaces=True))
    return Card([msg("Bar {player} for how long?", player=Who(call["player"]))], buttons=rows(buttons, 3))


async def unban(call: Call) -> Outcome:
    return await call.administer("unban", AboutPlayer(player=call["player"]))


async def receipt(call: Call, outcome: Outcome) -> Card:
    event = outcome.events[0]
    bar, barred = event.read(Banned), event.name == "banned"
    lines = _bar_lines(call, bar) if barred else [msg("{player} may play again.", player=Who(bar["player"]))]
    return Card(lines, data={"player": {"addr": bar["player"]}, "barred": barred, "until": bar.get("until")})


def _bar_lines(call: Call, bar: Banned) -> list[Text]:
    lines: list[Text] = [
        msg("{player} is barred, and keeps their wallet.", player=Who(bar["player"])),
        *([msg("The bar ends: {when}.", when=When(bar["until"]))] if "until" in bar else []),
        msg("They are off the boards, and out of any tournament."),
        msg(
            "Their seats and sealed choices stand, and later turns time out. {void} refunds a match.",
            void=Code("/admin void"),
        ),
    ]
    if bar["player"] == call.treasurer:
        lines.append(
            msg(
                "They are still the treasurer, but cannot spend the house. {command} replaces them.",
                command=Code("/admin treasurer"),
            )
        )
    return lines


def _barred_line(entry: Entry) -> Text:
    bar = entry.events[0].read(Banned)
    by, player = Who(entry.by), Who(bar["player"])
    if "until" in bar:
        return msg(
            "{by} barred {player} for {time}.", by=by, player=player, time=Lasting(bar["until"] - entry.at)
        )
    return msg("{by} barred {player}.", by=by, player=player)


class BarredPlayer(Player):
    async def suggestions(self, call: Call) -> list[tuple[Who, str]]:
        return [(Who(each), self.carry(each)) for each in call.barred[-PICKER_SIZE:]]


COMMANDS = [
    Command(
        "admin ban",
        msg("Bar a player from this hall's games"),
        ban,
        [
            WHO,
            Duration("lasts", msg("How long; for good, if left out"), 60, 3650 * DAY, by_name=True),
            REASON,
        ],
        receipt=receipt,
        access=Access.MANAGER,
    ),
    Command(
        "admin barring",
        msg("Bar a player from this hall's games"),
        ask_for_term,
        [WHO, REASON],
        access=Access.MANAGER,
        hidden=True,
    ),
    Command(
        "admin unban",
        msg("Let a barred player back in"),
        unban,
        [BarredPlayer("player", msg("Who to let back in"), required=True), REASON],
        when_barred=True,  # Or managers who barred each other would lock the hall for good.
        receipt=receipt,
        access=Access.MANAGER,
        in_menu=False,
    ),
]

LOG_LINES: LogLines = {
    "banned": _barred_line,
    "unbanned": lambda entry: msg(
        "{by} let {player} back in.",
        by=Who(entry.by),
        player=Who(entry.events[0].read(AboutPlayer)["player"]),
    ),
    "bars_lapsed": lambda entry: msg(
        "The bar on {players} ran out.",
        players=Joined([Who(each) for each in entry.events[0].read(Lapsed)["players"]]),
    ),
}

REFUSALS: RefusalWording = {
    "bad_option.self_ban": lambda d: msg("You cannot bar yourself."),
    "bad_option.barred_already": lambda d: msg("{player} is barred already.", player=Who(d["player"])),
    "bad_option.not_barred": lambda d: msg("{player} is not barred.", player=Who(d["player"])),
}
