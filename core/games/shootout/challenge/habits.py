"""The habits that a keeper may have. Left and right are always the shooter's."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import prod
from typing import NamedTuple

from core.api import Draws

SIDES = LEFT, MIDDLE, RIGHT = "left", "middle", "right"
KEPT, SLIPS = 18, 2  # Of every 20 dives, how many follow his habit and how many break it.


class Kick(NamedTuple):
    """Where the ball went, where the keeper went, and what came of it."""

    side: str
    dive: str
    outcome: str


def _but(side: str) -> list[str]:
    return [each for each in SIDES if each != side]


def _along(side: str, steps: int) -> list[str]:
    return [SIDES[(SIDES.index(side) + steps) % len(SIDES)]]


# Where each habit takes him, given the kick before. The secret picks by position, so the order is fixed.
HABITS: dict[str, Callable[[Kick], Sequence[str]]] = {
    "favours_left": lambda last: [LEFT],
    "favours_middle": lambda last: [MIDDLE],
    "favours_right": lambda last: [RIGHT],
    "avoids_left": lambda last: _but(LEFT),
    "avoids_middle": lambda last: _but(MIDDLE),
    "avoids_right": lambda last: _but(RIGHT),
    "follows_kick": lambda last: [last.side],
    "mirrors_kick": lambda last: [SIDES[-1 - SIDES.index(last.side)]],
    "avoids_kick": lambda last: _but(last.side),
    "never_twice": lambda last: _but(last.dive),
    "sweeps_right": lambda last: _along(last.dive, 1),
    "sweeps_left": lambda last: _along(last.dive, -1),
}


def next_dive(habit: str, last: Kick, draws: Draws) -> str:
    """Where he goes next. He never sees the kick that he is about to face."""
    return draws.choice([side for side in SIDES for _ in range(_weight(habit, last, side))])


def likelihood(habit: str, kicks: Sequence[Kick]) -> int:
    """How well a habit explains these dives, in proportion to the chance that it would have made them."""
    return prod(_weight(habit, last, kick.dive) for last, kick in pairwise(kicks))


def _weight(habit: str, last: Kick, side: str) -> int:
    usual = HABITS[habit](last)
    return KEPT // len(usual) if side in usual else SLIPS // (len(SIDES) - len(usual))
