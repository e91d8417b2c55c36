"""The picker that sets up a table by buttons: mode and pace, then seats, then stake."""

from collections.abc import Sequence

from bots.api import Bold, Button, Call, Card, Text, chips, msg, rows
from bots.games.showdown.menu import LIVE, PITCHES, SLOW
from bots.games.showdown.names import HEARTS_TITLE, TITLE
from core.games.showdown.rule_data import HEARTS

STAKES = (10, 50, 100, 500)


async def setup(call: Call) -> Card:
    chosen, is_hearts = call.carried(), call["mode"] == "hearts"

    def then(label: Text, **more: str | int) -> Button:
        return Button(label, "showdown setup", {**chosen, **more}, replaces=True)

    def step(lines: Sequence[Text], buttons: Sequence[Sequence[Button]]) -> Card:
        back = Button(msg("Back"), "play", replaces=True)
        return Card(lines, HEARTS_TITLE if is_hearts else TITLE, [*buttons, [back]])

    if call["timeout"] is None:
        paces = [(msg("Live: 5 minutes a turn"), LIVE), (msg("Slow: 2 days a turn"), SLOW)]
        other = then(msg("❤️ Play Hearts instead"), mode="hearts")
        if is_hearts:
            paces.insert(0, (msg("Quick: 1 minute a turn"), HEARTS["min_timeout"]))
            other = then(msg("Play Classic instead"), mode="classic")
        lines: list[Text] = [
            PITCHES["hearts" if is_hearts else "classic"],
            Bold(msg("How fast should it be?")),
        ]
        return step(lines, [*([then(label, timeout=f"{pace}s")] for label, pace in paces), [other]])
    if call["seats"] is None:
        sizes = [then(msg("{seats} players", seats=n), seats=n) for n in (2, 3, 4)]
        return step([msg("How many gunfighters?")], [sizes])
    stakes = [
        (msg("Free"), 0),
        *((chips(stake), stake) for stake in STAKES if stake <= call.settings.max_amount),
    ]
    tables = [
        Button(label, "showdown open", {**chosen, "stake": stake}, replaces=True, once=call.token)
        for label, stake in stakes
    ]
    tables.append(
        Button(msg("Other…"), "showdown open", chosen, asks=["stake"], replaces=True, once=call.token)
    )
    question = msg("What should each stake? The winner takes the pot, less 5% for the house.")
    return step([question], rows(tables, 3))
