"""The keys of a shootout's JSON view. Its `mode` tells a pot's or a practice's from a duel's."""

from typing import Literal, TypeAlias

from typing_extensions import TypedDict

from core.api import MatchView, SeatView
from core.games.shootout.config import ConfigView
from core.games.shootout.records import KickRecord


class Person(TypedDict):
    addr: str


class AttemptTotals(TypedDict):
    number: int
    addr: str
    fee: int
    playerKicks: int
    playerGoals: int
    houseKicks: int
    houseGoals: int
    joinedAt: int
    lastActionAt: int


class RunningAttempt(AttemptTotals):
    next: str  # "kick" or "keep".
    kicks: list[KickRecord]


class SettledAttempt(AttemptTotals):
    """An attempt that is over. A pot's state holds its last one, so these keys are stored, in this order."""

    status: str  # "won", "lost" or "forfeited".
    timedOut: bool
    endedAt: int


class PotView(MatchView):
    """A pot or a practice, which has nothing secret."""

    round: int
    mode: Literal["pot", "practice"]
    fee: int
    prize: int
    creator: Person
    creatorCut: int
    winner: Person | None
    config: ConfigView
    house: str
    timeout: int
    chance: float
    attempts: int
    attempt: RunningAttempt | None
    lastAttempt: SettledAttempt | None


class DuellistView(SeatView):
    hasShot: bool
    hasPlan: bool
    idle: int
    goals: list[bool]


class DuelView(MatchView):
    """A duel. It tells who has chosen, but not what, even to the player who chose."""

    players: list[DuellistView]
    round: int
    mode: Literal["duel"]
    invited: Person | None
    config: ConfigView
    timeout: int
    first: int | None  # The seat that kicks first, once both are taken.
    lastKicks: list[KickRecord]
    winner: Person | None


ShootoutView: TypeAlias = PotView | DuelView
