"""What the formats work with. An entrant is a seed, from 0 for the best."""

from dataclasses import dataclass
from typing import TypeAlias

Places: TypeAlias = tuple[tuple[int, ...], ...]


@dataclass(frozen=True, slots=True)
class Fixture:
    """A table that a format asks for. `key` is unique in its event. A bye has one player."""

    key: str
    round: int
    bracket: str
    players: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Drawn:
    """A fixture that has been drawn. `places` is None while it is open.

    Otherwise it is best first, with ties together, and leaves out whoever was absent or forfeited.
    """

    fixture: Fixture
    places: Places | None = None


@dataclass(frozen=True, slots=True)
class Standing:
    """Those who share a `place` all have the first of the places that they span."""

    place: int
    seed: int
    points: float
