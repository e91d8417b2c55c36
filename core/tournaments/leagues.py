"""Round robin and Swiss: nobody is knocked out, and points decide."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from core.frozen import replace
from core.tournaments.fixtures import DrawnFixture, Fixture, Standing, TieBreaks
from core.tournaments.matching import SwissField, pair
from core.tournaments.ranking import ranked
from core.tournaments.tie_breaks import swiss_standings


def default_rounds(size: int) -> int:
    """The length of a Swiss: ceil(log2 size)."""
    return (size - 1).bit_length()


def round_robin(size: int) -> list[Fixture]:
    """Every fixture of a round robin, round by round."""
    return [
        Fixture(_key(number, index), number, "main", tuple(seed for seed in sorted(seeds) if seed < size))
        for number, index, seeds in _round_robin_schedule(size)
    ]


def next_round_robin(
    size: int, tables: Sequence[DrawnFixture], gone: Collection[int], *, first_rules: bool = False
) -> list[Fixture]:
    """The fixtures that can start. Everyone plays their rounds in order, but waits only for one opponent.

    One against someone who has gone is a forfeit. By the first rules it was a bye.
    """
    drawn = {table.fixture.key for table in tables}
    engaged = {seed for table in tables if table.places is None for seed in table.fixture.players}
    fixtures = []
    for fixture in round_robin(size):
        if fixture.key in drawn:
            continue
        players = tuple(seed for seed in fixture.players if seed not in gone)
        if players and engaged.isdisjoint(players):
            fixtures.append(replace(fixture, players=players) if first_rules else fixture)
        engaged.update(players)
    return fixtures


def still_to_come(size: int, tables: Sequence[DrawnFixture], gone: Collection[int]) -> list[Fixture]:
    """A round robin's fixtures that are not yet drawn, and have someone left to play them."""
    drawn = {table.fixture.key for table in tables}
    return [each for each in round_robin(size) if each.key not in drawn and set(each.players) - set(gone)]


def next_swiss(
    size: int,
    tables: Sequence[DrawnFixture],
    gone: Collection[int],
    rounds: int | None,
    *,
    first_rules: bool = False,
) -> list[Fixture]:
    """The next round's fixtures, once the last round is complete."""
    number = 1 + max((table.fixture.round for table in tables), default=0)
    last = rounds or default_rounds(size)
    if number > last or any(table.places is None for table in tables):
        return []
    order = (
        first_standings(size, tables, gone, buchholz=True)
        if first_rules
        else swiss_standings(size, tables, gone)
    )
    rank = {standing.seed: index for index, standing in enumerate(order)}
    field = SwissField(
        scores=[round(2 * standing.points) for standing in order],
        met=[
            [rank[seed] for seed in table.fixture.players]
            for table in tables
            if all(seed in rank for seed in table.fixture.players)
        ],
        leaders_meet=number == last and not first_rules,
    )
    return [
        Fixture(_key(number, index), number, "main", tuple(order[each].seed for each in ranks))
        for index, ranks in enumerate(pair(field), 1)
    ]


def first_standings(
    size: int, tables: Sequence[DrawnFixture], gone: Collection[int], *, buchholz: bool
) -> list[Standing]:
    """The standings by the first rules, under which an unplayed game adds nothing to a tie-break."""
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

    merit, figures = {}, {}
    for standing, tied in level.items():
        for seed in tied:
            games = scored_against[seed].items()
            among_tied = sum(score for other, score in games if other in tied)
            sonneborn_berger = sum(score * points[other] for other, score in games)
            merit[seed] = (*standing, among_tied, sonneborn_berger)
            direct = among_tied if len(tied) > 1 else None
            figures[seed] = TieBreaks(standing[1] if buchholz else None, direct, sonneborn_berger)
    return [replace(row, tie_breaks=figures[row.seed]) for row in ranked(merit, points)]


def _round_robin_schedule(size: int) -> Iterator[tuple[int, int, tuple[int, int]]]:
    """Round, table and pair by the circle method. In an odd field, seed `size` stands for the bye."""
    ring = list(range(size + size % 2))
    for number in range(1, len(ring)):
        for index in range(len(ring) // 2):
            yield number, index + 1, (ring[index], ring[-1 - index])
        ring.insert(1, ring.pop())


def _key(number: int, index: int) -> str:
    return f"main-{number}-{index}"
