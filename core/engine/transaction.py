"""One transaction in the making: the steps of one or more machines, gathered into a `Change`."""

from collections.abc import Sequence
from typing import Any

from core.engine.journal import Codec, Entry, Snapshot
from core.frozen import replace
from core.machines.ledger import Transfer
from core.machines.machine import UPGRADE, DirectoryChange, Due, Listing, Machine, Move, Ref, Step
from core.store.port import Change, JournalRow, NoticeRow, Receipt, StateWrite, TimerRow
from core.store.writes import OUTAGE_SECONDS

MOST_MOVES = 10_000  # On one machine, in one transaction.


class EndlessMoves(Exception):
    """Machines keep sending each other moves."""


def is_current_timer(timer: TimerRow, snapshot: Snapshot) -> bool:
    """Whether a machine's own timer was set by its latest move."""
    return timer.id.startswith(f"{snapshot.ref}#{snapshot.rev}.")


class Transaction:
    def __init__(self, codec: Codec, now: int) -> None:
        self.after: dict[Ref, Snapshot] = {}
        self.before: dict[Ref, Snapshot] = {}
        self._codec = codec
        self._now = now
        self._journal: list[tuple[JournalRow, Sequence[Transfer]]] = []
        self._sends: list[TimerRow] = []
        self._notices: list[NoticeRow] = []
        self._directory_changes: list[DirectoryChange] = []

    def apply(self, snapshot: Snapshot, move: Move) -> Step[Any]:
        """Add a move. Its step's `sends` and `facts` are left to the caller."""
        step = snapshot.machine.apply(snapshot.state, move, snapshot.context(self._now, move))
        self._add(snapshot, snapshot.machine, move, step)
        return step

    def upgrade(self, snapshot: Snapshot, newer: Machine[Any]) -> None:
        """Add the move that brings a machine to the next version of its rules."""
        move = Move(UPGRADE, args={"from": snapshot.machine.version})
        self._add(
            snapshot, newer, move, Step(newer.upgrade(snapshot.state, snapshot.context(self._now, move)))
        )

    def send(self, sender: Ref, sends: Sequence[Due]) -> list[Due]:
        """Keep a machine's later sends as timers. Returns those that belong in this same transaction."""
        if not sends:
            return []
        source = self.after[sender]
        self._sends += [
            self._timer(source, f"send{n}", due) for n, due in enumerate(sends) if due.at is not None
        ]
        return [
            replace(due, to=due.to or sender, hall=due.hall or source.hall) for due in sends if due.at is None
        ]

    def _add(self, snapshot: Snapshot, machine: Machine[Any], move: Move, step: Step[Any]) -> None:
        secret = move.secret or snapshot.secret
        moved = Snapshot(snapshot.ref, snapshot.hall, machine, snapshot.rev + 1, step.state, secret)
        if moved.rev - self.before.setdefault(moved.ref, snapshot).rev > MOST_MOVES:
            raise EndlessMoves(f"{moved.ref} is sent {move.name} without end")
        self.after[moved.ref] = moved

        entry = Entry(moved.rev, self._now, move, tuple(step.events), tuple(step.transfers))
        self._journal.append((self._codec.row(moved, entry, step.mark), entry.transfers))
        for index, notice in enumerate(step.notices):
            then = self._timer(moved, f"then{index}", notice.then) if notice.then else None
            self._notices.append(
                NoticeRow(
                    notice.channel,
                    moved.ref,
                    self._now,
                    notice.event,
                    notice.surface,
                    then,
                    notice.fallback,
                    notice.beside,
                    notice.reach,
                    notice.about,
                )
            )
        self._directory_changes += step.directory_changes

    def change(
        self, receipts: Sequence[Receipt] = (), fires: str | None = None, unless_cut_off: bool = False
    ) -> Change:
        """Its `writes` are in the order of `after`."""
        writes = list(map(self._write, self.before.values(), self.after.values()))
        rows = (self._journal, self._sends, self._notices, receipts)
        return Change(writes, *rows, fires, self._directory_changes, unless_cut_off)

    def _write(self, before: Snapshot, after: Snapshot) -> StateWrite:
        timers = [
            self._timer(after, f"timer{index}", due, after.ref)
            for index, due in enumerate(after.machine.timers(after.state))
        ]
        watched_since = before.watched_since or self._now
        if watched_since > self._now + OUTAGE_SECONDS:  # The clock has gone back since.
            watched_since = self._now
        stored = self._codec.stored(after, watched_since if timers else None)
        return StateWrite(stored, before.stamp, timers, *_relisted(before, after), before.watched_since)

    def _timer(self, source: Snapshot, label: str, due: Due, owner: Ref | None = None) -> TimerRow:
        at = self._now if due.at is None else due.at
        name = f"{source.ref}#{source.rev}.{label}"
        return TimerRow(name, due.hall or source.hall, due.to or source.ref, at, self._codec.pack(due), owner)


def _relisted(before: Snapshot, after: Snapshot) -> tuple[list[Listing], list[Listing]]:
    """The listings that have come, and those that have gone."""
    if after.state is before.state and after.machine is before.machine:
        return [], []
    old, new = (
        before.machine.listings(before.state) if before.rev else (),
        after.machine.listings(after.state),
    )
    if old == new:
        return [], []
    had, has = set(old), set(new)
    return [row for row in new if row not in had], [row for row in old if row not in has]
