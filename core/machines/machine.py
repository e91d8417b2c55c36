"""The one abstraction: a pure machine whose moves go on the journal.

A machine has no clock, I/O, global randomness or display text, and holds Playhall's ids only.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeAlias, TypeVar

from core.machines.chance import RoundSecrets
from core.machines.ledger import Transfer

S = TypeVar("S")
Data: TypeAlias = dict[str, Any]  # JSON values only.
View: TypeAlias = dict[str, Any]

# After an outage the engine makes this move on a machine that has timers, with `gaps`: [[from, to]].
EXTEND = "extend"
# After a restore, running matches and tournaments take this move, which brings a new secret.
RESEED = "reseed"


@dataclass(frozen=True, slots=True)
class Ref:
    kind: str
    id: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.id}"

    @classmethod
    def parse(cls, text: str) -> "Ref":
        kind, _, name = text.partition(":")
        return cls(kind, name)


@dataclass(frozen=True, slots=True)
class Move:
    """`creates` names the rules to start where no machine exists yet; `secret` sets the match secret."""

    name: str
    actor: str | None = None
    args: Data = field(default_factory=dict, repr=False)
    creates: str = ""
    secret: str = field(default="", repr=False)


@dataclass(frozen=True, slots=True)
class Event:
    """A public fact, worded later."""

    name: str
    data: Data = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Due:
    """A move that is owed to a machine (`to`, or else the one that asks).

    A send without `at` is made in the same transaction, and its refusal refuses the whole move.
    With `think`, the move passes through `Machine.think` first. An `errand` needs the outside world, so
    whoever fires it works out the move. `hall` is for a machine of another hall.
    """

    move: Move
    at: int | None = None
    to: Ref | None = None
    think: bool = False
    errand: bool = False
    hall: str | None = None


@dataclass(frozen=True, slots=True)
class Notice:
    """A message owed to a channel: news of `event` or, without one, the machine's live card.

    `surface` posts a buried card again. `then` is made once the notice is delivered or given up.
    One that is given up goes to its `fallback` channel instead, if it has one.
    """

    channel: str
    event: Event | None = None
    surface: bool = False
    then: Due | None = None
    fallback: str | None = None
    beside: str | None = None  # Its channel is a side room of this one, and is made if it is new.


@dataclass(frozen=True, slots=True)
class Listing:
    """An index row. Lists put urgent rows first, then the highest rank."""

    board: str
    tag: str
    rank: int
    player: str = ""
    channel: str = ""
    urgent: bool = False


class DirectoryChange:
    """A change to the directory that commits with its move, and may refuse it; see
    `core.store.directory_changes`.
    """


@dataclass(frozen=True, slots=True)
class Context:
    ref: Ref
    hall: str
    now: int
    secrets: RoundSecrets


@dataclass(frozen=True, slots=True)
class Step(Generic[S]):
    """A `mark`, such as the last round that this move ended, lets its journal entry be found directly."""

    state: S
    events: Sequence[Event] = ()
    transfers: Sequence[Transfer] = ()
    sends: Sequence[Due] = ()
    notices: Sequence[Notice] = ()
    mark: int | None = None
    directory_changes: Sequence[DirectoryChange] = ()


class Machine(ABC, Generic[S]):
    name: str
    version: int = 1
    state_type: type[S]
    sealed: bool = False  # Whether its state and journal are encrypted.

    @abstractmethod
    def apply(self, state: S | None, move: Move, context: Context) -> Step[S]:
        """Decide one move, or raise a `Refusal`."""

    @abstractmethod
    def view(self, state: S, viewer: str | None) -> View:
        """The only way out for state: what `viewer`, or a spectator, may see."""

    def timers(self, state: S) -> Sequence[Due]:
        """Replaced at each commit."""
        return ()

    def listings(self, state: S) -> Sequence[Listing]:
        return ()

    def is_live(self, state: S) -> bool:
        """Whether the state is worth keeping in Redis."""
        return False

    def holds(self, state: S) -> int:
        """The chips that its escrow should hold."""
        return 0

    def think(self, state: S, move: Move, context: Context) -> Move:
        """Work out a slow move, off the event loop. Only the result is journalled."""
        return move


class UnknownRules(LookupError):
    """A stored machine needs a game or rules version that is not installed."""


class Registry:
    """Every installed machine, by name and rules version."""

    def __init__(self, machines: Iterable[Machine[Any]]) -> None:
        self._machines = {(machine.name, machine.version): machine for machine in machines}

    def get(self, name: str, version: int) -> Machine[Any]:
        try:
            return self._machines[name, version]
        except KeyError:
            raise UnknownRules(f"version {version} of the {name} rules is not installed") from None

    def newest(self, name: str) -> Machine[Any]:
        return self.get(name, max((version for known, version in self._machines if known == name), default=1))
