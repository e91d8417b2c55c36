"""Heats: tables of up to four, from which the top two go on until one table is left."""

from collections import Counter
from collections.abc import Collection, Sequence

from core.tournaments.fixtures import DrawnFixture, Fixture, Standing
from core.tournaments.ranking import by_survival

_SEATS = 4
_GO_ON = 2


def next_fixtures(size: int, tables: Sequence[DrawnFixture], gone: Collection[int]) -> list[Fixture]:
    # Each round is seeded afresh from all who are left, so it waits for the whole of the last.
    if any(table.places is None for table in tables):
        return []
    played = max((table.fixture.round for table in tables), default=0)
    latest = [table for table in tables if table.fixture.round == played]
    if len(latest) == 1:
        return []
    through = [seed for table in latest for seed in _qualifiers(table)] if latest else range(size)
    field = sorted(seed for seed in through if seed not in gone)
    return [
        Fixture(f"main-{played + 1}-{index}", played + 1, "main", tuple(players))
        for index, players in enumerate(_deal_to_heats(field), 1)
    ]


def advancing(fixture: Fixture, tables: Sequence[DrawnFixture]) -> int:
    """How many go on from a heat. The final table has one winner."""
    shares_round = any(
        table.fixture.round == fixture.round and table.fixture.key != fixture.key for table in tables
    )
    return _GO_ON if shares_round else 1


def standings(size: int, tables: Sequence[DrawnFixture], gone: Collection[int]) -> list[Standing]:
    tables_in_round = Counter(table.fixture.round for table in tables)
    out: dict[int, tuple[int, ...]] = {}
    for table in tables:
        if table.places is None:
            continue
        number = table.fixture.round
        is_final = tables_in_round[number] == 1
        # The final table is placed in its finishing order; in a heat, all who go out are level.
        finish = {seed: place for place, tied in enumerate(table.places) for seed in tied}
        for seed in table.fixture.players:
            if is_final and finish.get(seed) != 0:
                out[seed] = (number, -finish.get(seed, _SEATS))
            elif not is_final and seed not in _qualifiers(table):
                out[seed] = (number, 0)
    return by_survival(size, tables, gone, out)


def _qualifiers(table: DrawnFixture) -> list[int]:
    return [seed for tied in table.places or () for seed in tied][:_GO_ON]


def _deal_to_heats(field: Sequence[int]) -> list[list[int]]:
    """Deals the field to as few tables as will hold it, there and back again."""
    count = -(-len(field) // _SEATS)
    heats: list[list[int]] = [[] for _ in range(count)]
    for index, seed in enumerate(field):
        lap, step = divmod(index, count)
        heats[-1 - step if lap % 2 else step].append(seed)
    return heats
