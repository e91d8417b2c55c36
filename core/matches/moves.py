"""The arguments of the moves that every table takes, and the data of the events that it makes."""

from typing import NotRequired, TypedDict

from core.machines.machine import Data


class TableMove(TypedDict, total=False):
    """What any player's move may carry."""

    nonce: str  # A hash of the request's id.
    luck: str  # A hash of their luck word.
    round: int  # The round that a button was made for.
    max_matches: int


class BookingTerms(TypedDict):
    tournament: str
    home: str  # The channel that its side room is beside.
    copies: list[str]  # Private channels that it is also shown in.
    waits_for_call: NotRequired[bool]  # Its deadline only ever moves later. Older tables' came forward.
    in_arena: NotRequired[bool]
    away_limit: NotRequired[int]


class Open(TableMove):
    """The arguments that open a table. Its actor is the host, who may bring `bots`.

    A table with no host seats `players` and starts at once.
    """

    channel: str  # With none the table is private: nothing is announced, and only its players list it.
    seconds: int
    stake: NotRequired[int]
    options: NotRequired[Data]  # The game's own.
    bots: NotRequired[int]
    players: NotRequired[list[str]]
    booking: NotRequired[BookingTerms]
    notes_moves: NotRequired[bool]  # Keep track of who has moved. Older tables did not.


class Void(TypedDict, total=False):
    by_tournament: bool
    refunds: dict[str, int]  # By player. With these, the game's rules are not asked.


class Hold(TypedDict):
    paused: bool
    count: int  # Of the tournament's pauses and resumes, so that a late one is known.


class Postpone(TypedDict):
    seconds: int


class AwayNews(TypedDict):
    player: str
    until: int
    players: list[str]  # Their opponents.


class Extend(TypedDict):
    gaps: list[list[int]]


class Result(TypedDict):
    """What a tournament's table reports. It has no `placings` if a manager voided it."""

    match: str
    scores: dict[str, int] | None
    placings: list[list[str]] | None
    absent: list[str]


class Called(TypedDict):
    """The event of any `Table.call`."""

    players: list[str]


class RoundOpened(TypedDict):
    round: int
    commitment: str


class RoundClosed(TypedDict):
    round: int
    secret: str


class Extended(TypedDict):
    seconds: int
    back: int
    deadline: int


class Rematch(TypedDict):
    """The option of `Open` that makes it a rematch."""

    of: str
    rivals: list[str]


class RematchCalled(Called):
    of: str
