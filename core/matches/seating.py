"""The state that every table has, whatever its game."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from core.machines.machine import Notice

Status: TypeAlias = Literal["waiting", "playing", "finished", "cancelled"]
BOT_PREFIX = "bot-"


def is_bot(player: str) -> bool:
    return player.startswith(BOT_PREFIX)


# These are stored state that any game is handed, so they are guarded at run time, unlike `@frozen`.
@dataclass(frozen=True, slots=True)
class Seat:
    number: int
    player: str


@dataclass(frozen=True, slots=True)
class Sealed:
    """A secret choice, the hashes that came with it, and the hash that everyone may see."""

    choice: str = field(repr=False)
    luck: str
    nonce: str
    commit: str


@dataclass(frozen=True, slots=True)
class Round:
    """One round's commitment. `secret` is filled in when the round ends, and is public from then on."""

    number: int
    commitment: str
    sealed: dict[int, Sealed] = field(default_factory=dict)
    secret: str | None = None


@dataclass(frozen=True, slots=True)
class Countdown:
    """One turn's clock. While a player is away it stands still, and the deadline allows for that."""

    started: int
    deadline: int
    remind_at: int | None
    stopped_until: int = 0


@dataclass(frozen=True, slots=True)
class Absence:
    """What a table knows of a player's time away, which is over once `until` has passed."""

    until: int
    count: int  # Of their goings and returns, so that one which arrives late is known.
    after_turn: int | None = None  # The start of a turn whose clock runs on, since someone had sealed.
    told: bool = False


@dataclass(frozen=True, slots=True)
class Booking:
    """A tournament's hold on a table. `lapses` counts passed deadlines, and `holds` pauses and resumes.

    Until its `calls_left` have gone out, no deadline is enforced, and the table keeps its `held_news`.
    """

    tournament: str
    home: str
    copies: tuple[str, ...]
    first_seconds: int
    first_round: int | None
    acted: tuple[str, ...] = ()
    absent: tuple[str, ...] = ()
    lapses: int = 0
    holds: int = 0
    paused_at: int | None = None
    waits_for_call: bool = False  # Not so at an older table, whose deadline came forward once it was called.
    calls_left: int = 0
    held_news: tuple[Notice, ...] = ()
    in_arena: bool = False
    away_limit: int | None = None  # The moment past which a player's time away may not hold it.


@dataclass(frozen=True, slots=True)
class Seating:
    """The part of a match's state that every game has.

    `pot` is all that was paid in and not handed back before the end; the payout leaves it as it is.
    `moved` has those who have made a move of the game since it began, at a table that keeps track.
    """

    channel: str
    host: str | None
    stake: int
    created_at: int
    updated_at: int
    size: int = 0
    status: Status = "waiting"
    seats: tuple[Seat, ...] = ()
    pot: int = 0
    round: Round | None = None
    countdown: Countdown | None = None
    payouts: dict[str, int] = field(default_factory=dict)
    house_cut: int = 0
    end_reason: str = ""
    is_standing: bool = False
    booking: Booking | None = None
    moved: tuple[str, ...] | None = None
    away: dict[str, Absence] = field(default_factory=dict)

    @property
    def is_over(self) -> bool:
        return self.status in ("finished", "cancelled")

    @property
    def is_paused(self) -> bool:
        return self.booking is not None and self.booking.paused_at is not None

    @property
    def is_being_called(self) -> bool:
        """Whether it is a tournament's table whose players have yet to be told of it."""
        return self.booking is not None and self.booking.calls_left > 0

    @property
    def is_full(self) -> bool:
        return len(self.seats) >= self.size

    @property
    def people(self) -> list[str]:
        return [seat.player for seat in self.seats if not is_bot(seat.player)]

    @property
    def sealed(self) -> dict[int, Sealed]:
        return self.round.sealed if self.round else {}

    def seat_of(self, player: str | None) -> Seat | None:
        return next((seat for seat in self.seats if seat.player == player), None)
