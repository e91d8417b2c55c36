"""What a tournament makes known to other features. They subscribe, and it knows none of them."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.machines.machine import Fact


@dataclass(frozen=True)
class CupFinished(Fact):
    """A tournament has ended with a result. It is told once, by the move that pays its prizes.

    A subscriber's move without `at` is made in that same transaction, so its refusal would undo the finish.
    """

    hall: str
    at: int
    id: str
    game: str
    is_official: bool  # A manager or an organiser set it up, and not a member under `open_cups`.
    entrants: int
    places: Mapping[
        str, int
    ]  # By player, from 1. Several may share one, and those who dropped out have none.
