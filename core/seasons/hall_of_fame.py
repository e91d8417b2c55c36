"""A season that has ended. Its record never changes."""

from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.

from core.frozen import frozen
from core.machines.machine import Context, Machine, Move, Ref, Step

PAST_SEASON = "past_season"


def past_season_ref(hall: str, number: int) -> Ref:
    return Ref(PAST_SEASON, f"{hall}.{number}")


class Place(TypedDict):
    rank: int  # Equals share one.
    addr: str
    score: int


class SeasonRecord(TypedDict):
    number: int
    beganAt: int
    endedAt: int
    boards: dict[str, list[Place]]  # The leaders of those that had any.
    paid: dict[str, int]  # By player.
    due: int  # What the prizes came to, which the house may not have held.


def champions_of(boards: dict[str, list[Place]]) -> list[str]:
    """Whoever leads any board."""
    return list(
        dict.fromkeys(each["addr"] for board in boards.values() for each in board if each["rank"] == 1)
    )


@frozen
class PastSeason:
    record: SeasonRecord


class PastSeasonMachine(Machine[PastSeason]):
    name = PAST_SEASON
    state_type = PastSeason

    def apply(self, state: PastSeason | None, move: Move, context: Context) -> Step[PastSeason]:
        return Step(state or PastSeason(move.read(SeasonRecord)))

    def view(self, state: PastSeason, viewer: str | None) -> SeasonRecord:
        return state.record
