"""Sundown: the safe ground of a fight for hearts, which shrinks towards the middle of the map."""

from core.games.showdown import board
from core.games.showdown.rule_data import HEARTS

MIDDLE: str = HEARTS["middle"]


def safe_range(turn: int, seats: int) -> int:
    """How far from the middle a fighter may end this turn and lose no heart."""
    ranges: list[int] = HEARTS["safe_ranges"][str(seats)]
    return ranges[min(max(1, turn), len(ranges)) - 1]


def steps_outside(place: str, safe: int | None) -> int:
    """How far a hex is beyond the safe ground. In Classic, where `safe` is None, all ground is safe."""
    return 0 if safe is None else max(0, board.distance(place, MIDDLE) - safe)
