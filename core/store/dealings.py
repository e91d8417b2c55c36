"""What looking into a hall's chips asks of the store: who gained from whom, and what has been reversed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from core.frozen import frozen
from core.machines.machine import DirectoryChange
from core.store.port import JournalRow, Query

NEW_WALLET_SECONDS = 7 * 86400
SINGLE_DEALS = ("gift", "grant")  # The reasons of the transfers that are a deal by themselves.
DealKind: TypeAlias = Literal["gift", "grant", "match", "tournament"]


@frozen
class Deal:
    """A gift, a grant, or all that went in and out of one match or tournament.

    `id` is what a manager calls it by. `nets` has each account's gain or loss, less what has been reversed,
    and a wallet that was linked away counts as its heir. `new` has the wallets that were new when they paid.
    """

    key: str
    id: str
    kind: DealKind
    at: int
    nets: Mapping[str, int]
    new: frozenset[str]
    reversals: int = 0
    is_running: bool = False


@dataclass(frozen=True)
class DealById(Query[Deal | None]):
    """By the id of a match or tournament, or the number of either ledger line of a gift or grant."""

    hall: str
    id: str


@frozen
class Dealings:
    """One wallet's deals that have ended, newest first.

    `other_chips` is what it held before them, and what else the mint or the house has paid it since.
    """

    wallet: str
    deals: Sequence[Deal]
    other_chips: int


@dataclass(frozen=True)
class DealingsOf(Query[Dealings]):
    hall: str
    player: str
    since: int
    limit: int


@dataclass(frozen=True)
class PaidByNewWallets(Query[list[str]]):
    """Players who had a gift from, or shared a pot with, at least `least` new wallets. Most chips first."""

    hall: str
    since: int
    least: int
    limit: int


@dataclass(frozen=True)
class NoteReversal(DirectoryChange):
    """Record the `changes` to accounts of a deal's reversal. Refused if it has had one of this `number`."""

    key: str
    number: int
    changes: Mapping[str, int]


@frozen
class Week:
    start: int
    players: int
    matches: int
    made: int
    spent: int


@dataclass(frozen=True)
class Weeks(Query[list[Week]]):
    """A hall's totals from each of these times, which are in order, until the next."""

    hall: str
    starts: Sequence[int]


@dataclass(frozen=True)
class HallMoves(Query[list[JournalRow]]):
    """A hall's journal entries for moves of these names, newest first."""

    hall: str
    names: Sequence[str]
    limit: int


@dataclass(frozen=True)
class FormerIds(Query[list[str]]):
    """The ids that have been linked to this player in a hall."""

    hall: str
    player: str
