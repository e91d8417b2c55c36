"""Reading the ledger, for players and for the audit."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, bindparam, func, select

from core.machines import ledger
from core.store import reads
from storage.repos.machines import journal_row, stored
from storage.repos.tallies import miscounts
from storage.sql.handlers import gathers, handles
from storage.sql.kept import Kept
from storage.sql.tables import accounts, journal, machines, postings, timers

_BALANCES = Kept(
    select(accounts.c.id, accounts.c.balance).where(accounts.c.id.in_(bindparam("ids", expanding=True)))
)
_LAST_POSTING = Kept(select(func.max(postings.c.id)))
_FOLLOWING = Kept(
    select(postings.c.at).where(postings.c.id >= bindparam("id")).order_by(postings.c.id).limit(1)
)


def _posting(row: Row[Any]) -> reads.Posting:
    return reads.Posting(row.account, row.other, row.amount, row.balance, row.reason, row.rev, row.at, row.id)


def first_posting_since(moment: int, connection: Connection) -> int:
    """The id from which postings were made at or after a moment. Ids follow time, which has no index."""
    ids = range((_LAST_POSTING.first({}, connection)[0] or -1) + 1)
    return bisect_left(ids, moment, key=lambda each: _FOLLOWING.first({"id": each}, connection).at)


@gathers
def read_balances(asked: Sequence[reads.Balance], connection: Connection) -> list[int]:
    held = dict(_BALANCES.rows({"ids": [query.account for query in asked]}, connection))
    return [held.get(query.account, 0) for query in asked]


@handles
def read_statement(query: reads.Statement, connection: Connection) -> list[reads.Posting]:
    # An account is locked while its postings are numbered, so their ids are in order on PostgreSQL too.
    rows = select(postings).where(postings.c.account == query.account).order_by(postings.c.id.desc())
    return [_posting(row) for row in connection.execute(rows.offset(query.offset).limit(query.limit))]


@handles
def read_paid_into(query: reads.PaidInto, connection: Connection) -> dict[str, int]:
    sums = select(postings.c.other, func.sum(postings.c.amount)).where(postings.c.account == query.account)
    found = connection.execute(sums.group_by(postings.c.other).order_by(postings.c.other))
    return {other: int(total) for other, total in found}


@handles
def read_book_faults(query: reads.BookFaults, connection: Connection) -> list[str]:
    total = func.sum(postings.c.amount)
    moves = select(postings.c.ref, postings.c.rev, total).group_by(postings.c.ref, postings.c.rev)
    halls = select(accounts.c.hall, func.sum(accounts.c.balance)).group_by(accounts.c.hall)
    sums = select(postings.c.account, total.label("total")).group_by(postings.c.account).subquery()
    posted = func.coalesce(sums.c.total, 0)
    balances = select(accounts.c.id, accounts.c.balance, posted).outerjoin(
        sums, sums.c.account == accounts.c.id
    )
    checks: dict[str, Any] = {
        "{}: the postings of revision {} add up to {}, not 0": moves.having(total != 0),
        "hall {}: the balances add up to {}, not 0": halls.having(func.sum(accounts.c.balance) != 0),
        "{}: the balance is {}, but its postings add up to {}": balances.where(accounts.c.balance != posted),
        "{}: the balance is {}": select(accounts.c.id, accounts.c.balance).where(
            accounts.c.balance < 0, accounts.c.kind != "mint"
        ),
        "{}: it has postings, but no stored state": select(postings.c.ref)
        .where(~select(machines.c.ref).where(machines.c.ref == postings.c.ref).exists())
        .distinct(),
        "hall {}: the {} tally at level {}, bucket {} is {}, but should be {}": miscounts(),
    }
    return [words.format(*row) for words, check in checks.items() for row in connection.execute(check)]


@handles
def count_machines(query: reads.MachineCount, connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(machines)).scalar_one()


@handles
def read_histories(query: reads.Histories, connection: Connection) -> list[reads.History]:
    page = select(machines).order_by(machines.c.ref).limit(query.limit)
    if query.after:
        page = page.where(machines.c.ref > str(query.after))
    found = {row.ref: stored(row) for row in connection.execute(page)}
    escrows = {ref: ledger.escrow(each.hall, ref) for ref, each in found.items()}

    entries, posted, timed = defaultdict(list), defaultdict(list), defaultdict(list)
    for row in connection.execute(select(journal).where(journal.c.ref.in_(found)).order_by(journal.c.rev)):
        entries[row.ref].append(journal_row(row))
    for row in connection.execute(select(postings).where(postings.c.ref.in_(found))):
        posted[row.ref].append(_posting(row))
    for row in connection.execute(select(timers.c.owner, timers.c.at).where(timers.c.owner.in_(found))):
        timed[row.owner].append(row.at)
    held = {
        row.id: row.balance
        for row in connection.execute(select(accounts).where(accounts.c.id.in_(escrows.values())))
    }
    return [
        reads.History(each, entries[ref], posted[ref], timed[ref], held.get(escrows[ref], 0))
        for ref, each in found.items()
    ]
