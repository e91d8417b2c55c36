"""Round robin and Swiss: nobody is knocked out, and points decide."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from core.tournaments.fixtures import DrawnFixture, Fixture, Standing
from core.tournaments.matching import SwissField, pair
from core.tournaments.ranking import ranked


def default_rounds(size: int) -> int:
    """The length of a Swiss: ceil(log2 size)."""
    return (size - 1).bit_length()


def next_round_robin(size: int, tables: Sequence[DrawnFixture], gone: Collection[int]) -> list[Fixture]:
    """The fixtures that can start. Everyone plays their rounds in order, but waits only for one opponent."""
    drawn = {table.fixture.key for table in tables}
    engaged = {seed for table in tables if table.places is None for seed in table.fixture.players}
    fixtures = []
    for number, index, seeds in _round_robin_schedule(size):
        key = _key(number, index)
        if key in drawn:
            continue
        players = tuple(seed for seed in sorted(seeds) if seed < size and seed not in gone)
        if players and engaged.isdisjoint(players):
            fixtures.append(Fixture(key, number, "main", players))
        engaged.update(players)
    return fixtures


def next_swiss(
    size: int, tables: Sequence[DrawnFixture], gone: Collection[int], rounds: int | None
) -> list[Fixture]:
    """The next round's fixtures, once the last round is complete."""
    number = 1 + max((table.fixture.round for table in tables), default=0)
    if number > (rounds or default_rounds(size)) or any(table.places is None for table in tables):
        return []
    order = standings(size, tables, gone, buchholz=True)
    rank = {standing.seed: index for index, standing in enumerate(order)}
    field = SwissField(
        scores=[round(2 * standing.points) for standing in order],
        met=[
            [rank[seed] for seed in table.fixture.players]
            for table in tables
            if all(seed in rank for seed in table.fixture.players)
        ],
    )
    return [
        Fixture(_key(number, index), number, "main", tuple(order[each].seed for each in ranks))
        for index, ranks in enumerate(pair(field), 1)
    ]


def standings(
    size: int, tables: Sequence[DrawnFixture], gone: Collection[int], *, buchholz: bool
) -> list[Standing]:
    """The standings by points, then Buchholz if asked, results among the tied, and Sonneborn-Berger."""
    # Halves and quarters are exact as floats, so equal scores compare equal.
    points = dict.fromkeys(range(size), 0.0)
    scored_against: dict[int, dict[int, float]] = {seed: {} for seed in range(size)}
    for table in tables:
        if table.places is None:
            continue
        best = table.places[0] if table.places else ()
        for seed in table.fixture.players:
            score = 1 / len(best) if seed in best else 0.0
            points[seed] += score
            scored_against[seed].update((other, score) for other in table.fixture.players if other != seed)

    # Games against those who have gone still count for the players who stayed.
    level: dict[tuple[float, float], set[int]] = defaultdict(set)
    for seed in range(size):
        if seed not in gone:
            opposition = sum(points[other] for other in scored_against[seed]) if buchholz else 0.0
            level[points[seed], opposition].add(seed)

    merit = {}
    for standing, tied in level.items():
        for seed in tied:
            games = scored_against[seed].items()
            among_tied = sum(score for other, score in games if other in tied)
            sonneborn_berger = sum(score * points[other] for other, score in games)
            merit[seed] = (*standing, among_tied, sonneborn_berger)
    return ranked(merit, points)


def _round_robin_schedule(size: int) -> Iterator[tuple[int, int, tuple[int, int]]]:
    """Round, table and pair by the circle method. In an odd field, seed `size` stands for the bye."""
    ring = list(range(size + size % 2))
    for number in range(1, len(ring)):
        for index in range(len(ring) // 2):
            yield number, index + 1, (ring[index], ring[-1 - index])
        ring.insert(1, ring.pop())


def _key(number: int, index: int) -> str:
    return f"main-{number}-{index}"
