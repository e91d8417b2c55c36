"""The values that the formats take and give. To them an entrant is a seed, from 0 for the best."""

from typing import TypeAlias

from core.frozen import frozen

Places: TypeAlias = tuple[tuple[int, ...], ...]


@frozen
class Fixture:
    """A table that a format asks for. `key` is unique in its tournament. A bye has one player."""

    key: str
    round: int
    bracket: str
    players: tuple[int, ...]


@frozen
class DrawnFixture:
    """A fixture that is in the tournament, with its result.

    `places` is None while it is open. Otherwise it is best first, with ties together, and leaves out whoever
    was absent or forfeited.
    """

    fixture: Fixture
    places: Places | None = None


@frozen
class TieBreaks:
    """The figures that separate a league's players who are level on points, in the order that they count."""

    buchholz: float | None  # Only in a Swiss.
    direct: float | None  # Points from games among those still level, where there are any.
    sonneborn_berger: float


@frozen
class Standing:
    """An entrant's row in the standings. Those who are level all have the best of the places they span."""

    place: int
    seed: int
    points: float
    tie_breaks: TieBreaks | None = None
