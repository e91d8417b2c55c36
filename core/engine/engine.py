"""Load, decide, commit: the one way anything changes."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from core.engine.clock import Clock
from core.engine.journal import Codec, Outcome, Snapshot
from core.engine.loaded import forget_loaded, loaded
from core.engine.thinking import Thinkers
from core.engine.transaction import Transaction, is_current_timer
from core.frozen import frozen, replace
from core.machines.machine import EXTEND, VOID, Due, Event, Fact, Machine, Move, Ref, Registry, View
from core.machines.refusals import Refusal
from core.store.port import (
    AlreadyFired,
    Change,
    Conflict,
    Live,
    MustWait,
    Receipt,
    Repeated,
    StorageDown,
    Store,
    Stored,
    TimerRow,
)
from core.store.reads import Balance
from core.store.writes import OUTAGE_SECONDS

log = logging.getLogger(__name__)

# Each lost race means that another move was made, so this bounds only a stampede on one machine.
MAX_ATTEMPTS = 50
# Longer than a platform redelivers (a day), shorter than Telegram takes to reuse an update id (a week).
RECEIPT_SECONDS = 3 * 86400


@frozen
class RequestKeys:
    """A request's idempotency key. `once` is a second one, which an accepted move uses up.

    That one is stored until `once_expires`, or for good.
    """

    key: str
    once: str | None = None
    once_expires: int | None = None


class Engine:
    """Makes moves on machines, and reads them. It knows no machine by name."""

    def __init__(self, registry: Registry, codec: Codec, store: Store, live: Live, clock: Clock) -> None:
        self.on_commit: list[Callable[[Change], None]] = []
        self._registry = registry
        self._codec = codec
        self._store = store
        self._live = live
        self._clock = clock
        self._turns: WeakValueDictionary[Ref, asyncio.Lock] = WeakValueDictionary()
        self._thinking: WeakValueDictionary[Ref, asyncio.Lock] = WeakValueDictionary()
        self._thinkers = Thinkers()

    async def submit(
        self,
        hall: str,
        ref: Ref,
        move: Move,
        keys: RequestKeys | None = None,
        *,
        unless_cut_off: bool = False,
        also: Sequence[Due] = (),
    ) -> Outcome:
        """Make a move and return once it is durable, or raise its `Refusal`.

        The moves in `also` are made in the same transaction.
        `unless_cut_off` refuses it while a connection that the machine's players use is silent.
        """
        try:
            outcome = await self._make(hall, Due(move, to=ref), keys, None, unless_cut_off, also)
        except Repeated as first:
            outcome = self._repeat(first)
        return outcome.accepted()

    async def refuse(self, keys: RequestKeys, refusal: Refusal) -> Outcome:
        """Store a refusal as a request's answer. If it has one already, return that instead."""
        outcome = Outcome.refused(refusal)
        try:
            await self._store.commit(Change(receipts=self._receipts(RequestKeys(keys.key), outcome)))
        except Repeated as first:
            return self._repeat(first)
        return outcome

    async def fire(self, timer: TimerRow, errand: Move | None = None) -> None:
        """Make a timer's move, or what its errand came to, at most once however many workers try."""
        due = replace(
            Due(errand) if errand else self._codec.unpack(Due, timer.blob), to=timer.target, at=timer.at
        )
        with suppress(AlreadyFired, MustWait):
            try:
                await (
                    self._think_and_make(timer, due)
                    if due.think
                    else self._make(timer.hall, due, fires=timer.id)
                )
            except Refusal:
                await self._store.commit(Change(fires=timer.id))

    async def view(self, hall: str, ref: Ref, viewer: str | None = None) -> View | None:
        snapshot = await self._loaded(hall, ref)
        return snapshot.view(viewer) if snapshot else None

    async def balance(self, account: str) -> int:
        """As this request's last move left it, if that touched it."""
        known = loaded().balances
        return known[account] if account in known else await self._store.read(Balance(account))

    async def rules_of(self, hall: str, ref: Ref) -> str | None:
        """The name of its rules, such as a match's game, without the cost of a view."""
        snapshot = await self._loaded(hall, ref)
        return snapshot.machine.name if snapshot else None

    async def current(self, hall: str, ref: Ref) -> Snapshot | None:
        """The machine as SQL has it, once it is upgraded and any outage is made up for.

        Other halls' machines do not exist.
        """
        return await self._made_current(hall, ref, await self._store.load(ref))

    async def _made_current(self, hall: str, ref: Ref, stored: Stored | None) -> Snapshot | None:
        for _ in range(MAX_ATTEMPTS):
            if stored is None or stored.hall != hall:
                return None
            snapshot = self._codec.snapshot(stored)
            newer = self._registry.successor(snapshot.machine)
            if not (stored.outages or newer):
                return snapshot
            with suppress(Conflict):
                await (
                    self._upgrade(snapshot, newer)
                    if newer and not stored.outages
                    else self._extend(snapshot, stored.outages)
                )
            stored = await self._store.load(ref)
        raise StorageDown(f"{ref} keeps changing")

    async def _loaded(self, hall: str, ref: Ref) -> Snapshot | None:
        known, key = loaded().machines, (hall, ref)
        snapshot = known[key] = known[key] if key in known else await self._readable(hall, ref)
        return snapshot

    async def _readable(self, hall: str, ref: Ref) -> Snapshot | None:
        """The current machine or, if its rules fail to make up for an outage, the machine as it was left."""
        try:
            return await self.current(hall, ref)
        except StorageDown:
            raise
        except Exception as error:
            stored = await self._store.load(ref)
            if stored is None or not stored.outages:
                raise
            log.warning("%s cannot make up for an outage: %r", ref, error)
            return replace(self._codec.snapshot(stored), watched_since=max(end for _, end in stored.outages))

    async def _think_and_make(self, timer: TimerRow, due: Due) -> None:
        """Work out a slow move and make it. Other moves go on meanwhile, and any replaces this timer."""
        # Held until the commit, or the next in line would think about a state that is about to change.
        async with self._thinking.setdefault(timer.target, asyncio.Lock()):
            snapshot = await self._setter_of(timer)
            context = snapshot.context(int(self._clock.now()), due.move)
            think = partial(snapshot.machine.think, snapshot.state, due.move, context)
            move = await self._thinkers.run(think)
            try:
                await self._make(timer.hall, replace(due, move=move), fires=timer.id)
            except (AlreadyFired, MustWait, Refusal, StorageDown):
                raise
            except Exception:
                await self._setter_of(timer)  # A move need not fit a later state than it was worked out for.
                raise

    async def _setter_of(self, timer: TimerRow) -> Snapshot:
        """The machine whose latest move set this timer. Raises `AlreadyFired` if it has moved on."""
        snapshot = await self.current(timer.hall, timer.target)
        if snapshot is None or not is_current_timer(timer, snapshot):
            raise AlreadyFired
        return snapshot

    async def _make(
        self,
        hall: str,
        due: Due,
        keys: RequestKeys | None = None,
        fires: str | None = None,
        unless_cut_off: bool = False,
        also: Sequence[Due] = (),
    ) -> Outcome:
        assert due.to is not None
        forget_loaded()  # Even a refusal may come of a newer state.
        # Moves on one machine queue here rather than race each other to the store.
        async with self._turns.setdefault(due.to, asyncio.Lock()):
            cached = await self._cached(hall, due.to)
            for attempt in range(MAX_ATTEMPTS):
                transaction = Transaction(self._codec, max(int(self._clock.now()), due.at or 0))
                try:
                    with _conflict_if_it_fails() if attempt == 0 else nullcontext():
                        events = await self._decide(transaction, hall, due, cached, also)
                    outcome = Outcome(due.to, due.move.name, tuple(events), actor=due.move.actor)
                    await self._commit(transaction, self._receipts(keys, outcome), fires, unless_cut_off)
                    return outcome
                except Conflict:
                    pass
                except Refusal:
                    if cached is None:  # Redis may be stale, so only SQL can refuse.
                        raise
                cached = None
        raise StorageDown(f"{due.to} keeps changing")

    async def _decide(
        self,
        transaction: Transaction,
        hall: str,
        first: Due,
        cached: Snapshot | None,
        also: Sequence[Due] = (),
    ) -> Sequence[Event]:
        queue = deque([first, *also])
        events: list[Sequence[Event]] = []
        while queue:
            due = queue.popleft()
            assert due.to is not None
            snapshot = transaction.after.get(due.to) or (cached if due is first else None)
            home = due.hall or hall
            load = self._readable if due.move.name == VOID else self.current
            snapshot = snapshot or await load(home, due.to) or self._new(home, due.to, due.move)
            step = transaction.apply(snapshot, due.move)
            events.append(step.events)
            reactions = await self._reactions(transaction, home, step.facts) if step.facts else ()
            queue.extend(transaction.send(due.to, [*step.sends, *reactions]))
        return events[0]

    async def _reactions(self, transaction: Transaction, hall: str, facts: Sequence[Fact]) -> list[Due]:
        """The moves that subscribers make of these facts."""
        followed = [
            (fact, each, each.reads(fact)) for fact in facts for each in self._registry.subscribed_to(fact)
        ]
        read = {ref: transaction.after.get(ref) for _, _, refs in followed for ref in refs}
        unmoved = [ref for ref, snapshot in read.items() if snapshot is None]
        for ref, stored in zip(unmoved, await self._store.load_all(unmoved), strict=True):
            read[ref] = await self._made_current(hall, ref, stored)
        views = {ref: snapshot.view(None) if snapshot else None for ref, snapshot in read.items()}
        return [
            due for fact, each, refs in followed for due in each.react(fact, [views[ref] for ref in refs])
        ]

    def _new(self, hall: str, ref: Ref, move: Move) -> Snapshot:
        if not move.creates:
            raise Refusal(f"no_such_{ref.kind}", id=ref.id)
        return Snapshot(ref, hall, self._registry.newest(move.creates))

    async def _cached(self, hall: str, ref: Ref) -> Snapshot | None:
        stored = await self._live.get(ref)
        if stored is None or stored.hall != hall:
            return None
        try:
            snapshot = self._codec.snapshot(stored)
        except ValueError:
            return None
        return None if self._registry.successor(snapshot.machine) else snapshot

    async def _upgrade(self, snapshot: Snapshot, newer: Machine[Any]) -> None:
        transaction = Transaction(self._codec, int(self._clock.now()))
        transaction.upgrade(snapshot, newer)
        await self._commit(transaction)

    async def _extend(self, snapshot: Snapshot, outages: Iterable[tuple[int, int]]) -> None:
        gaps = _merged(outages, since=snapshot.watched_since or 0)
        if gaps[-1][1] > self._clock.now() + OUTAGE_SECONDS:  # The next heartbeat takes that outage back.
            raise StorageDown("the clock has gone back")
        transaction = Transaction(self._codec, max(int(self._clock.now()), gaps[-1][1]))
        known = replace(snapshot, watched_since=gaps[-1][1])
        await self._decide(
            transaction, snapshot.hall, Due(Move(EXTEND, args={"gaps": gaps}), to=known.ref), known
        )
        await self._commit(transaction)

    async def _commit(
        self,
        transaction: Transaction,
        receipts: Sequence[Receipt] = (),
        fires: str | None = None,
        unless_cut_off: bool = False,
    ) -> None:
        change = transaction.change(receipts, fires, unless_cut_off)
        balances = await self._store.commit(change)
        for listener in self.on_commit:
            listener(change)
        known = loaded()
        known.balances |= balances
        for write, after in zip(change.writes, transaction.after.values(), strict=True):
            stored = write.stored
            if after.machine.reads_back_alike:
                known.machines[stored.hall, stored.ref] = self._codec.committed(stored, after)
            else:
                known.machines.pop((stored.hall, stored.ref), None)
            if after.is_live:
                await self._live.put(stored)
            elif transaction.before[stored.ref].is_live:
                await self._live.drop(stored.ref)

    def _receipts(self, keys: RequestKeys | None, outcome: Outcome) -> list[Receipt]:
        if keys is None:
            return []
        blob = self._codec.pack(outcome)
        receipts = [Receipt(keys.key, blob, int(self._clock.now()) + RECEIPT_SECONDS)]
        return [*receipts, Receipt(keys.once, blob, keys.once_expires)] if keys.once else receipts

    def _repeat(self, first: Repeated) -> Outcome:
        forget_loaded()  # The first answer may have come since.
        return replace(self._codec.unpack(Outcome, first.outcome), repeat=True)


@contextmanager
def _conflict_if_it_fails() -> Iterator[None]:
    """Rules may fail on states that never stood together: one from a stale Redis, or read around a commit."""
    try:
        yield
    except (Refusal, StorageDown):
        raise
    except Exception as error:
        raise Conflict from error


def _merged(outages: Iterable[tuple[int, int]], since: int) -> list[list[int]]:
    """Connections that were down together cost the players that time only once."""
    gaps: list[list[int]] = []
    for start, end in sorted(outages):
        if gaps and start <= gaps[-1][1]:
            gaps[-1][1] = max(gaps[-1][1], end)
        else:
            gaps.append([max(start, since), end])
    return gaps
