"""One transaction in the making: the steps of one or more machines, gathered into a `Change`."""

from collections.abc import Sequence
from dataclasses import replace

from core.engine.journal import Codec, Entry, Snapshot
from core.machines.ledger import Transfer
from core.machines.machine import DirectoryChange, Due, Event, Move, Ref
from core.store.port import Change, JournalRow, NoticeRow, StateWrite, TimerRow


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

    def apply(self, snapshot: Snapshot, move: Move) -> tuple[Sequence[Event], list[Due]]:
        """Add a move. Returns its events, and the sends that belong in this same transaction."""
        step = snapshot.machine.apply(snapshot.state, move, snapshot.context(self._now, move))
        moved = replace(
            snapshot, rev=snapshot.rev + 1, state=step.state, secret=move.secret or snapshot.secret
        )
        self.before.setdefault(moved.ref, snapshot)
        self.after[moved.ref] = moved

        entry = Entry(moved.rev, self._now, move, tuple(step.events), tuple(step.transfers))
        self._journal.append((replace(self._codec.row(moved, entry), mark=step.mark), entry.transfers))
        self._sends += [
            self._timer(moved, f"send{index}", due)
            for index, due in enumerate(step.sends)
            if due.at is not None
        ]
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
                )
            )
        self._directory_changes += step.directory_changes
        return step.events, [
            replace(due, to=due.to or moved.ref, hall=due.hall or moved.hall)
            for due in step.sends
            if due.at is None
        ]

    def change(self) -> Change:
        writes = [self._write(self.before[ref], snapshot) for ref, snapshot in self.after.items()]
        return Change(
            writes, self._journal, self._sends, self._notices, directory_changes=self._directory_changes
        )

    def _write(self, before: Snapshot, after: Snapshot) -> StateWrite:
        machine = after.machine
        timers = [
            replace(self._timer(after, f"timer{index}", due), owner=after.ref)
            for index, due in enumerate(machine.timers(after.state))
        ]
        watched_since = (before.watched_since or self._now) if timers else None
        old = machine.listings(before.state) if before.rev else ()
        new = machine.listings(after.state)
        had, has = set(old), set(new)
        return StateWrite(
            stored=self._codec.stored(replace(after, watched_since=watched_since)),
            after=before.stamp,
            timers=timers,
            listed=[row for row in new if row not in had],
            unlisted=[row for row in old if row not in has],
            outages_known_until=before.watched_since,
        )

    def _timer(self, source: Snapshot, label: str, due: Due) -> TimerRow:
        at = self._now if due.at is None else due.at
        name = f"{source.ref}#{source.rev}.{label}"
        return TimerRow(name, due.hall or source.hall, due.to or source.ref, at, self._codec.pack(due))
