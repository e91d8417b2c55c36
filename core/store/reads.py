"""Every read that the store answers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TypedDict

from core.frozen import frozen
from core.machines.ledger import owner_of
from core.machines.machine import Data, Event, Fields, Ref
from core.store.directory import Channel, Person, Place, Problem, Visit
from core.store.port import JournalRow, Query, Stored

OPEN_BOARDS = ("open", "live", "cups")  # Those that list what has not ended.
TITLE_BOARD = "title"  # The title that a player wears: its tag is the name, or its rank a champion's season.


@dataclass(frozen=True)
class Recognise(Query[Visit | None]):
    """Find who is asking, and in which hall, without writing.

    None when the person, the place or their wallet there is new, or what is held needs updating.
    """

    person: Person
    place: Place
    now: int


@dataclass(frozen=True)
class HomeChannel(Query[Channel | None]):
    """For a private chat: where the person plays in the hall of `channel`, or else where they last played."""

    person: Person
    channel: str | None = None


@dataclass(frozen=True)
class RecentChannels(Query[list[Channel]]):
    """Where a chat account last played in each of its chats, latest first."""

    person: Person
    limit: int


@dataclass(frozen=True)
class Places(Query[dict[str, Place]]):
    channels: Collection[str]


@frozen
class ChatFacts:
    key: str
    hall: str
    announces: str | None


@dataclass(frozen=True)
class ChatAt(Query[ChatFacts | None]):
    place: Place


@dataclass(frozen=True)
class PlayerOf(Query[str | None]):
    person: Person


@frozen
class PersonalData:
    """All that the directory holds on a player. `halls` are those where their wallet is open."""

    accounts: Sequence[Person]
    halls: Sequence[str]
    names: Sequence[Data]
    chats: Sequence[Data]


@dataclass(frozen=True)
class PersonalDataOf(Query[PersonalData]):
    player: str


@dataclass(frozen=True)
class AccountsOf(Query[list[Person]]):
    player: str


@frozen
class Tombstone:
    """What outlives erasure in one hall. `mark` is a keyed hash of the chat account."""

    mark: str
    hall: str
    daily_at: int


@dataclass(frozen=True)
class Tombstones(Query[list[Tombstone]]):
    marks: Collection[str]


@frozen
class ClosedAccount:
    """A closed account that still has chips, or whose member has not handed over yet."""

    account: str
    heir: str
    balance: int


@dataclass(frozen=True)
class ClosedAccounts(Query[list[ClosedAccount]]):
    """Closed accounts with anything left to pass on; with `heir`, only to that account."""

    limit: int
    heir: str | None = None


@dataclass(frozen=True)
class PlayersNow(Query[dict[str, str]]):
    """Who each of these players of a hall is today, after any link. Those who were erased are left out."""

    hall: str
    players: Sequence[str]


@frozen
class Holdings:
    wallets: int
    chips: int
    house: int


@dataclass(frozen=True)
class HoldingsOf(Query[Holdings]):
    hall: str


@dataclass(frozen=True)
class MovesBy(Query[list[JournalRow]]):
    """Newest first, from the one that follows `after`."""

    player: str
    limit: int
    after: JournalRow | None = None


@frozen
class Named:
    name: str
    account: str | None
    heir: str | None = None  # Who they are now, if this id was linked away.
    title: str | None = None  # The one that they wear. It is "" for the champion of a `season`.
    season: int | None = None


@dataclass(frozen=True)
class Names(Query[dict[str, Named]]):
    """Players' names in a hall, with their accounts on one platform; with `chat`, only if seen in it."""

    hall: str
    players: Collection[str]
    platform: str
    chat: str | None = None

    @property
    def is_long(self) -> bool:
        return len(self.players) > 500


@dataclass(frozen=True)
class LastSeen(Query[tuple[Person, str] | None]):
    """The account that a player last used in a hall, without its name, and the key of that chat."""

    hall: str
    player: str


@dataclass(frozen=True)
class FindPlayers(Query[list[str]]):
    """Find players by what someone typed.

    Those with this handle in this chat or, failing that and unless it starts with `@`, this name.
    """

    hall: str
    chat: str
    name: str


@dataclass(frozen=True)
class RecentPlayers(Query[list[str]]):
    hall: str
    limit: int


@dataclass(frozen=True)
class Balance(Query[int]):
    account: str


@frozen
class Posting:
    """One side of a transfer: a line of an account's statement."""

    account: str
    other: str
    amount: int
    balance: int
    reason: str
    rev: int
    at: int
    id: int

    @property
    def party(self) -> str:
        """The player, match or hall on its other side."""
        return owner_of(self.other)


@dataclass(frozen=True)
class Statement(Query[list[Posting]]):
    """An account's postings, newest first."""

    account: str
    offset: int
    limit: int


@dataclass(frozen=True)
class Listed(Query[list[Ref]]):
    """Earlier boards come first among rows of equal urgency. No `player` means the hall-wide rows.

    `by_people` leaves out whatever no person opened, such as a tournament's tables.
    """

    hall: str
    boards: Sequence[str]
    player: str = ""
    tag: str | None = None
    channel: str | None = None
    offset: int = 0
    limit: int = 25
    by_people: bool = False


@dataclass(frozen=True)
class RoundsStaked(Query[list[JournalRow | None]]):
    """For each stake that a wallet paid to join a listed match of these games, newest first: the next entry
    to end a round there, if there is one yet.

    It finds a player's attempts at pots, which list only whoever is taking them on now.
    """

    wallet: str
    games: Collection[str]
    offset: int
    limit: int


@dataclass(frozen=True)
class Running(Query[list[tuple[str, Ref]]]):
    """Every match and tournament that has not ended, with its hall."""


@dataclass(frozen=True)
class PublicHalls(Query[list[str]]):
    """The halls that anyone may watch, in the order that they became public."""

    offset: int
    limit: int


@dataclass(frozen=True)
class OutboxSize(Query[tuple[int, int | None]]):
    """How many notices wait, and when the oldest was made."""


@frozen
class Ranked:
    rank: int  # Equals share one.
    player: str
    score: int


@frozen
class Ranking:
    leaders: Sequence[Ranked]
    own: Ranked | None


@dataclass(frozen=True)
class Richest(Query[Ranking]):
    hall: str
    player: str
    limit: int


@dataclass(frozen=True)
class Best(Query[Ranking]):
    """Members by "rating", or by "points" and then games played."""

    hall: str
    board: str
    game: str
    player: str
    limit: int
    kind: str = "member"  # Of the machines, one for each member, whose rows these are.


@dataclass(frozen=True)
class Latest(Query[list[JournalRow]]):
    """A machine's entries, newest first."""

    ref: Ref
    offset: int
    limit: int


@dataclass(frozen=True)
class Journal(Query[list[JournalRow]]):
    ref: Ref
    up_to: int


@dataclass(frozen=True)
class Actors(Query[set[str]]):
    """Everyone who has made a move on a machine."""

    ref: Ref


@dataclass(frozen=True)
class Answered(Query[set[str]]):
    """Those of these request keys that have a stored answer."""

    keys: Sequence[str]


@dataclass(frozen=True)
class Marked(Query[list[JournalRow]]):
    """A machine's entries whose marks are at least `since`, in order."""

    ref: Ref
    since: int
    limit: int

    @property
    def is_long(self) -> bool:
        return self.limit > 20


@dataclass(frozen=True)
class NextDue(Query[int | None]):
    """When the earliest timer or put-off notice later than `after` falls due."""

    after: float


@frozen
class QueuedNotice:
    """A notice that has not been delivered."""

    id: int
    ref: Ref
    event: Event | None
    surface: bool
    nonce: str
    attempts: int
    at: int
    about: Fields | None = None


@dataclass(frozen=True)
class Backlog(Query[list[QueuedNotice]]):
    """A channel's oldest notices, but for those that have been put off until after `now`."""

    channel: str
    limit: int
    now: float = 0


@frozen
class PostedCall:
    """A message that calls these players to act at this `stage` of a match."""

    message: str
    stage: str
    players: tuple[str, ...]


@frozen
class PostedCard:
    message: str
    rev: int
    has_picture: bool
    calls: tuple[PostedCall, ...] = ()
    asked_for: bool = False  # Someone had it shown here, so it is kept up whoever plays.


class LateEdit(TypedDict):
    """A card's message that may show an older revision than was noted, and must be edited again."""

    message: str
    hasPicture: bool


@dataclass(frozen=True)
class LiveCard(Query[PostedCard | None]):
    ref: Ref
    channel: str


@dataclass(frozen=True)
class Notes(Query[dict[str, bytes]]):
    """The store's small named values whose keys start with `prefix`."""

    prefix: str


@dataclass(frozen=True)
class KnownProblems(Query[list[Problem]]):
    """What the platforms have refused lately, newest first."""

    now: int


@dataclass(frozen=True)
class BookFaults(Query[list[str]]):
    """Whatever breaks the ledger's own rules, in words for an operator."""


@frozen
class History:
    stored: Stored
    journal: Sequence[JournalRow]
    postings: Sequence[Posting]
    timers: Sequence[int]
    escrow: int


@dataclass(frozen=True)
class MachineCount(Query[int]):
    """How many machines `Histories` pages through."""


@dataclass(frozen=True)
class Histories(Query[list[History]]):
    """A page of machines with all that is held on each, as of one moment."""

    after: Ref | None
    limit: int


@dataclass(frozen=True)
class SharedTime(Query[float | None]):
    """The time by the database's server. None for SQLite, which has no clock of its own."""


@frozen
class ParkedTimer:
    target: Ref
    hall: str
    error: str


@dataclass(frozen=True)
class ParkedTimers(Query[list[ParkedTimer]]):
    """The timers that have failed so often that they are no longer tried."""

    now: int


@dataclass(frozen=True)
class PaidInto(Query[dict[str, int]]):
    """What each account has paid into this one, less what it has had back."""

    account: str
