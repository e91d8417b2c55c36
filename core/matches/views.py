"""What every game's view of a match has. A game's own view adds to it."""

from collections.abc import Sequence
from typing import NotRequired

from typing_extensions import ReadOnly, TypedDict

from core.matches.seating import Status


class SeatView(TypedDict):
    addr: str  # The player's id. A game may show a free seat with none.
    seat: int
    bot: bool
    commit: str  # The hash of their sealed choice, if they have one.


class MatchView(TypedDict):
    game: str
    rulesVersion: int
    phase: str
    status: Status
    host: str | None
    seats: int
    stake: int
    pot: int
    players: ReadOnly[Sequence[SeatView]]  # Read-only, so that a game's own view may add to each.
    awaited: list[str]
    payouts: list[int]  # By seat, once it is over.
    houseCut: int
    placings: list[list[str]]
    endReason: str
    timeoutAt: int
    deadline: int
    channel: str  # Empty at a private table.
    tournament: str | None
    acted: list[str] | None
    createdAt: int
    updatedAt: int
    round: ReadOnly[int | None]  # A game that always has a round may narrow it.
    commitment: str | None
    roundSecret: str | None
    # The engine adds these two, so rules do not see them.
    id: NotRequired[str]
    rev: NotRequired[int]


def is_running(view: MatchView) -> bool:
    return view["status"] in ("waiting", "playing")


def is_seated(view: MatchView, player: str) -> bool:
    return any(seat["addr"] == player for seat in view["players"])
