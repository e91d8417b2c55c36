"""What the engine needs from storage. `storage/` implements it."""

import hashlib
from collections.abc import Sequence
from dataclasses import field
from typing import ClassVar, Generic, Protocol, TypeVar

from core.frozen import frozen
from core.machines.ledger import Transfer
from core.machines.machine import DirectoryChange, Event, Fields, Listing, Reach, Ref

R = TypeVar("R")
SERVED_NOTE = "store.served"  # Set once a store has served a real platform.
RESTORED_NOTE = "store.restored"  # Set by a restore, until its running matches have new secrets.


class Query(Generic[R]):
    """A read that answers with an `R`; see `core.store.reads`."""

    @property
    def is_long(self) -> bool:
        """Whether this one asks for so much that it takes long, though its kind is quick."""
        return False


class Write(Generic[R]):
    """Bookkeeping outside the journal, which moves no chip and changes no game; see `core.store.writes`."""

    is_quick: ClassVar[bool] = False  # It touches only a few rows, found by their keys.


class StorageDown(Exception):
    """SQL cannot be reached or written. The same request may be made again."""


class InDoubt(StorageDown):
    """The connection broke during a commit, which may have gone through."""


class StoreFault(StorageDown):
    """Only the operator can put this right. A running store has already logged it, with its `remedy`."""

    def __init__(self, text: str, remedy: str) -> None:
        super().__init__(text)
        self.remedy = remedy

    @property
    def in_full(self) -> str:
        return f"{self} {self.remedy}"


class StoreDamaged(StoreFault):
    """The store is damaged, or gone."""


class DiskFull(StoreFault):
    """The store's disk has no room."""


class BackupFailed(Exception):
    """A daily backup was not made. The message says what to do."""


class Conflict(Exception):
    """The change was decided on a revision that is no longer the stored one, or missed an outage."""


class AlreadyFired(Exception):
    """The timer being fired has been fired or replaced already."""


class MustWait(Exception):
    """A connection has fallen silent since the timer was leased, and its machine may be owed time."""


class Repeated(Exception):
    """The request has been answered before, with `outcome`."""

    def __init__(self, outcome: bytes) -> None:
        self.outcome = outcome


@frozen
class Stored:
    """A machine as the store holds it.

    `watched_since` is set while it has timers: outages that end later are not yet made up for.
    """

    ref: Ref
    hall: str
    rules: str
    version: int
    rev: int
    blob: bytes = field(repr=False)
    watched_since: int | None = None
    outages: tuple[tuple[int, int], ...] = ()
    # Tells apart two states of one revision, as when Redis outlives a database put back from a copy.
    stamp: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "stamp", hashlib.blake2b(self.blob, digest_size=8).hexdigest())


@frozen
class JournalRow:
    ref: Ref
    rev: int
    at: int
    move: str
    actor: str | None
    blob: bytes = field(repr=False)
    mark: int | None = None


@frozen
class TimerRow:
    """A move that is stored until its time.

    `owner` replaces its timers at each commit; a send has none and stays until it is fired.
    """

    id: str
    hall: str
    target: Ref
    at: int
    blob: bytes = field(repr=False)
    owner: Ref | None = None


@frozen
class NoticeRow:
    channel: str
    ref: Ref
    at: int
    event: Event | None = None
    surface: bool = False
    then: TimerRow | None = None
    fallback: str | None = None
    beside: str | None = None
    reach: Reach = "hall"
    about: Fields | None = None


@frozen
class StateWrite:
    """One machine's part of a change, valid only on top of the state whose stamp is `after`, or of none."""

    stored: Stored
    after: str | None
    timers: Sequence[TimerRow]
    listed: Sequence[Listing]
    unlisted: Sequence[Listing]
    outages_known_until: int | None


@frozen
class Receipt:
    """An idempotency key with its outcome, kept until `expires` or for good."""

    key: str
    outcome: bytes
    expires: int | None


@frozen
class Change:
    writes: Sequence[StateWrite] = ()
    journal: Sequence[tuple[JournalRow, Sequence[Transfer]]] = ()
    sends: Sequence[TimerRow] = ()
    notices: Sequence[NoticeRow] = ()
    receipts: Sequence[Receipt] = ()
    fires: str | None = None
    directory_changes: Sequence[DirectoryChange] = ()
    unless_cut_off: bool = False  # Refuse it if its first machine's players could not be heard at its time.

    @property
    def transfers(self) -> list[Transfer]:
        return [each for _, transfers in self.journal for each in transfers]


class Store(Protocol):
    """The record. Any call may raise `StorageDown`."""

    async def load(self, ref: Ref) -> Stored | None: ...

    async def load_all(self, refs: Sequence[Ref]) -> list[Stored | None]:
        """In one trip."""

    async def commit(self, change: Change) -> dict[str, int]:
        """Write all of it durably, and return the balances of the accounts that it touched.

        Or write nothing, and raise `Repeated`, `AlreadyFired`, `MustWait`, `Conflict` or a `Refusal`.
        """

    async def read(self, query: Query[R]) -> R: ...

    async def run(self, write: Write[R], *, can_wait: bool = False) -> R:
        """One that `can_wait` may be kept for a moment, to share a move's commit."""


@frozen
class Limit:
    key: str
    most: int
    seconds: float


class Live(Protocol):
    """Live sessions. It may be stale, emptied or down, and never raises for any of them."""

    async def get(self, ref: Ref) -> Stored | None: ...

    async def put(self, stored: Stored) -> None:
        """Keep it, unless a newer revision is there."""

    async def drop(self, ref: Ref) -> None: ...

    async def remember(self, key: str, value: bytes, seconds: int) -> None: ...

    async def recall(self, key: str) -> bytes | None: ...

    async def forget(self, key: str) -> None: ...

    async def take(self, limits: Sequence[Limit], now: float, *, counting: bool = True) -> float:
        """Count one use against every limit and return 0, or count none and return the seconds to wait.

        Without `counting`, it only asks.
        """
