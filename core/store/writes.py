"""Every write outside the journal: the directory, leases, heartbeats and delivery."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.frozen import frozen
from core.machines.machine import Event, Fields, Ref
from core.store.directory import Channel, Connection, Person, Place, Problem, Visit
from core.store.port import Limit, TimerRow, Write
from core.store.reads import PostedCard, Tombstone

HEARTBEAT_SECONDS = 2
# Timers wait once their players' connection has been silent this long: it may be the start of an outage.
HOLD_SECONDS = 3 * HEARTBEAT_SECONDS
OUTAGE_SECONDS = 30
RETRY_SECONDS = (15, 60, 300, 1800)  # After each failure of a timer. One more parks it.
PARKED_AFTER = len(RETRY_SECONDS) + 1
LONGEST_WAIT_SECONDS = (
    2 * RETRY_SECONDS[-1]
)  # A lease or back-off that seems longer was set by a wrong clock.
NEWS_SECONDS = 7 * 86400  # News that has waited so long is given up.
PROBLEM_SECONDS = 7 * 86400  # One that has not been met for so long is forgotten.


@dataclass(frozen=True)
class Enrol(Write[Visit]):
    """Record a person in a place, taking ids from `fresh` for whatever is new.

    Someone who was only named by another player is not `acting`.
    """

    person: Person
    place: Place
    now: int
    fresh: Visit
    acting: bool = True

    is_quick = True


@dataclass(frozen=True)
class EnrolPlace(Write[Visit]):
    """Record a place that the bot has just been let into, before anyone acts there."""

    place: Place
    fresh: Visit


@dataclass(frozen=True)
class KnowPerson(Write[str]):
    """The player behind a chat account, or `fresh`, with their name kept outside any hall."""

    person: Person
    fresh: str


@dataclass(frozen=True)
class KeepTombstones(Write[None]):
    """Harmless if no erasure follows: a tombstone matters only where its account has no wallet."""

    tombstones: Sequence[Tombstone]


@dataclass(frozen=True)
class OpenPrivateChannel(Write[str]):
    """The id of a person's private chat as a channel of this hall; `fresh` if it had none."""

    person: Person
    hall: str
    fresh: str


@dataclass(frozen=True)
class OpenRolesChannel(Write[str]):
    """The id of this hall's channel for giving and taking a chat's roles; `fresh` if it had none."""

    place: Place
    hall: str
    fresh: str


@dataclass(frozen=True)
class MoveChat(Write[None]):
    """A chat has a new id. Its hall, channels and notices follow, and live cards are posted afresh."""

    platform: str
    old: str
    new: str
    now: int


@dataclass(frozen=True)
class MoveRoom(Write[None]):
    channel: str
    room: str


@dataclass(frozen=True)
class Beat(Write[None]):
    """The connection works now. A long silence before this is recorded, once, as an outage.

    A worker that has just started, or seen its clock go back, `may_rewind`: if the store is far ahead of it,
    the outages and leases that were written in that future are undone.
    """

    connection: Connection
    now: int
    may_rewind: bool = False

    is_quick = True


@dataclass(frozen=True)
class LeaseTimers(Write[list[TimerRow]]):
    now: float
    until: float
    limit: int

    is_quick = True


@dataclass(frozen=True)
class TimerFailed(Write[int]):
    """Count a failure, and put the timer off for longer each time, or park it. Returns the count."""

    id: str
    now: float
    error: str


@dataclass(frozen=True)
class RetryParked(Write[None]):
    """Give each parked timer one more try."""


@dataclass(frozen=True)
class LeaseChannels(Write[list[Channel]]):
    """Channels on this platform that are owed a notice and may be tried now, longest owed first.

    No hall gets more than `per_hall`, counting those that it has `in_hand`.
    """

    platform: str
    holder: str
    now: float
    until: float
    limit: int
    per_hall: int
    in_hand: Sequence[str]  # The hall of each channel that is being served.

    is_quick = True


@frozen
class Shown:
    """A live card as it now stands. Unless `posted` afresh, it was edited where it was."""

    ref: Ref
    card: PostedCard | None
    posted: bool = False


@frozen
class PutOff:
    """A notice is to be looked at again at this time, with this as its `about`."""

    until: int
    about: Fields


@dataclass(frozen=True)
class Settle(Write[bool]):
    """Remove notices that are delivered or given up. Renews the lease, and says whether it was still held.

    Notices given up `as_closed` stay owed if the channel has opened since it was leased. With `rest`,
    they are only partly delivered: each stays owed, in its place, as that event.
    """

    channel: str
    holder: str
    notices: Sequence[int]
    now: int
    until: float
    shown: Shown | None = None
    given_up: bool = False
    as_closed: bool = False
    rest: Event | None = None
    put_off: PutOff | None = None  # With this too, they stay owed.
    releases: bool = False  # The lease is given up rather than renewed.

    is_quick = True


@dataclass(frozen=True)
class ReleaseChannel(Write[None]):
    """Give up a channel's lease.

    `failed` notices count one more attempt. Until `closed_until`, notices are given up unsent.
    """

    channel: str
    holder: str
    retry_at: float = 0
    failed: Sequence[int] = ()
    closed_until: float | None = None

    is_quick = True


@dataclass(frozen=True)
class AdoptCard(Write[PostedCard | None]):
    """A reply becomes the channel's live card. Returns the card that it replaces."""

    ref: Ref
    channel: str
    card: PostedCard
    now: int

    is_quick = True


@dataclass(frozen=True)
class Spend(Write[float]):
    """Count one use against every limit and answer 0, or count none and answer the seconds to wait."""

    limits: Sequence[Limit]
    now: float


@dataclass(frozen=True)
class RecordProblem(Write[bool]):
    """Keep a problem for `playhall doctor`, and say whether it is new."""

    problem: Problem


@dataclass(frozen=True)
class ClearProblem(Write[None]):
    platform: str
    chat: str
    room: str
    kind: str


@dataclass(frozen=True)
class BreakLeases(Write[None]):
    """End every lease at once. For a process that knows it is the only one."""


@dataclass(frozen=True)
class PutNotes(Write[None]):
    """A value of None deletes its key."""

    notes: Mapping[str, bytes | None]


@dataclass(frozen=True)
class Prune(Write[int]):
    """Clear rows that have done their work, up to `limit` of each kind. Returns the most of any kind."""

    now: int
    limit: int
