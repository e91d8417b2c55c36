"""Machines, their journals and listings, and the store's notes and receipts."""

from typing import Any

from sqlalchemy import Connection, Row, bindparam, case, delete, insert, select

from core import chores, queries
from core.machine import Ref
from core.ports import JournalRow, Stored
from storage.handlers import handles
from storage.tables import PUBLIC, journal, listings, machines, notes, receipts
from storage.timers import outages_since

OPEN_BOARDS = ("open", "live", "cups")
_LOAD = select(machines).where(machines.c.ref == bindparam("ref"))


def stored(row: Row[Any], outages: tuple[tuple[int, int], ...] = ()) -> Stored:
    return Stored(
        Ref.parse(row.ref), row.hall, row.rules, row.version, row.rev, row.blob, row.watched_since, outages
    )


def journal_row(row: Row[Any]) -> JournalRow:
    return JournalRow(Ref.parse(row.ref), row.rev, row.at, row.move, row.actor, row.blob, row.mark)


def load(ref: Ref, connection: Connection) -> Stored | None:
    row = connection.execute(_LOAD, {"ref": str(ref)}).first()
    if row is None:
        return None
    return stored(
        row, () if row.watched_since is None else outages_since(row.hall, row.watched_since, connection)
    )


@handles
def read_journal(query: queries.Journal, connection: Connection) -> list[JournalRow]:
    rows = select(journal).where(journal.c.ref == str(query.ref), journal.c.rev <= query.up_to)
    return [journal_row(row) for row in connection.execute(rows.order_by(journal.c.rev))]


@handles
def read_latest(query: queries.Latest, connection: Connection) -> list[JournalRow]:
    rows = select(journal).where(journal.c.ref == str(query.ref)).order_by(journal.c.rev.desc())
    return [journal_row(row) for row in connection.execute(rows.offset(query.offset).limit(query.limit))]


@handles
def read_marked(query: queries.Marked, connection: Connection) -> list[JournalRow]:
    rows = select(journal).where(journal.c.ref == str(query.ref), journal.c.mark >= query.since)
    return [journal_row(row) for row in connection.execute(rows.order_by(journal.c.mark).limit(query.limit))]


@handles
def read_moves_by(query: queries.MovesBy, connection: Connection) -> list[JournalRow]:
    rows = select(journal).where(journal.c.actor == query.player).order_by(journal.c.at.desc())
    return [journal_row(row) for row in connection.execute(rows.limit(query.limit))]


@handles
def read_listed(query: queries.Listed, connection: Connection) -> list[Ref]:
    row = listings.c
    found = select(row.ref).where(
        row.hall == query.hall, row.player == query.player, row.board.in_(query.boards)
    )
    if query.tag is not None:
        found = found.where(row.tag == query.tag)
    if query.channel is not None:
        found = found.where(row.channel == query.channel)
    if query.player:
        found = found.order_by(row.urgent.desc())
    if len(query.boards) > 1:
        found = found.order_by(
            case({board: index for index, board in enumerate(query.boards)}, value=row.board)
        )
    page = found.order_by(row.rank.desc(), row.id.desc()).offset(query.offset).limit(query.limit)
    return [Ref.parse(ref) for ref in connection.scalars(page)]


@handles
def read_running(query: queries.Running, connection: Connection) -> list[tuple[str, Ref]]:
    found = select(listings.c.hall, listings.c.ref).where(listings.c.board.in_(OPEN_BOARDS)).distinct()
    return [(row.hall, Ref.parse(row.ref)) for row in connection.execute(found.order_by(listings.c.ref))]


@handles
def read_public_halls(query: queries.PublicHalls, connection: Connection) -> list[str]:
    found = select(listings.c.hall).where(PUBLIC).order_by(listings.c.id)
    return list(connection.scalars(found.offset(query.offset).limit(query.limit)))


@handles
def read_notes(query: queries.Notes, connection: Connection) -> dict[str, bytes]:
    found = select(notes).where(notes.c.key.startswith(query.prefix, autoescape=True))
    return {row.key: row.value for row in connection.execute(found)}


@handles
def put_notes(chore: chores.PutNotes, connection: Connection) -> None:
    connection.execute(delete(notes).where(notes.c.key.in_(chore.notes)))
    if rows := [{"key": key, "value": value} for key, value in chore.notes.items() if value is not None]:
        connection.execute(insert(notes), rows)


@handles
def prune_receipts(chore: chores.PruneReceipts, connection: Connection) -> int:
    expired = select(receipts.c.key).where(receipts.c.expires < chore.now).limit(chore.limit)
    return connection.execute(delete(receipts).where(receipts.c.key.in_(expired))).rowcount
