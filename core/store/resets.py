"""What resetting wallets asks of the store."""

from collections.abc import Collection
from dataclasses import dataclass

from core.frozen import frozen
from core.machines.machine import DirectoryChange
from core.store.port import Query, Write


@frozen
class Resetting:
    """A reset of every wallet of a hall to `amount`, which has got as far as the player `after`."""

    hall: str
    amount: int
    channel: str  # Where to say that it is done.
    after: str = ""


@dataclass(frozen=True)
class StartReset(DirectoryChange):
    """Refused while the hall has an import under way, or any chips in escrow."""

    reset: Resetting


@dataclass(frozen=True)
class ResetsUnderWay(Query[list[Resetting]]):
    """Those that have begun and not ended, in any hall."""


@dataclass(frozen=True)
class WalletsAfter(Query[dict[str, int]]):
    """A page of a hall's open wallets, in order of their players, each with its balance."""

    hall: str
    after: str
    limit: int


@dataclass(frozen=True)
class RequireBalances(DirectoryChange):
    """Refused unless the move leaves each of these accounts with `amount`, as it does if none has changed."""

    accounts: Collection[str]
    amount: int


@dataclass(frozen=True)
class AdvanceReset(DirectoryChange):
    """Move a reset on to the player `after` or, with None, end it. Refused if it is no longer at `before`."""

    hall: str
    before: str
    after: str | None


@dataclass(frozen=True)
class DropImported(Write[int]):
    """Forget some of what was imported into a hall that is being reset, and say how many rows that was."""

    hall: str
    limit: int


@dataclass(frozen=True)
class Escrows(Query[dict[str, int]]):
    """The chips that a hall's matches and tournaments hold, by the machine that holds them."""

    hall: str
