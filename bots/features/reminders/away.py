"""Time away, which stops a player's clocks at slow tables."""

from collections.abc import Sequence
from dataclasses import dataclass

from bots.dispatch.call import Call
from bots.dispatch.commands import Command
from bots.dispatch.feature import RefusalWording
from bots.dispatch.options import SWITCH_WORDS, Duration
from bots.presentation.cards import Button, Card
from bots.presentation.text import Lasting, Text, When, msg
from core.engine.journal import Outcome
from core.machines.machine import Move
from core.players.away import MOST_SECONDS, WINDOW_SECONDS, GoAway, WentAway
from core.players.state import member_ref

OFF = "off"


@dataclass(frozen=True)
class TimeAway(Duration):
    """A duration, or `off`, which is 0."""

    async def read(self, text: str, call: Call) -> int:
        return 0 if self._is_off(text) else await super().read(text, call)

    def recognises(self, text: str) -> bool:
        return self._is_off(text) or super().recognises(text)

    async def suggestions(self, call: Call) -> Sequence[tuple[Text, str]]:
        return [
            *((Lasting(days * 86400), f"{days}d") for days in (1, 2, 3, 5, 7, 14)),
            (msg("I am back"), OFF),
        ]

    def _is_off(self, text: str) -> bool:
        return text.lower() == OFF or OFF in SWITCH_WORDS.meanings(text)


async def away(call: Call) -> Outcome:
    return await call.submit(
        member_ref(call.hall, call.player), Move("away", args=GoAway(seconds=call["lasts"]))
    )


async def receipt(call: Call, outcome: Outcome) -> Card:
    went = outcome.events[0].read(WentAway)
    left = msg("Time away that you have left: {time}.", time=_left(went["left"]))
    if not went["until"]:
        return Card([msg("Welcome back. Your clocks run again."), left], data=went)
    lines = [
        msg("You are away until: {when}. Any move of yours ends that.", when=When(went["until"])),
        msg("Your clocks stop at tables that give an hour or more for a turn."),
        msg("Where someone has already sealed, they stop only from the next turn."),
        left,
    ]
    return Card(lines, buttons=[[Button(msg("I am back"), "away", {"lasts": OFF})]], data=went)


def _left(seconds: int) -> Text:
    return Lasting(seconds - seconds % 60) if seconds >= 60 else 0


COMMAND = Command(
    "away",
    msg("Stop your clocks in slow games while you are away"),
    away,
    [TimeAway("lasts", msg("How long, like 5d, or off"), 60, MOST_SECONDS, required=True)],
    receipt=receipt,
)
REFUSALS: RefusalWording = {
    "wrong_phase.not_away": lambda d: msg("You are not away."),
    "out_of_range.away": lambda d: msg(
        "Everyone has {most} away in any {window}. You have this much left: {time}.",
        most=Lasting(MOST_SECONDS),
        window=Lasting(WINDOW_SECONDS),
        time=_left(d["left"]),
    ),
}
