"""What playing in a browser asks of the store: sign-in links, the sessions that they become, and changes."""

from collections.abc import Collection
from dataclasses import dataclass

from core.frozen import frozen
from core.machines.machine import Ref
from core.store.directory import Person, Place, Visit
from core.store.port import Query, Write

MOST_SESSIONS = 10  # For one player in one hall, and as many links again. A new one ends the oldest.


@frozen
class WebSession:
    """One browser's right to act as a player in a hall or, while it `is_link`, to claim that once."""

    id: str  # A keyed hash of its token, which is never stored.
    player: str
    hall: str
    channel: str  # Where the tables that it opens are posted.
    language: str
    started: int
    expires: int
    is_link: bool


@frozen
class SignedIn:
    """A session, with the chat account and the place that it acts for. The person has no name."""

    session: WebSession
    person: Person
    place: Place
    visit: Visit


@dataclass(frozen=True)
class IssueLink(Write[None]):
    link: WebSession


@dataclass(frozen=True)
class SpendLink(Write[bool]):
    """Turn a link into the session `id`. False if it has been spent already, or has expired."""

    link: str
    id: str
    now: int
    expires: int


@dataclass(frozen=True)
class EndSessions(Write[None]):
    """End the sessions and links that fit all that is given. With nothing given, that is everyone's."""

    id: str | None = None
    player: str | None = None
    hall: str | None = None


@dataclass(frozen=True)
class FindSession(Query[SignedIn | None]):
    """A session or link, unless it has expired, its player has left its chat, or that chat its hall."""

    id: str
    now: int


@dataclass(frozen=True)
class SessionsOf(Query[list[WebSession]]):
    hall: str
    player: str


@dataclass(frozen=True)
class Revisions(Query[dict[Ref, int]]):
    """The revision of each of these machines that exists."""

    refs: Collection[Ref]
