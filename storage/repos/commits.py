"""Group commit: lock, screen every change against what the earlier ones leave, write the survivors."""

from collections.abc import Collection, Sequence
from typing import Any, TypeAlias

from sqlalchemy import Column, Connection, bindparam, delete, select, update

from core.machines import ledger
from core.machines.refusals import Refusal
from core.store.port import AlreadyFired, Change, Conflict, MustWait, Repeated, StateWrite
from storage.repos.outbox import add_notices
from storage.repos.tallies import Recount
from storage.repos.timers import is_cut_off, last_outage, may_be_owed_time, outages_since, timer_values
from storage.sql.bulk import fields_of, insert_all
from storage.sql.kept import Kept
from storage.sql.rows import on_board
from storage.sql.tables import accounts, journal, listings, machines, postings, receipts, timers

# The balances that a change leaves, or why it is not written.
Verdict: TypeAlias = dict[str, int] | Exception


def _finding(key: Column[str], value: Column[Any], *, lock: bool = True) -> Kept:
    query = select(key, value).where(key.in_(bindparam("keys", expanding=True)))
    return Kept(query.order_by(key).with_for_update() if lock else query)


_STAMPS = _finding(machines.c.ref, machines.c.stamp)
_BALANCES = _finding(accounts.c.id, accounts.c.balance)
_TIMERS = _finding(timers.c.id, timers.c.at)
_ANSWERS = _finding(receipts.c.key, receipts.c.outcome, lock=False)
_UPDATE_MACHINE = Kept(update(machines).where(machines.c.ref == bindparam("key")))
_UPDATE_ACCOUNT = Kept(update(accounts).where(accounts.c.id == bindparam("key")))
_UNSET = Kept(delete(timers).where(timers.c.owner.in_(bindparam("owners", expanding=True))))
_SPEND = Kept(delete(timers).where(timers.c.id.in_(bindparam("fired", expanding=True))))
_UNLIST = Kept(
    delete(listings).where(
        on_board(bindparam("board")),
        *(listings.c[name] == bindparam(name) for name in ("ref", "tag", "player")),
    )
)


def commit_group(changes: Sequence[Change], connection: Connection) -> list[Verdict]:
    """Write together those of a group's changes that can be."""
    if not changes:
        return []
    screen = _Screen(changes, connection)
    verdicts = [screen.verdict(change) for change in changes]
    survivors = [change for change, verdict in zip(changes, verdicts, strict=True) if is_written(verdict)]
    writes = [write for change in survivors for write in change.writes]
    recount = Recount()
    recount.wallets(screen.opening_balances, screen.balances)
    recount.listings(writes, connection)
    _write_machines(writes, connection)
    _write_listings(writes, connection)
    _write_timers(survivors, writes, connection)
    _write_ledger(survivors, screen.opening_balances, connection)
    rows = [row for change in survivors for row, _ in change.journal]
    insert_all(journal, [fields_of(row) | {"ref": str(row.ref)} for row in rows], connection)
    insert_all(
        receipts, [fields_of(receipt) for change in survivors for receipt in change.receipts], connection
    )
    add_notices([notice for change in survivors for notice in change.notices], connection)
    # Last, because a whole hall shares these rows: they are held briefly, and no other lock is awaited.
    recount.write(connection)
    return verdicts


def is_written(verdict: Verdict) -> bool:
    return not isinstance(verdict, Exception)


class _Screen:
    def __init__(self, changes: Sequence[Change], connection: Connection) -> None:
        writes = [write for change in changes for write in change.writes]
        transfers = [each for change in changes for each in change.transfers]
        refs = {str(write.stored.ref) for write in writes}
        touched = {account for each in transfers for account in (each.source, each.target)}
        fired = {change.fires for change in changes if change.fires}
        keys = {receipt.key for change in changes for receipt in change.receipts}
        # Every worker locks in this order, and in id order within each table, so none waits in a circle.
        self._stamps = _lookup(_STAMPS, refs, connection)
        self.opening_balances = _lookup(_BALANCES, touched, connection)
        self._timers = _lookup(_TIMERS, fired, connection)
        self._answers = _lookup(_ANSWERS, keys, connection)
        watched: dict[str, int] = {}
        for write in writes:
            if known := write.outages_known_until:
                watched[str(write.stored.ref)] = min(known, watched.get(str(write.stored.ref), known))
        self._last_outage = last_outage(connection) if watched else 0
        self._outages = outages_since(watched, self._last_outage, connection)
        self._connection = connection
        self.balances = dict(self.opening_balances)
        self._moved: set[str] = set()

    def verdict(self, change: Change) -> Verdict:
        for receipt in change.receipts:
            if receipt.key in self._answers:
                return Repeated(self._answers[receipt.key])
        if change.fires and change.fires not in self._timers:
            return AlreadyFired()
        if not all(map(self._is_current, change.writes)):
            return Conflict()
        if change.unless_cut_off and self._is_cut_off(change):
            return Refusal("try_again", "cut_off")
        if change.fires and self._may_be_owed_time(change) and self._is_cut_off(change):
            return MustWait()
        try:
            balances = ledger.balances_after(self.balances, change.transfers)
        except (Refusal, ValueError) as error:
            return error
        self.balances |= balances
        self._answers |= {receipt.key: receipt.outcome for receipt in change.receipts}
        self._moved |= {str(write.stored.ref) for write in change.writes}
        self._timers.pop(change.fires or "", None)
        return balances

    def _is_cut_off(self, change: Change) -> bool:
        return is_cut_off(change.writes[0].stored, change.journal[0][0].at, self._connection)

    def _may_be_owed_time(self, change: Change) -> bool:
        return any(
            may_be_owed_time(first.outages_known_until, self._last_outage) for first in change.writes[:1]
        )

    def _is_current(self, write: StateWrite) -> bool:
        ref, known = str(write.stored.ref), write.outages_known_until
        if known is not None and any(ended > known for _, ended in self._outages.get(ref, ())):
            return False
        return ref not in self._moved and self._stamps.get(ref) == write.after


def _lookup(finding: Kept, keys: Collection[str], connection: Connection) -> dict[str, Any]:
    return dict(finding.rows({"keys": list(keys)}, connection)) if keys else {}


def _write_machines(writes: Sequence[StateWrite], connection: Connection) -> None:
    new, changed = [], []
    for write in writes:
        stored = write.stored
        values = {
            "version": stored.version,
            "rev": stored.rev,
            "stamp": stored.stamp,
            "blob": stored.blob,
            "watched_since": stored.watched_since,
        }
        if write.after:
            changed.append({"key": str(stored.ref), **values})
        else:
            fixed = {
                "ref": str(stored.ref),
                "hall": stored.hall,
                "rules": stored.rules,
            }
            new.append(fixed | values)
    insert_all(machines, sorted(new, key=lambda row: str(row["ref"])), connection)
    _UPDATE_MACHINE.run_each(changed, connection)


def _write_listings(writes: Sequence[StateWrite], connection: Connection) -> None:
    gone = [{"ref": str(write.stored.ref), **fields_of(row)} for write in writes for row in write.unlisted]
    _UNLIST.run_each(gone, connection)
    rows = [
        {"ref": str(write.stored.ref), "hall": write.stored.hall, **fields_of(row)}
        for write in writes
        for row in write.listed
    ]
    insert_all(listings, rows, connection)


def _write_timers(changes: Sequence[Change], writes: Sequence[StateWrite], connection: Connection) -> None:
    if owners := [str(write.stored.ref) for write in writes if write.outages_known_until is not None]:
        _UNSET.run({"owners": owners}, connection)
    if fired := [change.fires for change in changes if change.fires]:
        _SPEND.run({"fired": fired}, connection)
    rows = [row for write in writes for row in write.timers] + [
        row for change in changes for row in change.sends
    ]
    insert_all(timers, [timer_values(row) for row in rows], connection)


def _write_ledger(changes: Sequence[Change], opening: dict[str, int], connection: Connection) -> None:
    balances: dict[str, int] = {}
    rows = []
    for entry, transfers in (pair for change in changes for pair in change.journal):
        for each in transfers:
            shared = {"reason": each.reason, "ref": str(entry.ref), "rev": entry.rev, "at": entry.at}
            for account, other, sign in ((each.source, each.target, -1), (each.target, each.source, 1)):
                balances[account] = balances.get(account, opening.get(account, 0)) + sign * each.amount
                posting = {"account": account, "other": other, "amount": sign * each.amount}
                rows.append({**shared, **posting, "balance": balances[account]})
    new = [
        {"id": account, "hall": ledger.hall_of(account), "kind": ledger.kind_of(account), "balance": balance}
        for account, balance in sorted(balances.items())
        if account not in opening
    ]
    insert_all(accounts, new, connection)
    changed = [{"key": key, "balance": balance} for key, balance in balances.items() if key in opening]
    _UPDATE_ACCOUNT.run_each(changed, connection)
    insert_all(postings, rows, connection)
