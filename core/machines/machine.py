"""The one abstraction: a pure machine whose moves go on the journal.

A machine has no clock, I/O, global randomness or display text, and holds Playhall's ids only.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeAlias, TypeVar, cast

from core.frozen import frozen
from core.machines.chance import RoundSecrets
from core.machines.ledger import Transfer

S = TypeVar("S")
T = TypeVar("T")
# JSON objects. Code that knows an object's keys reads it as a `TypedDict`, with `typed` or `read`.
Data: TypeAlias = dict[str, Any]
View: TypeAlias = dict[str, Any]
Fields: TypeAlias = Mapping[str, Any]  # Either of those, or any `TypedDict`.

# After an outage the engine makes this move on a machine that has timers, with `gaps`: [[from, to]].
EXTEND = "extend"
# After a restore, running matches and tournaments take this move, which brings a new secret.
RESEED = "reseed"
# A long-lived machine takes this move when it is loaded by newer rules, with the version that it comes
# `from`.
UPGRADE = "upgrade"
# This move ends a match with refunds. It is made even when the match cannot take `EXTEND` first.
VOID = "void"


def typed(kind: type[T], fields: Fields) -> T:
    """The same object as a `TypedDict`, so that mypy checks its keys. Nothing is checked at run time."""
    return cast(T, fields)


@frozen
class Ref:
    """A machine's address, such as `match:k3f9q2`."""

    kind: str
    id: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.id}"

    def __hash__(self) -> int:
        return hash(self.id)  # A move looks one up some fifty times.

    @classmethod
    def parse(cls, text: str) -> "Ref":
        kind, _, name = text.partition(":")
        return cls(kind, name)


@frozen
class Move:
    """Something that a player, a timer or another machine asks of a machine.

    `creates` names the rules to start where no machine exists yet, and `secret` sets the match secret.
    """

    name: str
    actor: str | None = None
    args: Fields = field(default_factory=dict, repr=False)
    creates: str = ""
    secret: str = field(default="", repr=False)

    def read(self, kind: type[T]) -> T:
        """Its arguments, as a `TypedDict`."""
        return cast(T, self.args)


@frozen
class Event:
    """A public fact, worded later."""

    name: str
    data: Fields = field(default_factory=dict)

    def read(self, kind: type[T]) -> T:
        """Its data, as a `TypedDict`."""
        return cast(T, self.data)


@frozen
class Due:
    """A move that is owed to a machine (`to`, or else the one that asks).

    A send without `at` is made in the same transaction, and its refusal refuses the whole move.
    With `think`, a timer's move passes through `Machine.think` first. An `errand` needs the outside world, so
    whoever fires it works out the move. `hall` is for a machine of another hall.
    """

    move: Move
    at: int | None = None
    to: Ref | None = None
    think: bool = False
    errand: bool = False
    hall: str | None = None


# Where a paired hall's other chats get a notice: in their announcement channel, nowhere, or at their own copy
# of the tournament table that it is about.
Reach: TypeAlias = Literal["hall", "chat", "table"]


@frozen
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
    reach: Reach = "hall"
    about: Fields | None = None  # For whoever decides how loudly it is told. It is not journalled.


@frozen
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


class Fact:
    """Something that a move makes known to whichever features subscribe to it, such as `MatchFinished`."""


@dataclass(frozen=True)
class Subscription(Generic[T]):
    """How a feature follows one `kind` of fact: `react` turns each into moves, which are sent with the move.

    It is given the views of the machines that it `reads`, or None for one that does not exist.
    """

    kind: type[T]
    react: Callable[[T, Sequence[View | None]], Sequence[Due]]
    reads: Callable[[T], Sequence[Ref]] = lambda fact: ()


@frozen
class Context:
    """All that a machine may know of the world while it decides a move."""

    ref: Ref
    hall: str
    now: int
    secrets: RoundSecrets


@frozen
class Step(Generic[S]):
    """What a move comes to: the new state, and all that is committed with it.

    A `mark`, such as the last round that this move ended, lets its journal entry be found directly.
    """

    state: S
    events: Sequence[Event] = ()
    transfers: Sequence[Transfer] = ()
    sends: Sequence[Due] = ()
    notices: Sequence[Notice] = ()
    mark: int | None = None
    directory_changes: Sequence[DirectoryChange] = ()
    facts: Sequence[Fact] = ()


class Machine(ABC, Generic[S]):
    """One version of the rules for one kind of state.

    A change that would replay an old journal differently is a new `version`, and the old class stays. A match
    keeps its version for life. A machine that `upgrades` is brought to the newest when it is next loaded.
    """

    name: str
    version: int = 1
    state_type: type[S]
    sealed: bool = False  # Whether its state and journal are encrypted.
    upgrades: bool = False
    has_record: bool = False  # Whether its journal can be published and checked, as a match's is.
    # Whether its states are the same after JSON, and share nothing that anyone changes in place.
    # One that has just been committed is then used as it is.
    reads_back_alike: bool = False

    @abstractmethod
    def apply(self, state: S | None, move: Move, context: Context) -> Step[S]:
        """Decide one move, or raise a `Refusal`."""

    @abstractmethod
    def view(self, state: S, viewer: str | None) -> Fields:
        """The only way out for state: what `viewer`, or a spectator, may see."""

    def timers(self, state: S) -> Sequence[Due]:
        """The moves that it wants made later. They are replaced at each commit."""
        return ()

    def listings(self, state: S) -> Sequence[Listing]:
        """The index rows by which lists and leaderboards find it."""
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

    def upgrade(self, old: Any, context: Context) -> S:
        """This version's state, from that of the version before. By default it is the same."""
        return cast(S, old)


class UnknownRules(LookupError):
    """A stored machine needs a game or rules version that is not installed."""


class Registry:
    """Every installed machine, by name and rules version, and every subscription."""

    def __init__(
        self,
        machines: Iterable[Machine[Any]],
        subscriptions: Iterable[Subscription[Any]] = (),
        stand_ins: Mapping[str, Callable[[str, int], Machine[Any]]] | None = None,
    ) -> None:
        self._stand_ins = stand_ins or {}
        self._machines = {(machine.name, machine.version): machine for machine in machines}
        self._subscriptions = list(subscriptions)

    def subscribed_to(self, fact: Fact) -> list[Subscription[Any]]:
        return [each for each in self._subscriptions if isinstance(fact, each.kind)]

    def successor(self, machine: Machine[Any]) -> Machine[Any] | None:
        """The version that a machine is to be upgraded to next, if any."""
        return self._machines.get((machine.name, machine.version + 1)) if machine.upgrades else None

    def get(self, name: str, version: int) -> Machine[Any]:
        try:
            return self._machines[name, version]
        except KeyError:
            raise UnknownRules(f"version {version} of the {name} rules is not installed") from None

    def stand_in(self, ref: Ref, name: str, version: int) -> Machine[Any] | None:
        """What holds the place of rules that are missing or cannot read their state, for this kind of
        machine.
        """
        return self._stand_ins[ref.kind](name, version) if ref.kind in self._stand_ins else None

    def newest(self, name: str) -> Machine[Any]:
        return self.get(name, max((version for known, version in self._machines if known == name), default=1))
