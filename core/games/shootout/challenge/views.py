"""The keys of the challenge's JSON views, and the arguments and events of its moves."""

from typing import NotRequired, TypedDict

from core.games.shootout.records import KickRecord


class KickView(TypedDict):
    side: str
    dive: str
    outcome: str


class RowView(TypedDict):
    """A player who has taken all their kicks. Where they went is told only once the day is over."""

    addr: str
    goals: list[bool]
    carried: bool  # Taken against another hall's keeper, before the two were paired.
    kicks: list[KickView] | None


class DayView(TypedDict):
    id: NotRequired[str]  # The engine adds these two.
    rev: NotRequired[int]
    day: str
    phase: str  # "open", then "closed".
    endsAt: int
    previous: str | None  # The last day before it that had a keeper.
    keeper: str
    commitment: str
    secret: str | None  # These two are published when it closes.
    habit: str | None
    report: list[KickView]
    streak: int
    players: list[RowView]  # Best first.
    own: list[KickView]  # The viewer's kicks so far.


class CalendarView(TypedDict):
    day: str | None  # The latest that had a keeper.
    endsAt: int


class NewDay(TypedDict):
    """A day by the hall's calendar. It is worked out beforehand, since time zones' rules can change."""

    day: str
    endsAt: int


class Streak(TypedDict):
    streak: int
    isPlayed: bool  # Whether it counts this day already.


class OpenDay(NewDay, Streak):
    previous: str | None


class TakeKick(TypedDict):
    side: str
    at: int  # The kick that the button was made for, from 0.
    nonce: str
    channel: str  # For the day's card, if it has none yet.


class Kicked(TypedDict):
    number: int
    kick: KickRecord


class Leaves(TypedDict):
    """A player who is erased or, with an `heir`, linked to another."""

    player: str
    heir: str | None


class Joins(TypedDict):
    """The hall that this one is paired with, and the day to open there if it has none."""

    hall: str
    opening: NewDay


class Played(TypedDict):
    """A run of days, as ordinals, on each of which somebody took all their kicks."""

    first: int
    last: int


class Merge(TypedDict):
    played: Played | None
    opening: NewDay | None
