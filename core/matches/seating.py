"""The state that every table has, whatever its game."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

Status: TypeAlias = Literal["waiting", "playing", "finished", "cancelled"]
BOT_PREFIX = "bot-"


def is_bot(player: str) -> bool:
    return player.startswith(BOT_PREFIX)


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
    started: int
    deadline: int
    remind_at: int | None


@dataclass(frozen=True, slots=True)
class Booking:
    """A tournament's hold on a table. `lapses` counts passed deadlines, and `holds` pauses and resumes."""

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

    @property
    def is_over(self) -> bool:
        return self.status in ("finished", "cancelled")

    @property
    def is_paused(self) -> bool:
        return self.booking is not None and self.booking.paused_at is not None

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
