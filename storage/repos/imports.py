"""Imports under way, their offers, and what has been imported for each account."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, fields
from typing import Any

from sqlalchemy import Connection, and_, bindparam, delete, func, select, update

from core.machines.refusals import Refusal
from core.store import imports
from core.store.imports import Import, ImportedRow
from storage.sql.bulk import insert_all
from storage.sql.handlers import gathers, handles
from storage.sql.kept import Kept
from storage.sql.rows import change, change_or_add, find, remove, unindexed
from storage.sql.tables import identities, imported, importings, offers, presences, resettings, tombstones

_MARKS: Any = bindparam("marks", expanding=True)
_UNDER_WAY = select(importings).where(importings.c.expires.is_(None)).order_by(importings.c.id)
_ALL_UNDER_WAY = Kept(_UNDER_WAY)
_ROWS = select(*(imported.c[each.name] for each in fields(ImportedRow))).where(imported.c.mark.in_(_MARKS))
# By way of the imports, which are few, since offers have no index by mark alone.
_OFFERED = and_(offers.c.importing.in_(select(importings.c.id)), offers.c.mark.in_(_MARKS))
_OFFERS = select(offers.c.importing, offers.c.amount).where(_OFFERED)
_CHANGE_ROW = update(imported).where(imported.c.id == bindparam("key")).values(version=imported.c.version + 1)


@handles
def draft_import(write: imports.DraftImport, connection: Connection) -> None:
    draft, own = write.draft, importings.c
    earlier = update(importings).where(own.chat == draft.chat, own.id != draft.id, own.members > 0)
    connection.execute(earlier.where(own.expires.is_not(None)).values(expires=0))
    change_or_add(importings, {"id": draft.id}, asdict(draft), {}, connection)


@handles
def read_familiar(query: imports.FamiliarAccounts, connection: Connection) -> imports.Familiar:
    draft, marks = query.draft, {account: mark for mark, account in query.accounts.items()}
    is_here = and_(presences.c.hall == draft.hall, presences.c.player == identities.c.player)
    known = select(identities.c.id, presences.c.player).select_from(identities.outerjoin(presences, is_here))
    known = known.where(identities.c.platform == draft.platform, identities.c.id.in_(marks))
    players = {marks[account]: player for account, player in connection.execute(known)}
    graves = connection.execute(select(tombstones).where(tombstones.c.mark.in_(query.accounts)))
    return imports.Familiar(
        # Someone who was erased elsewhere and has come back since is like anyone else here.
        erased={row.mark for row in graves if row.hall == draft.hall or row.mark not in players},
        with_wallet={mark for mark, player in players.items() if player},
        imported={
            row.mark: row.amount
            for row in _chats_rows(draft, query.accounts, connection)
            if row.amount is not None
        },
    )


def _chats_rows(draft: Import, marks: Collection[str], connection: Connection) -> list[Any]:
    """The hall is checked here, or a planner might walk all its rows to find these."""
    found = connection.execute(select(imported).where(imported.c.mark.in_(marks)))
    return [row for row in found if (row.hall, row.chat) == (draft.hall, draft.chat)]


@handles
def add_offers(write: imports.AddOffers, connection: Connection) -> None:
    rows = [{"importing": write.id, "mark": mark, "amount": amount} for mark, amount in write.amounts.items()]
    insert_all(offers, rows, connection)


@handles
def read_import(query: imports.ImportById, connection: Connection) -> Import | None:
    row = find(importings, {"id": query.id}, connection)
    return Import(**row._asdict()) if row else None


@handles
def confirm_import(confirmed: imports.ConfirmImport, connection: Connection) -> None:
    refuse_if_importing(confirmed.hall, connection)
    if find(resettings, {"hall": confirmed.hall}, connection):
        raise Refusal("try_again", "resetting")
    own = importings.c
    current = update(importings).where(
        own.id == confirmed.id, own.hall == confirmed.hall, own.expires > confirmed.now, own.members > 0
    )
    if not connection.execute(current.values(expires=None, channel=confirmed.channel)).rowcount:
        raise Refusal("too_late", "preview")


def refuse_if_importing(hall: str, connection: Connection) -> None:
    if connection.execute(_UNDER_WAY.where(importings.c.hall == hall)).first():
        raise Refusal("try_again", "importing")


@gathers
def read_under_way(asked: Sequence[imports.ImportsUnderWay], connection: Connection) -> list[list[Import]]:
    return [[Import(**row._asdict()) for row in _ALL_UNDER_WAY.rows({}, connection)]] * len(asked)


@handles
def take_offers(write: imports.TakeOffers, connection: Connection) -> int:
    # The lock makes workers take turns, so that none finds nothing left while another's rows are unwritten.
    locked = connection.execute(_UNDER_WAY.where(importings.c.id == write.id).with_for_update()).first()
    if locked is None:
        return 0
    draft, own = Import(**locked._asdict()), offers.c.importing == write.id
    first = (
        select(offers.c.mark).where(own).order_by(offers.c.mark).limit(imports.MARKS_AT_ONCE).correlate(None)
    )
    taking = delete(offers).where(own, offers.c.mark.in_(first if write.marks is None else write.marks))
    taken = {row.mark: row.amount for row in connection.execute(taking.returning(offers))}
    held = {row.mark: row for row in _chats_rows(draft, taken, connection)}
    new = {"version": 0, "hall": draft.hall, "chat": draft.chat, "paid": 0}
    rows = [{"mark": mark, "amount": amount} for mark, amount in sorted(taken.items()) if mark not in held]
    insert_all(imported, [new | row for row in rows if row["amount"] is not None], connection)
    if changed := [
        {"key": row.id, "amount": taken[mark]} for mark, row in held.items() if row.amount != taken[mark]
    ]:
        connection.execute(_CHANGE_ROW, changed)
    if draft.is_undo:  # Of someone who never came, nothing need be kept.
        unpaid = imported.c.id.in_([row.id for row in held.values()]), imported.c.settled.is_(None)
        connection.execute(delete(imported).where(*unpaid))
    return len(taken)


@gathers
def read_imported(asked: Sequence[imports.ImportedFor], connection: Connection) -> list[imports.Imported]:
    return [_imported(query, connection) for query in asked]


def _imported(query: imports.ImportedFor, connection: Connection) -> imports.Imported:
    marks = {"marks": list(query.marks)}
    # Offers first, so that one which is being taken is seen on one side or the other.
    offered = [
        (draft, amount)
        for name, amount in connection.execute(_OFFERS, marks).all()
        if (draft := read_import(imports.ImportById(name), connection)) and query.hall in (None, draft.hall)
    ]
    rows = [ImportedRow(*row) for row in connection.execute(_ROWS, marks)]
    return imports.Imported([row for row in rows if query.hall in (None, row.hall)], offered)


@handles
def settle_rows(settled: imports.SettleRows, connection: Connection) -> None:
    versions = {row.id: row.version for row in settled.rows}
    stored = select(imported.c.id, imported.c.version).where(imported.c.id.in_(versions))
    if {row.id: row.version for row in connection.execute(stored.with_for_update())} != versions:
        raise Refusal("try_again")
    rows = [
        {"key": row.id, "replaced": row.replaced, "paid": row.paid, "settled": row.settled}
        for row in settled.rows
    ]
    connection.execute(_CHANGE_ROW, rows)


@handles
def read_accounts_after(query: imports.AccountsAfter, connection: Connection) -> dict[str, str]:
    account = (
        select(identities.c.id)
        # Put so that the index by player serves it, and not the one by platform.
        .where(identities.c.player == presences.c.player, unindexed(identities.c.platform == query.platform))
        .scalar_subquery()
    )
    page = select(presences.c.player, account).where(
        presences.c.hall == query.hall, presences.c.player > query.after, account.is_not(None)
    )
    return {
        row[0]: row[1] for row in connection.execute(page.order_by(presences.c.player).limit(query.limit))
    }


@handles
def note_paid_to(write: imports.NotePaidTo, connection: Connection) -> None:
    change(importings, {"id": write.id}, {"paid_to": write.player}, connection)


@handles
def end_import(ended: imports.EndImport, connection: Connection) -> None:
    if find(importings, {"id": ended.id}, connection) is None:
        raise Refusal("too_late", "preview")
    remove(importings, {"id": ended.id}, connection)


@handles
def forget_imported(write: imports.ForgetImported, connection: Connection) -> None:
    marks = {"marks": list(write.marks)}
    connection.execute(delete(offers).where(_OFFERED), marks)
    connection.execute(delete(imported).where(imported.c.mark.in_(_MARKS)), marks)


@handles
def count_unclaimed(query: imports.Unclaimed, connection: Connection) -> int:
    waiting = select(func.count()).where(imported.c.hall == query.hall, imported.c.settled.is_(None))
    return connection.execute(waiting).scalar_one()


def carry_imported(old: str, new: str, connection: Connection) -> None:
    """A hall's rows go with it into the hall that it joins."""
    refuse_if_importing(old, connection)
    own, there = imported.c, imported.alias("there")
    # A chat that was paired here before has left rows behind. Both stand, and a later import goes by the old.
    twin = select(there.c.id).where(there.c.mark == own.mark, there.c.hall == new, there.c.chat == own.chat)
    connection.execute(update(imported).where(own.hall == old, twin.exists()).values(chat=old))
    connection.execute(update(imported).where(own.hall == old).values(hall=new, version=own.version + 1))
