"""Reads the ledger as deals between wallets, and keeps track of those that were reversed."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Row, and_, bindparam, func, insert, or_, select, union_all

from core.halls.state import hall_ref
from core.machines import ledger
from core.machines.machine import Ref
from core.machines.refusals import Refusal
from core.store import dealings
from core.store.dealings import NEW_WALLET_SECONDS, SINGLE_DEALS, Deal, DealKind
from core.store.port import JournalRow
from storage.repos.ledger import first_posting_since
from storage.repos.machines import journal_row
from storage.sql.handlers import handles
from storage.sql.kept import Kept
from storage.sql.tables import accounts, journal, postings, presences, reversals

HOLDERS: Sequence[DealKind] = ("match", "tournament")
IDS_AT_ONCE = 500
_FIRST = postings.alias("first")
_OPENED = (
    select(_FIRST.c.at).where(_FIRST.c.account == accounts.c.id).order_by(_FIRST.c.id).limit(1)
).scalar_subquery()
_AMONG: Any = bindparam("among", expanding=True)
_SUMS = Kept(
    select(postings.c.ref, postings.c.other, func.sum(postings.c.amount))
    .add_columns(func.min(postings.c.at), func.max(postings.c.at))
    .where(postings.c.account.in_(_AMONG))
    .group_by(postings.c.ref, postings.c.other)
)
_REVERSED = Kept(select(reversals).where(reversals.c.deal.in_(_AMONG)))
_ACCOUNTS = Kept(
    select(accounts.c.id, accounts.c.heir, _OPENED.label("opened")).where(accounts.c.id.in_(_AMONG))
)
_LINKED = Kept(select(presences.c.hall, presences.c.player).where(presences.c.heir == bindparam("player")))
_LATELY = and_(postings.c.account.in_(_AMONG), postings.c.id >= bindparam("first"))
_LATEST = Kept(
    select(postings)
    .where(_LATELY, or_(postings.c.reason.in_(SINGLE_DEALS), postings.c.other.startswith("escrow:")))
    .order_by(postings.c.id.desc())
    .limit(bindparam("limit"))
)
_HELD = Kept(select(func.sum(accounts.c.balance)).where(accounts.c.id.in_(_AMONG)))
_GAINED = Kept(select(func.sum(postings.c.amount)).where(_LATELY))
_PAID_BY_HALL = Kept(
    _GAINED.statement.where(
        postings.c.other.in_(bindparam("payers", expanding=True)),
        postings.c.amount > 0,
        postings.c.reason.not_in(["grant", "reversal"]),
    )
)


@handles
def read_deal(query: dealings.DealById, connection: Connection) -> Deal | None:
    if re.fullmatch("[0-9]{1,18}", query.id):
        line = connection.execute(select(postings).where(postings.c.id == int(query.id))).first()
        is_deal = line and line.reason in SINGLE_DEALS and ledger.hall_of(line.account) == query.hall
        found = _deals([line] if line and is_deal else [], [], connection)
    else:
        found = _deals([], [ledger.escrow(query.hall, Ref(kind, query.id)) for kind in HOLDERS], connection)
    return found[0] if found else None


@handles
def read_dealings(query: dealings.DealingsOf, connection: Connection) -> dealings.Dealings:
    players = [query.player, *read_former_ids(dealings.FormerIds(query.hall, query.player), connection)]
    wallets = [ledger.wallet(query.hall, each) for each in players]
    asked = {
        "among": wallets,
        "first": first_posting_since(query.since, connection),
        "limit": query.limit,
        "payers": [ledger.mint(query.hall), ledger.house(query.hall)],
    }
    lines = _LATEST.rows(asked, connection)
    escrows = {line.other for line in lines if line.reason not in SINGLE_DEALS}
    deals = _deals([line for line in lines if line.reason in SINGLE_DEALS], escrows, connection)
    held, gained, paid = (
        int(each.first(asked, connection)[0] or 0) for each in (_HELD, _GAINED, _PAID_BY_HALL)
    )
    return dealings.Dealings(
        wallets[0], [each for each in deals if not each.is_running], held - gained + paid
    )


@handles
def read_paid_by_new(query: dealings.PaidByNewWallets, connection: Connection) -> list[str]:
    first, own, payout = first_posting_since(query.since, connection), postings.c, postings.alias("payout")
    new = (
        select(accounts.c.id, _OPENED.label("opened"))
        .where(accounts.c.hall == query.hall, accounts.c.kind == "wallet")
        .where(query.since - NEW_WALLET_SECONDS <= _OPENED)
        .cte("new_wallets")
        .prefix_with("MATERIALIZED")
    )
    paid = (
        select(own.account.label("payer"), own.other, (-func.sum(own.amount)).label("amount"))
        .join_from(new, postings, own.account == new.c.id)
        .where(own.id >= first, own.amount < 0, own.at < new.c.opened + NEW_WALLET_SECONDS)
        .group_by(own.account, own.other)
        .cte("paid")
        .prefix_with("MATERIALIZED")
    )
    through_pots = (
        select(paid.c.payer, payout.c.other, paid.c.amount)
        .join_from(paid, payout, payout.c.account == paid.c.other)
        .where(paid.c.other.startswith("escrow:"), payout.c.amount < 0, payout.c.other != paid.c.payer)
    )
    reached = union_all(select(paid), through_pots).subquery()
    wallet = func.coalesce(accounts.c.heir, accounts.c.id)
    most = (
        select(wallet)
        .join_from(reached, accounts, accounts.c.id == reached.c.other)
        .where(wallet.startswith(ledger.wallet(query.hall, "")))
        .group_by(wallet)
        .having(func.count(reached.c.payer.distinct()) >= query.least)
        .order_by(func.sum(reached.c.amount).desc(), wallet)
    )
    return [ledger.owner_of(each) for each in connection.scalars(most.limit(query.limit))]


@handles
def note_reversal(noted: dealings.NoteReversal, connection: Connection) -> None:
    same = {"deal": noted.key, "number": noted.number}
    if connection.execute(select(reversals).filter_by(**same)).first():
        raise Refusal("try_again", "changed")
    rows = [same | {"account": account, "amount": amount} for account, amount in noted.changes.items()]
    connection.execute(insert(reversals), rows)


@handles
def read_hall_moves(query: dealings.HallMoves, connection: Connection) -> list[JournalRow]:
    found = select(journal).where(journal.c.ref == str(hall_ref(query.hall)), journal.c.move.in_(query.names))
    return list(map(journal_row, connection.execute(found.order_by(journal.c.rev.desc()).limit(query.limit))))


@handles
def read_former_ids(query: dealings.FormerIds, connection: Connection) -> list[str]:
    linked = _LINKED.rows({"player": query.player}, connection)
    return sorted(row.player for row in linked if row.hall == query.hall)


def _deals(lines: Sequence[Row[Any]], escrows: Collection[str], connection: Connection) -> list[Deal]:
    """The deals of these gifts' and grants' ledger lines, and of these escrows, newest first."""
    names: dict[str, tuple[str, DealKind, int]] = {}  # By key: its id, kind and time.
    sides: list[tuple[str, str, int, int]] = []  # A deal's key, an account, its gain, and when it first paid.
    for line in lines:
        key = f"{line.ref}#{line.rev}"
        names[key] = (str(line.id), line.reason, line.at)
        sides += [(key, line.account, line.amount, line.at), (key, line.other, -line.amount, line.at)]
    for key, other, paid, first, last in _among(_SUMS, escrows, connection):
        ref = Ref.parse(key)
        names[key] = (
            ref.id,
            "match" if ref.kind == "match" else "tournament",
            max(last, names.get(key, (0, 0, 0))[2]),
        )
        sides.append((key, other, -int(paid), first))
    undone = list(_among(_REVERSED, names, connection))
    known = _accounts({*(side[1] for side in sides), *(row.account for row in undone)}, connection)

    nets: defaultdict[str, Counter[str]] = defaultdict(Counter)
    new: defaultdict[str, set[str]] = defaultdict(set)
    reversed_times: Counter[str] = Counter()
    for key, account, gain, at in sides:
        nets[key][_today(account, known)] += gain
        if (
            gain < 0
            and ledger.kind_of(account) == "wallet"
            and at < known[account].opened + NEW_WALLET_SECONDS
        ):
            new[key].add(_today(account, known))
    for row in undone:
        nets[row.deal][_today(row.account, known)] += row.amount
        reversed_times[row.deal] = max(reversed_times[row.deal], row.number + 1)
    deals = [
        Deal(
            key,
            *named,
            nets={account: net for account, net in sorted(nets[key].items()) if net},
            new=frozenset(new[key]),
            reversals=reversed_times[key],
            is_running=nets[key].total() != 0,
        )
        for key, named in names.items()
    ]
    return sorted(deals, key=lambda deal: (-deal.at, deal.key))


def _accounts(wanted: Collection[str], connection: Connection) -> dict[str, Row[Any]]:
    """These accounts and their heirs, each with the time of its first posting."""
    known: dict[str, Row[Any]] = {}
    while found := {row.id: row for row in _among(_ACCOUNTS, wanted, connection)}:
        known |= found
        wanted = {row.heir for row in found.values() if row.heir} - known.keys()
    return known


def _today(account: str, known: dict[str, Row[Any]]) -> str:
    """The wallet that this one has been linked into, or else itself."""
    prefix = ledger.wallet(ledger.hall_of(account), "")
    while account in known and (heir := known[account].heir) and heir.startswith(prefix):
        account = heir
    return account


def _among(query: Kept, values: Collection[str], connection: Connection) -> Iterator[Any]:
    ordered = sorted(values)
    for start in range(0, len(ordered), IDS_AT_ONCE):
        yield from query.rows({"among": ordered[start : start + IDS_AT_ONCE]}, connection)
