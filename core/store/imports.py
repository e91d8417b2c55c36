"""What importing and exporting balances ask of the store.

A preview stores an import's rows as *offers*, each a keyed hash of an account (its `mark`) and an amount.
Once it is confirmed they become the hall's *imported* rows, from which wallets are paid.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from core.frozen import frozen
from core.machines.machine import DirectoryChange
from core.store.directory import Place
from core.store.port import Query, Write

MARKS_AT_ONCE = 1000


@frozen
class Import:
    """One file's import into one chat, by its key. It `expires` unless it has been confirmed."""

    id: str
    hall: str
    chat: str
    platform: str
    is_undo: bool
    expires: int | None
    members: int = 0  # Until all its offers are stored.
    total: int = 0
    channel: str = ""  # Where to say that it is done.
    paid_to: str = ""  # The last player whose wallet has been seen to.


@dataclass(frozen=True)
class DraftImport(Write[None]):
    """Store an import that is not yet confirmed, or its totals. The chat's earlier drafts lapse."""

    draft: Import


@frozen
class Familiar:
    """What a hall knows of some accounts, by their marks."""

    erased: set[str]
    with_wallet: set[str]
    imported: dict[str, int]


@dataclass(frozen=True)
class FamiliarAccounts(Query[Familiar]):
    draft: Import
    accounts: Mapping[str, str]  # By mark.


@dataclass(frozen=True)
class AddOffers(Write[None]):
    id: str
    amounts: Mapping[str, int | None]  # By mark. None undoes what was imported.


@dataclass(frozen=True)
class ImportById(Query[Import | None]):
    id: str


@dataclass(frozen=True)
class ConfirmImport(DirectoryChange):
    """Refused if the draft has lapsed, or the hall has another import under way."""

    id: str
    hall: str
    channel: str
    now: int


@dataclass(frozen=True)
class ImportsUnderWay(Query[list[Import]]):
    """Those that are confirmed and not finished."""


@dataclass(frozen=True)
class TakeOffers(Write[int]):
    """Turn some of a confirmed import's offers, or those for these `marks`, into imported rows."""

    id: str
    marks: Collection[str] | None = None


@frozen
class ImportedRow:
    """What has been imported for one account into one chat.

    `amount` is None once that is undone. `replaced` is the starting chips that it took the place of.
    `paid` is what the wallet has had from it, and `settled` what was due when that was last seen to.
    """

    id: int
    version: int
    hall: str
    mark: str
    amount: int | None
    replaced: int | None
    paid: int
    settled: int | None


@frozen
class Imported:
    rows: Sequence[ImportedRow]
    offers: Sequence[tuple[Import, int | None]]


@dataclass(frozen=True)
class ImportedFor(Query[Imported]):
    """All that is held under these marks, in one hall or in all."""

    marks: Collection[str]
    hall: str | None = None


@frozen
class RowPaid:
    id: int
    version: int
    replaced: int | None
    paid: int
    settled: int


@dataclass(frozen=True)
class SettleRows(DirectoryChange):
    """Refused if any row has changed since it was read."""

    rows: Sequence[RowPaid]


@dataclass(frozen=True)
class AccountsAfter(Query[dict[str, str]]):
    """A page of a hall's players, in order, each with their account on one platform."""

    hall: str
    platform: str
    after: str
    limit: int


@dataclass(frozen=True)
class NotePaidTo(Write[None]):
    id: str
    player: str


@dataclass(frozen=True)
class EndImport(DirectoryChange):
    """Refused if it has ended already."""

    id: str


@dataclass(frozen=True)
class ForgetImported(Write[None]):
    """Erase all that is held under these marks."""

    marks: Collection[str]


@frozen
class ExportedAccount:
    account: str
    name: str
    balance: int
    ratings: dict[str, int]


@dataclass(frozen=True)
class ChatAccounts(Query[list[ExportedAccount]]):
    """A page of the accounts that have been seen in a chat, in order."""

    hall: str
    chat: str
    platform: str
    after: str
    limit: int


@dataclass(frozen=True)
class Unclaimed(Query[int]):
    """How many of a hall's imported balances wait for someone who has not come yet."""

    hall: str


@dataclass(frozen=True)
class AllChats(Query[list[Place]]):
    """Every server and group that has a hall."""
