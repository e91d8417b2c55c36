"""The SQL tables. A change here needs a migration in `storage/migrations/versions`."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    CheckConstraint,
    Double,
    Index,
    Integer,
    MetaData,
    Table,
    TextClause,
    UniqueConstraint,
    false,
    text,
)
from sqlmodel import Field, SQLModel


def _big(**options: Any) -> Any:
    """A plain `int` is only 32 bits on PostgreSQL."""
    return Field(sa_type=BigInteger, **options)


def _serial() -> Any:
    # SQLite numbers rows by itself only for a key declared exactly INTEGER.
    column_type: Any = BigInteger().with_variant(Integer, "sqlite")
    return Field(default=None, primary_key=True, sa_type=column_type)


FOR_GOOD = 1e12  # As a channel's `closed_until`.


def _moment() -> Any:
    return Field(default=0, sa_type=Double)


def _flag() -> Any:
    return Field(default=False, sa_column_kwargs={"server_default": false()})


def _partial(where: TextClause, *columns: str) -> Index:
    return Index(None, *columns, sqlite_where=where, postgresql_where=where)


# A query must repeat one of these word for word to use its index.
FUNDED = text("kind = 'wallet' AND balance > 0")
RANKED = text("board IN ('points', 'rating')")
PUBLIC = text("board = 'public'")
CODES = text("rules IN ('link', 'pairing')")
LEFT = text("has_left")
UNSETTLED = text("heir IS NOT NULL AND (balance > 0 OR handing_over)")


class Row(SQLModel):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "pk": "pk_%(table_name)s",
        }
    )


# The record


class Machine(Row, table=True):
    __table_args__ = (_partial(text("watched_since IS NOT NULL"), "watched_since"), _partial(CODES, "ref"))

    ref: str = Field(primary_key=True)
    hall: str
    rules: str
    version: int
    rev: int
    stamp: str
    blob: bytes
    watched_since: int | None = _big()


class Journal(Row, table=True):
    __table_args__ = (
        _partial(text("mark IS NOT NULL"), "ref", "mark"),
        _partial(text("actor IS NOT NULL"), "actor", "at"),
    )

    ref: str = Field(primary_key=True)
    rev: int = Field(primary_key=True)
    at: int = _big()
    move: str
    actor: str | None
    blob: bytes
    mark: int | None


class Account(Row, table=True):
    __table_args__ = (
        CheckConstraint("balance >= 0 OR kind = 'mint'", name="ck_account_not_overdrawn"),
        _partial(FUNDED, "hall", "balance", "id"),
        _partial(UNSETTLED, "heir"),
    )

    id: str = Field(primary_key=True)
    hall: str = Field(index=True)
    kind: str
    balance: int = _big()
    heir: str | None = None  # Set once it is closed.
    handing_over: bool | None = None  # Its member has yet to pass on their standing.


class Posting(Row, table=True):
    __table_args__ = (Index(None, "account", "id"), Index(None, "ref", "rev"))

    id: int | None = _serial()
    account: str
    other: str
    amount: int = _big()
    balance: int = _big()
    reason: str
    ref: str
    rev: int
    at: int = _big()


class Receipt(Row, table=True):
    key: str = Field(primary_key=True)
    outcome: bytes
    expires: int | None = _big(index=True)


class Listing(Row, table=True):
    __table_args__ = (
        Index(None, "hall", "player", "board", "rank", "id"),
        _partial(RANKED, "hall", "board", "tag", "rank", "ref"),
        _partial(PUBLIC, "id"),
    )

    id: int | None = _serial()
    ref: str = Field(index=True)
    hall: str
    board: str
    tag: str
    rank: int = _big()
    player: str
    channel: str
    urgent: bool


class Tally(Row, table=True):
    """How many players on a leaderboard have a score in one range; see `storage.repos.tallies`."""

    __table_args__ = ({"sqlite_with_rowid": False},)

    hall: str = Field(primary_key=True)
    board: str = Field(primary_key=True)
    tag: str = Field(primary_key=True)
    level: int = Field(primary_key=True)
    bucket: int = _big(primary_key=True)
    players: int


class Note(Row, table=True):
    key: str = Field(primary_key=True)
    value: bytes


# Time


class Timer(Row, table=True):
    id: str = Field(primary_key=True)
    owner: str | None = Field(index=True)
    hall: str
    target: str
    at: int = _big(index=True)
    blob: bytes
    leased_until: float = _moment()
    failures: int = Field(default=0, sa_column_kwargs={"server_default": "0"})
    error: str | None = None  # The last failure's kind.


class Heartbeat(Row, table=True):
    platform: str = Field(primary_key=True)
    shard: int = Field(primary_key=True)
    shards: int
    at: int = _big()


class Outage(Row, table=True):
    id: int | None = _serial()
    platform: str
    shard: int
    shards: int
    started: int = _big()
    ended: int = _big(index=True)


# The directory: the only tables with names and chat ids


class Chat(Row, table=True):
    platform: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    hall: str = Field(index=True)
    route: int = _big()
    moved_to: str | None = None
    key: str | None = Field(default=None, index=True)  # Playhall's own id for it, which never changes.
    announces: str | None = None


class Channel(Row, table=True):
    __table_args__ = (UniqueConstraint("platform", "chat", "room", "hall"),)

    id: str = Field(primary_key=True)
    hall: str
    platform: str
    chat: str
    room: str
    holder: str = ""
    leased_until: float = _moment()
    retry_at: float = _moment()
    closed_until: float = _moment()
    home: str | None = None  # For a side room, the room that it was opened beside.


class Problem(Row, table=True):
    """Something that a platform refuses, kept for `playhall doctor`. Private chats have none."""

    platform: str = Field(primary_key=True)
    chat: str = Field(primary_key=True)
    room: str = Field(primary_key=True)
    kind: str = Field(primary_key=True)
    text: str
    fix: str
    at: int = _big()


class Identity(Row, table=True):
    """A chat account, its player, and the channel where it last acted."""

    platform: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    player: str = Field(index=True)
    channel: str | None


class Presence(Row, table=True):
    """A player as one hall knows them."""

    __table_args__ = (
        Index(None, "hall", "name_key"),
        Index(None, "hall", "active_at"),
        _partial(LEFT, "hall", "player"),
    )

    hall: str = Field(primary_key=True)
    player: str = Field(primary_key=True, index=True)
    name: str
    name_key: str
    active_at: int = _big()
    heir: str | None = Field(default=None, index=True)  # Once linked away, it only names them in old matches.
    has_left: bool = _flag()  # Every chat of the hall that they were seen in.


class Attendance(Row, table=True):
    """A chat account in one chat, by its key. It has no channel if it was only mentioned there."""

    __table_args__ = (Index(None, "chat", "handle"),)

    platform: str = Field(primary_key=True)
    account: str = Field(primary_key=True)
    chat: str = Field(primary_key=True)
    handle: str
    channel: str | None
    active_at: int = _big()
    has_left: bool = _flag()
    checked_at: int = Field(default=0, sa_type=BigInteger, sa_column_kwargs={"server_default": "0"})


class WebSession(Row, table=True):
    """A browser's session, or a link that is yet to become one; see `core.store.web_sessions`."""

    id: str = Field(primary_key=True)
    player: str = Field(index=True)
    hall: str
    channel: str
    language: str
    started: int = _big()
    expires: int = _big(index=True)
    is_link: bool


class Reason(Row, table=True):
    """Why a manager acted. The journal holds only its id, so that it can be erased."""

    id: str = Field(primary_key=True)
    hall: str
    author: str = Field(index=True)
    about: str | None = Field(default=None, index=True)
    text: str
    expires: int | None = _big(default=None, index=True)  # Until its act is made.


class Reversal(Row, table=True):
    """What one reversal of a deal did to one account; see `core.store.dealings`."""

    deal: str = Field(primary_key=True)
    number: int = Field(primary_key=True)
    account: str = Field(primary_key=True)
    amount: int = _big()


class Resetting(Row, table=True):
    hall: str = Field(primary_key=True)
    amount: int = _big()
    channel: str
    after: str


class Tombstone(Row, table=True):
    mark: str = Field(primary_key=True)
    hall: str = Field(primary_key=True, index=True)
    daily_at: int = _big()


# Imported balances. They name an account only by its keyed hash; see `core.store.imports`.


class Importing(Row, table=True):
    id: str = Field(primary_key=True)
    hall: str
    chat: str
    platform: str
    is_undo: bool
    expires: int | None = _big(index=True)
    members: int
    total: int = _big()
    channel: str
    paid_to: str


class Offer(Row, table=True):
    __table_args__ = ({"sqlite_with_rowid": False},)

    importing: str = Field(primary_key=True)
    mark: str = Field(primary_key=True)
    amount: int | None = _big()


class Imported(Row, table=True):
    # Without it SQLite reuses ids, and a late payment could settle another account's row.
    __table_args__ = (UniqueConstraint("mark", "hall", "chat"), {"sqlite_autoincrement": True})

    id: int | None = _serial()
    version: int
    mark: str
    hall: str = Field(index=True)
    chat: str
    amount: int | None = _big()
    replaced: int | None = _big()
    paid: int = _big()
    settled: int | None = _big()


# The outbox


class Notice(Row, table=True):
    # Without it SQLite reuses ids, and a late sender could settle a newer notice.
    __table_args__ = (
        Index(None, "channel", "id"),
        _partial(text("then_id IS NOT NULL"), "then_id"),
        {"sqlite_autoincrement": True},
    )

    id: int | None = _serial()
    channel: str
    ref: str
    at: int = _big()
    event: bytes | None
    surface: bool
    nonce: str
    attempts: int = 0
    then_id: str | None = None
    then_target: str | None = None
    then_blob: bytes | None = None
    about: bytes | None = None
    not_before: int = Field(default=0, sa_type=BigInteger, sa_column_kwargs={"server_default": "0"})
    fallback: str | None = None


class Card(Row, table=True):
    ref: str = Field(primary_key=True)
    channel: str = Field(primary_key=True, index=True)
    message: str
    rev: int
    has_picture: bool
    calls: bytes | None = None  # The calls to act that stand beside it.
    asked_for: bool = _flag()


class Spending(Row, table=True):
    """One use of a platform's rate limit, which counts `until` then."""

    id: int | None = _serial()
    key: str = Field(index=True)
    until: float = Field(sa_type=Double, index=True)


def _core(model: type[Row]) -> Table:
    """Statements go through Core, because the ORM would cost more than the commit."""
    return Row.metadata.tables[model.__name__.lower()]


machines = _core(Machine)
journal = _core(Journal)
accounts = _core(Account)
postings = _core(Posting)
receipts = _core(Receipt)
listings = _core(Listing)
tallies = _core(Tally)
notes = _core(Note)
timers = _core(Timer)
heartbeats = _core(Heartbeat)
outages = _core(Outage)
chats = _core(Chat)
channels = _core(Channel)
problems = _core(Problem)
identities = _core(Identity)
presences = _core(Presence)
attendances = _core(Attendance)
web_sessions = _core(WebSession)
reasons = _core(Reason)
reversals = _core(Reversal)
resettings = _core(Resetting)
tombstones = _core(Tombstone)
importings = _core(Importing)
offers = _core(Offer)
imported = _core(Imported)
notices = _core(Notice)
cards = _core(Card)
spendings = _core(Spending)
