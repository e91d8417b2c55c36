"""Showdown's kinds of option, and how a typed plan is tidied."""

import re
from dataclasses import dataclass

from bots.api import MINE, Call, Match, Number, Option, Phrase, Scope, looks_like_match_id, msg, parse_whole
from core.games.showdown.board import DIRECTIONS
from core.games.showdown.moves import ForTurn
from core.games.showdown.views import FightView


def _awaits(view: FightView, player: str) -> bool:
    return player in view["awaited"]


FIGHT = Match(game="showdown")
_AWAITING_ME = Scope(mine=True, where=_awaits)
FIGHT_TO_PLAY = Match(game="showdown", scopes=(_AWAITING_ME, *MINE))
TURN = Number("turn", msg("The turn that this is for"))
BUTTON_TURN = Number("turn", msg("The turn that a button was made for"), hidden=True)


def turn_given(call: Call) -> ForTurn:
    """The `turn` option as a move's argument, if it was given."""
    return {} if call["turn"] is None else {"turn": call["turn"]}


def tidy(typed: str) -> str:
    """The plan as the rules read it, whatever the spaces and letter case."""
    text = re.sub(r"\s*([:,])\s*", r"\1", typed.strip().lower())
    text = re.sub(r"(ahead|back)[\s-]+(left|right)", r"\1_\2", text)
    text = re.sub(r"\s+(?=\d+[fb]\b|h\d+:)", ",", text)
    text = ",".join(filter(None, "".join(text.split()).split(",")))
    text = re.sub(r"((?:aim|shoot|throw):)([a-z])(?=\d)", lambda found: found[1] + found[2].upper(), text)
    return "" if text == "pass" else text


@dataclass(frozen=True)
class PlanText(Phrase):
    """A typed plan, which may run over several words."""

    longest: int = 1000

    is_free_text = False

    def fits(self, word: str) -> bool:
        return not looks_like_match_id(word)

    def continues(self, word: str) -> bool:
        return not looks_like_match_id(word)


@dataclass(frozen=True)
class Hex(Option):
    """A hex's name, in either letter case."""

    async def read(self, text: str, call: Call) -> str:
        return text.upper()

    def fits(self, word: str) -> bool:
        return not looks_like_match_id(word)


@dataclass(frozen=True)
class Facing(Option):
    """A direction, by its compass name or its number."""

    async def read(self, text: str, call: Call) -> int:
        if text.upper() in DIRECTIONS:
            return DIRECTIONS.index(text.upper())
        number = parse_whole(text)
        return -1 if number is None else number  # The rules refuse it, in their own order.
