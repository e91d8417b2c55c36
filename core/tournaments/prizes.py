"""Shares a prize pool out by place, in whole chips."""

from collections import defaultdict
from collections.abc import Sequence

from core.tournaments.fixtures import Standing


def default_percents(size: int) -> tuple[int, ...]:
    """The split by place for a field of this size, where the organiser chose none."""
    if size < 4:
        return (100,)
    return (70, 30) if size < 8 else (50, 30, 20)


def prizes(pool: int, percents: Sequence[int], standings: Sequence[Standing]) -> dict[int, int]:
    """Chips by seed, for those who win any. They fall short of the pool only if nobody has place 1."""
    sharing: dict[int, list[int]] = defaultdict(list)
    for standing in standings:
        sharing[standing.place].append(standing.seed)
    by_place = {
        place: pool * sum(percents[place - 1 : place - 1 + len(seeds)]) // 100
        for place, seeds in sharing.items()
    }
    if 1 in by_place:
        # The shares that nobody can take, and what rounding down left over.
        by_place[1] += pool - sum(by_place.values())

    paid = {}
    for place, seeds in sharing.items():
        each, odd_chips = divmod(by_place[place], len(seeds))
        for index, seed in enumerate(sorted(seeds)):
            if chips := each + (index < odd_chips):
                paid[seed] = chips
    return paid
