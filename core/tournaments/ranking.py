"""Turns how well each entrant did into shared places."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby

from core.tournaments.fixtures import DrawnFixture, Standing


def ranked(
    merit: Mapping[int, tuple[float, ...]], points: Mapping[int, float], first_place: int = 1
) -> list[Standing]:
    """The seeds in `merit`, highest first. Equal merit shares a place."""
    order = sorted(sorted(merit), key=merit.__getitem__, reverse=True)
    standings: list[Standing] = []
    for _, tied in groupby(order, key=merit.__getitem__):
        place = first_place + len(standings)
        standings += [Standing(place, seed, float(points.get(seed, 0))) for seed in tied]
    return standings


def by_survival(
    size: int, tables: Sequence[DrawnFixture], gone: Collection[int], out: Mapping[int, tuple[int, ...]]
) -> list[Standing]:
    """Standings for a format that knocks players out.

    Those still in share the lead. `out` says how far each of the others got.
    """
    wins = Counter(seed for table in tables if table.places for seed in table.places[0])
    merit = {seed: (0, *out[seed]) if seed in out else (1,) for seed in range(size) if seed not in gone}
    # Places close up over those who have gone, but nobody who was knocked out inherits the title.
    someone_is_in = any(seed not in out for seed in merit)
    return ranked(merit, wins, first_place=1 if someone_is_in else 2)
