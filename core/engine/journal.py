"""How states, journal entries and outcomes are stored, and how a journal is replayed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import field
from functools import cache
from typing import Any, TypeVar

from cachetools import LRUCache
from pydantic import TypeAdapter, ValidationError

from core.engine.vault import Vault
from core.frozen import frozen, replace
from core.machines.chance import MatchSecret
from core.machines.ledger import Transfer
from core.machines.machine import (
    UPGRADE,
    Context,
    Data,
    Due,
    Event,
    Machine,
    Move,
    Ref,
    Registry,
    Step,
    UnknownRules,
    View,
)
from core.machines.refusals import Refusal
from core.store.port import JournalRow, Stored

T = TypeVar("T")
KEPT_BYTES, LARGEST_KEPT = 800_000, 16_000  # Of blobs. Decoded, they take some eight times as much.
ENTRY_BYTES = 100


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def to_json(kind: type[T], value: T) -> bytes:
    return _adapter(kind).serializer.to_json(value, warnings="error")


def from_json(kind: type[T], data: bytes | str) -> T:
    value: T = _adapter(kind).validate_json(data)
    return value


@frozen
class Snapshot:
    """A machine at one revision. Revision 0 has no state yet."""

    ref: Ref
    hall: str
    machine: Machine[Any]
    rev: int = 0
    state: Any = field(default=None, repr=False)
    secret: str = field(default="", repr=False)
    watched_since: int | None = None
    stamp: str | None = None

    @property
    def is_live(self) -> bool:
        return self.rev > 0 and self.machine.is_live(self.state)

    def context(self, now: int, move: Move) -> Context:
        return Context(self.ref, self.hall, now, MatchSecret(move.secret or self.secret))

    def view(self, viewer: str | None) -> View:
        return {"id": self.ref.id, "rev": self.rev, **self.machine.view(self.state, viewer)}


@frozen
class Entry:
    """One move as it was decided."""

    rev: int
    at: int
    move: Move
    events: tuple[Event, ...]
    transfers: tuple[Transfer, ...]

    @property
    def by(self) -> str:
        """Whoever made the move, or "" for a timer or another machine."""
        return self.move.actor or ""


@frozen
class Outcome:
    """What a request came to. `repeat` marks the first answer, given again."""

    ref: Ref | None = None
    move: str = ""
    events: tuple[Event, ...] = ()
    refusal: tuple[str, str, Data] | None = None
    repeat: bool = False
    actor: str | None = None

    @classmethod
    def refused(cls, refusal: Refusal) -> "Outcome":
        return cls(refusal=(refusal.code, refusal.why, refusal.details))

    def accepted(self) -> "Outcome":
        if self.refusal:
            code, why, details = self.refusal
            raise Refusal(code, why, **details)
        return self


# Stored blobs are sealed under these labels, so they stay as they are if the classes are ever renamed.
LABELS: dict[type, str] = {Outcome: "Outcome", Due: "Due"}


class Codec:
    """Turns states, journal entries and outcomes into stored blobs, and back."""

    def __init__(self, registry: Registry, vault: Vault) -> None:
        self.registry = registry
        self._vault = vault
        # A command looks at its match several times. States are never changed, so they can be shared.
        self._kept: LRUCache[str, tuple[Stored, Snapshot]] = LRUCache(
            KEPT_BYTES, lambda kept: len(kept[0].blob) + ENTRY_BYTES
        )

    def stored(self, snapshot: Snapshot, watched_since: int | None) -> Stored:
        ref, machine, rev = snapshot.ref, snapshot.machine, snapshot.rev
        data = f"{rev} {snapshot.secret}\n".encode() + to_json(machine.state_type, snapshot.state)
        blob = self._vault.pack(data, str(ref), sealed=machine.sealed)
        return Stored(ref, snapshot.hall, machine.name, machine.version, rev, blob, watched_since)

    def snapshot(self, stored: Stored) -> Snapshot:
        """For the event loop's thread alone."""
        kept = self._kept.get(str(stored.ref))
        if kept and (kept[0] is stored or kept[0] == stored):
            return kept[1]
        return self._keep(stored, self.decode(stored))

    def committed(self, stored: Stored, snapshot: Snapshot) -> Snapshot:
        """What `stored` would be decoded as, from the snapshot that it was made of."""
        return self._keep(stored, replace(snapshot, watched_since=stored.watched_since, stamp=stored.stamp))

    def _keep(self, stored: Stored, snapshot: Snapshot) -> Snapshot:
        if len(stored.blob) <= LARGEST_KEPT:
            self._kept[str(stored.ref)] = stored, snapshot
        return snapshot

    def decode(self, stored: Stored) -> Snapshot:
        header, _, data = self._vault.unpack(stored.blob, str(stored.ref)).partition(b"\n")
        rev, _, secret = header.decode().partition(" ")
        try:
            machine = self.registry.get(stored.rules, stored.version)
            state = from_json(machine.state_type, data)
        except (UnknownRules, ValidationError):
            if not (stand_in := self.registry.stand_in(stored.ref, stored.rules, stored.version)):
                raise
            machine, state = stand_in, from_json(stand_in.state_type, data)
        return Snapshot(
            stored.ref, stored.hall, machine, int(rev), state, secret, stored.watched_since, stored.stamp
        )

    def upgraded(self, snapshot: Snapshot, now: int) -> Snapshot:
        """A machine as the newest rules would have it, for a reader who may not write."""
        while newer := self.registry.successor(snapshot.machine):
            state = newer.upgrade(snapshot.state, snapshot.context(now, Move(UPGRADE)))
            snapshot = replace(snapshot, machine=newer, state=state)
        return snapshot

    def row(self, snapshot: Snapshot, entry: Entry, mark: int | None = None) -> JournalRow:
        label = f"{snapshot.ref}#{entry.rev}"
        blob = self._vault.pack(to_json(Entry, entry), label, sealed=snapshot.machine.sealed)
        return JournalRow(snapshot.ref, entry.rev, entry.at, entry.move.name, entry.move.actor, blob, mark)

    def entry(self, row: JournalRow) -> Entry:
        return from_json(Entry, self.entry_json(row))

    def entry_json(self, row: JournalRow) -> bytes:
        """An `Entry` that is decrypted but not yet parsed, for a process that has no key."""
        return self._vault.unpack(row.blob, f"{row.ref}#{row.rev}")

    def pack(self, value: Outcome | Due) -> bytes:
        """An outcome or a timer's move as a blob.

        It is always sealed: a refusal may quote a secret choice, and a send may carry a match secret.
        """
        return self._vault.pack(to_json(type(value), value), LABELS[type(value)])

    def unpack(self, kind: type[T], blob: bytes) -> T:
        return from_json(kind, self._vault.unpack(blob, LABELS[kind]))


def replay(
    snapshot: Snapshot, entries: Sequence[Entry], registry: Registry | None = None
) -> Iterator[tuple[Entry, Step[Any]]]:
    """Decide each of a machine's journalled moves again, from nothing, by the rules version of its day.

    Only a machine that has been upgraded needs the `registry`.
    """
    machine, state, secret = snapshot.machine, None, ""
    upgrades = [each.move.args["from"] for each in entries if machine.upgrades and each.move.name == UPGRADE]
    versions = iter([registry.get(machine.name, each) for each in upgrades] if registry else [])
    machine = next(versions, snapshot.machine)
    for entry in entries:
        secret = entry.move.secret or secret
        context = Context(snapshot.ref, snapshot.hall, entry.at, MatchSecret(secret))
        if upgrades and entry.move.name == UPGRADE:
            machine = next(versions, snapshot.machine)
            step = Step(machine.upgrade(state, context))
        else:
            step = machine.apply(state, entry.move, context)
        state = step.state
        yield entry, step
