"""Who plays whom, and who stands where, in every format.

`size` is the number of entrants, `tables` is everything drawn so far, in order, and `gone` is the seeds
who have dropped or not shown up. Rounds count from 1 in each bracket. An arena has no draw:
see `arena`.
"""

from collections.abc import Collection, Sequence

from core.tournaments import brackets, heats, leagues, tie_breaks
from core.tournaments.fixtures import DrawnFixture, Fixture, Standing

FORMATS = ("knockout", "double", "roundrobin", "swiss", "heats", "arena")


def next_fixtures(
    name: str,
    size: int,
    tables: Sequence[DrawnFixture],
    gone: Collection[int],
    rounds: int | None = None,
    *,
    third: bool = False,
    first_rules: bool = False,
) -> list[Fixture]:
    """New fixtures whose players are known and free. With none, and no open table, the tournament is over.

    A Swiss round can take seconds to pair, so ask for it off the event loop.
    """
    gone = frozenset(gone)
    match name:
        case "knockout" | "double":
            return brackets.next_fixtures(brackets.Shape(size, name == "double", third), tables, gone)
        case "roundrobin":
            return leagues.next_round_robin(size, tables, gone, first_rules=first_rules)
        case "swiss":
            return leagues.next_swiss(size, tables, gone, rounds, first_rules=first_rules)
        case "heats":
            return heats.next_fixtures(size, tables, gone)
    raise _unknown(name)


def advancing(name: str, fixture: Fixture, tables: Sequence[DrawnFixture]) -> int | None:
    """How many places at the table must be separated from the rest by play; None if a draw stands."""
    match name:
        case "knockout" | "double":
            return 1
        case "roundrobin" | "swiss":
            return None
        case "heats":
            return heats.advancing(fixture, tables)
    raise _unknown(name)


def dependents(
    name: str, size: int, tables: Sequence[DrawnFixture], key: str, *, third: bool = False
) -> list[str]:
    """The keys of the drawn tables that follow, directly or not, from the result at `key`."""
    match name:
        case "knockout" | "double":
            return brackets.dependents(brackets.Shape(size, name == "double", third), tables, key)
        case "roundrobin":
            return []
        case "swiss" | "heats":
            rounds = {table.fixture.key: table.fixture.round for table in tables}
            return [other for other, number in rounds.items() if number > rounds[key]]
    raise _unknown(name)


def standings(
    name: str, size: int, tables: Sequence[DrawnFixture], gone: Collection[int], *, first_rules: bool = False
) -> list[Standing]:
    """Everyone who has not gone, best first and then by seed. Nobody knocked out has place 1."""
    gone = frozenset(gone)
    match name:
        case "knockout" | "double":
            return brackets.standings(size, tables, gone)
        case "roundrobin" | "swiss" if first_rules:
            return leagues.first_standings(size, tables, gone, buchholz=name == "swiss")
        case "roundrobin":
            return tie_breaks.round_robin_standings(size, tables, gone)
        case "swiss":
            return tie_breaks.swiss_standings(size, tables, gone)
        case "heats":
            return heats.standings(size, tables, gone)
    raise _unknown(name)


def _unknown(name: str) -> ValueError:
    return ValueError(f"unknown tournament format: {name!r}")
