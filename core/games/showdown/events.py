"""The data of a showdown's events."""

from typing import TypedDict

from core.games.showdown.records import TurnRecord
from core.games.showdown.sheets import GroundView, SheetView


class Called(TypedDict):
    """What `Table.call` adds to an event. `resolved` always has it, with nobody once no one is awaited."""

    players: list[str]


class OnTurn(TypedDict):
    """The events `began`, `revealing`, `beacon_down` and `seal_again`."""

    turn: int


class Sealed(OnTurn):
    player: str
    commit: str


class Revealed(TypedDict):
    seat: int
    salt: str
    plan: str


class Unlocked(OnTurn):
    opened: list[str]  # The players whose timelocked copies opened.


class PlanUnopened(OnTurn):
    """A sealed plan that stays sealed. The event has this name too, as in the original game."""

    seat: int
    reason: str  # `bad_locked` for a copy that cannot be read, or else the code that a reveal would get.


class TurnResolved(TypedDict):
    """A played turn, with the characters and the ground as it left them."""

    record: TurnRecord
    end: list[SheetView]
    ground: list[GroundView]


class MissedSeat(TypedDict):
    player: str
    left: int  # How many more misses in a row put them out.


class Missed(OnTurn):
    phase: str
    seats: list[MissedSeat]


class Surrendered(TypedDict):
    player: str
