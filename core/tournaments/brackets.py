"""Knockout and double elimination: a fixed plan of slots, filled in as results arrive."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from core.frozen import frozen
from core.tournaments.fixtures import DrawnFixture, Fixture, Standing
from core.tournaments.ranking import by_survival

_FINAL = "final-1-1"
_DECIDER = "final-2-1"
THIRD = "third"  # The bracket of the match for third place.


@frozen
class _From:
    """The winner, or the loser, of an earlier slot."""

    key: str
    won: bool


_Seat: TypeAlias = int | _From


@frozen
class _Slot:
    """A place for one table in the bracket, and where each of its two players comes from."""

    key: str
    round: int
    bracket: str
    seats: tuple[_Seat, _Seat]


class Shape(NamedTuple):
    """What a bracket's plan follows from."""

    size: int
    double: bool = False
    third: bool = False


def next_fixtures(shape: Shape, tables: Sequence[DrawnFixture], gone: Collection[int]) -> list[Fixture]:
    drawn = {table.fixture.key for table in tables}
    return [
        Fixture(slot.key, slot.round, slot.bracket, players)
        for slot, seeds in _reached(shape, tables, gone)
        if slot.key not in drawn and (players := tuple(seed for seed in seeds if seed not in gone))
    ]


def passed_over(shape: Shape, tables: Sequence[DrawnFixture], gone: Collection[int], seed: int) -> str | None:
    """The key of the slot that a seed who has gone would have played in next, if it is known."""
    seated = {table.fixture.key for table in tables if seed in table.fixture.players}
    reached = _reached(shape, tables, gone)
    return next((slot.key for slot, seeds in reached if seed in seeds and slot.key not in seated), None)


def _reached(
    shape: Shape, tables: Sequence[DrawnFixture], gone: Collection[int]
) -> Iterator[tuple[_Slot, list[int]]]:
    """Each slot whose players are known, with those players, whether or not they have gone."""
    drawn = {table.fixture.key: table for table in tables}
    # Who comes out of each settled slot. None is nobody; a slot that is missing is not settled yet.
    known: dict[_From, int | None] = {}
    for slot in _plan(shape):
        table = drawn.get(slot.key)
        if table is not None and table.places is not None:
            known[_From(slot.key, True)], known[_From(slot.key, False)] = _winner_and_loser(table)
        if any(isinstance(seat, _From) and seat not in known for seat in slot.seats):
            continue
        if slot.key == _DECIDER and not _needs_decider(drawn.get(_FINAL)):
            continue
        sources = (known[seat] if isinstance(seat, _From) else seat for seat in slot.seats)
        seeds = [seed for seed in sources if seed is not None and seed < shape.size]
        yield slot, seeds
        if table is None and all(seed in gone for seed in seeds):
            known[_From(slot.key, True)] = known[_From(slot.key, False)] = None


def dependents(shape: Shape, tables: Sequence[DrawnFixture], key: str) -> list[str]:
    # The plan is followed rather than the players, because a slot that nobody reached has no table.
    reached = {key}
    for slot in _plan(shape):
        if any(isinstance(seat, _From) and seat.key in reached for seat in slot.seats):
            reached.add(slot.key)
    reached.remove(key)
    return [table.fixture.key for table in tables if table.fixture.key in reached]


def slots(shape: Shape) -> list[Fixture]:
    """The whole bracket with nobody in it. The decider is left out, since it may never be played."""
    return [Fixture(slot.key, slot.round, slot.bracket, ()) for slot in _plan(shape) if slot.key != _DECIDER]


def feeders(shape: Shape) -> dict[str, list[tuple[str, bool]]]:
    """By each slot's key, the slots that its players come from, and whether as their winners."""
    return {
        slot.key: [(seat.key, seat.won) for seat in slot.seats if isinstance(seat, _From)]
        for slot in _plan(shape)
    }


def standings(size: int, tables: Sequence[DrawnFixture], gone: Collection[int]) -> list[Standing]:
    """The standings, by how far each entrant got."""
    out: dict[int, tuple[int, ...]] = {}
    for table in tables:
        if table.places is None:
            continue
        fixture = table.fixture
        winner, loser = _winner_and_loser(table)
        if fixture.bracket == THIRD:  # Its winner goes ahead of the other who lost a semi-final.
            out |= {} if winner is None else {winner: (False, fixture.round - 1, 1)}
            continue
        second_chance = fixture.bracket == "upper" or (fixture.key == _FINAL and _needs_decider(table))
        for seed in fixture.players:
            if seed != winner and not (seed == loser and second_chance):
                out[seed] = (fixture.bracket == "final", fixture.round)
    return by_survival(size, tables, gone, out)


def _winner_and_loser(table: DrawnFixture) -> tuple[int | None, int | None]:
    if not table.places:
        return None, None
    winner = table.places[0][0]
    return winner, next((seed for seed in table.fixture.players if seed != winner), None)


def _needs_decider(final: DrawnFixture | None) -> bool:
    """Whether the upper bracket's winner, who has the first seat, played the final and lost it."""
    if final is None or final.places is None:
        return False
    return final.places[1:] == (final.fixture.players[:1],)


@lru_cache(maxsize=32)
def _plan(shape: Shape) -> tuple[_Slot, ...]:
    """Every slot of the bracket, each after those that feed it."""
    size, double, third = shape
    slots: list[_Slot] = []

    def add_round(
        bracket: str, number: int, first: Sequence[_Seat], second: Sequence[_Seat]
    ) -> tuple[Sequence[_Seat], Sequence[_Seat]]:
        """Adds a slot for each pair of seats, and returns the winners and the losers."""
        added = [
            _Slot(f"{bracket}-{number}-{index}", number, bracket, seats)
            for index, seats in enumerate(zip(first, second, strict=True), 1)
        ]
        slots.extend(added)
        return [_From(slot.key, True) for slot in added], [_From(slot.key, False) for slot in added]

    upper: Sequence[_Seat] = seeding(size)
    drops: list[Sequence[_Seat]] = []
    while len(upper) > 1:
        upper, losers = add_round("upper" if double else "main", len(drops) + 1, upper[::2], upper[1::2])
        drops.append(losers)
    if third and size >= 4:
        add_round(THIRD, len(drops), drops[-2][:1], drops[-2][1:])
    if double:
        lower = drops[0]
        for wave, losers in enumerate(drops[1:]):
            lower, _ = add_round("lower", 2 * wave + 1, lower[::2], lower[1::2])
            lower, _ = add_round("lower", 2 * wave + 2, _crossed(losers, wave), lower)
        winner, loser = add_round("final", 1, upper, lower)
        add_round("final", 2, loser, winner)
    return tuple(slots)


def seeding(size: int) -> list[int]:
    """Seeds from the top of the bracket down. Those from `size` up are the padding."""
    order = [0]
    while len(order) < size:
        last = 2 * len(order) - 1
        order = [seed for better in order for seed in (better, last - better)]
    return order


def _crossed(losers: Sequence[_Seat], wave: int) -> list[_Seat]:
    """Sends each wave of losers to another quarter of the lower bracket, away from those they beat."""
    count = len(losers)
    # In turn: reversed, each half reversed, halves swapped, unchanged.
    flip = (count - 1, count // 2 - 1, count // 2, 0)[wave % 4] % count
    return [losers[index ^ flip] for index in range(count)]
