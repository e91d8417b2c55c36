"""What keeping order asks of the store: managers' reasons, and who is off the leaderboards."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from core.frozen import frozen
from core.machines.machine import DirectoryChange
from core.store.directory import Place
from core.store.port import Query, Write

BARRED_BOARD = "barred"  # A hall lists each of its barred players there, as a row's tag.


@dataclass(frozen=True)
class DraftReason(Write[None]):
    """Hold a reason until `expires`, for an act that is yet to be made."""

    id: str
    hall: str
    author: str
    text: str
    expires: int


@dataclass(frozen=True)
class KeepReason(DirectoryChange):
    """A reason's act has been made. It stays until its author, or the player it is `about`, is erased."""

    id: str
    about: str | None


@frozen
class GivenReason:
    hall: str
    author: str
    about: str | None
    text: str
    is_draft: bool


@dataclass(frozen=True)
class Reasons(Query[dict[str, GivenReason]]):
    """By id, those that have not been erased."""

    ids: Collection[str]


@dataclass(frozen=True)
class ReasonsOf(Query[list[GivenReason]]):
    """Those that a player gave in a hall, or that are about them."""

    hall: str
    player: str


@dataclass(frozen=True)
class OffBoards(Query[set[str]]):
    """Those of these players who are barred, or have left every chat of the hall."""

    hall: str
    players: Collection[str]


@frozen
class Attendee:
    """A chat account in one server or group."""

    place: Place
    account: str


@dataclass(frozen=True)
class Unheard(Query[list[Attendee]]):
    """Where these players are thought to be, if nothing has shown that `since`."""

    hall: str
    players: Collection[str]
    since: int


@dataclass(frozen=True)
class NoteAttendance(Write[None]):
    """Record whether each is still in their chat. Accounts that were never seen there are passed over."""

    is_there: Mapping[Attendee, bool]
    now: int
