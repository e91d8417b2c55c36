"""Machines, their journals and listings, and the store's notes."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from sqlalchemy import Connection, Row, bindparam, case, delete, insert, or_, select, tuple_

from core.frozen import replace
from core.machines.machine import Ref
from core.store import reads, writes
from core.store.port import JournalRow, Stored
from core.store.web_sessions import Revisions
from storage.repos.timers import LAST_OUTAGE, outages_since
from storage.sql.handlers import gathers, handles
from storage.sql.kept import MOST_VALUES, Kept
from storage.sql.rows import on_board
from storage.sql.tables import PUBLIC, journal, listings, machines, notes, postings, receipts

_LOAD = Kept(
    select(machines, LAST_OUTAGE.label("last_outage")).where(
        machines.c.ref.in_(bindparam("refs", expanding=True))
    )
)
_REVISIONS = Kept(
    select(machines.c.ref, machines.c.rev).where(machines.c.ref.in_(bindparam("refs", expanding=True)))
)
_NEXT_MARKED = Kept(
    select(journal)
    .where(journal.c.ref == bindparam("ref"), journal.c.rev > bindparam("rev"), journal.c.mark.is_not(None))
    .order_by(journal.c.rev)
    .limit(1)
)
_MARKED = Kept(
    select(journal)
    .where(journal.c.ref == bindparam("ref"), journal.c.mark >= bindparam("since"))
    .order_by(journal.c.mark)
    .limit(bindparam("limit"))
)


def stored(row: Row[Any]) -> Stored:
    return Stored(Ref.parse(row.ref), row.hall, row.rules, row.version, row.rev, row.blob, row.watched_since)


def journal_row(row: Row[Any]) -> JournalRow:
    return JournalRow(Ref.parse(row.ref), row.rev, row.at, row.move, row.actor, row.blob, row.mark)


@gathers
def load(refs: Sequence[Ref], connection: Connection) -> list[Stored | None]:
    names = list(map(str, refs))
    rows = _LOAD.rows({"refs": list(set(names))}, connection)
    found = {row.ref: stored(row) for row in rows}
    watched = {row.ref: row.watched_since for row in rows if row.watched_since is not None}
    last_outage = (rows and rows[0].last_outage) or 0
    for name, outages in outages_since(watched, last_outage, connection).items():
        found[name] = replace(found[name], outages=tuple(outages))
    return list(map(found.get, names))


@handles
def read_revisions(query: Revisions, connection: Connection) -> dict[Ref, int]:
    refs = {str(ref): ref for ref in query.refs}
    names = list(refs)
    return {
        refs[name]: rev
        for first in range(0, len(names), MOST_VALUES)
        for name, rev in _REVISIONS.rows({"refs": names[first : first + MOST_VALUES]}, connection)
    }


@handles
def read_journal(query: reads.Journal, connection: Connection) -> list[JournalRow]:
    rows = select(journal).where(journal.c.ref == str(query.ref), journal.c.rev <= query.up_to)
    return [journal_row(row) for row in connection.execute(rows.order_by(journal.c.rev))]


@handles
def read_latest(query: reads.Latest, connection: Connection) -> list[JournalRow]:
    rows = select(journal).where(journal.c.ref == str(query.ref)).order_by(journal.c.rev.desc())
    return [journal_row(row) for row in connection.execute(rows.offset(query.offset).limit(query.limit))]


@handles
def read_actors(query: reads.Actors, connection: Connection) -> set[str]:
    actors = select(journal.c.actor).where(journal.c.ref == str(query.ref)).distinct()
    return set(filter(None, connection.scalars(actors)))


@handles
def read_answered(query: reads.Answered, connection: Connection) -> set[str]:
    return set(connection.scalars(select(receipts.c.key).where(receipts.c.key.in_(query.keys))))


@gathers
def read_marked(asked: Sequence[reads.Marked], connection: Connection) -> list[list[JournalRow]]:
    found = (_MARKED.rows(vars(query) | {"ref": str(query.ref)}, connection) for query in asked)
    return [list(map(journal_row, rows)) for rows in found]


@handles
def read_moves_by(query: reads.MovesBy, connection: Connection) -> list[JournalRow]:
    order = (journal.c.at, journal.c.ref, journal.c.rev)
    rows = select(journal).where(journal.c.actor == query.player).order_by(*(each.desc() for each in order))
    if last := query.after:
        rows = rows.where(journal.c.at <= last.at, tuple_(*order) < (last.at, str(last.ref), last.rev))
    return [journal_row(row) for row in connection.execute(rows.limit(query.limit))]


@gathers
def read_listed(asked: Sequence[reads.Listed], connection: Connection) -> list[list[Ref]]:
    found = []
    for query in asked:
        statement = _listed(
            tuple(query.boards),
            query.tag is not None,
            query.channel is not None,
            bool(query.player),
            query.by_people,
        )
        found.append([Ref.parse(ref) for ref in statement.column(vars(query), connection)])
    return found


@cache
def _listed(
    boards: tuple[str, ...], by_tag: bool, by_channel: bool, by_player: bool, by_people: bool
) -> Kept:
    row = listings.c
    keys = ["hall", "player", *["tag"] * by_tag, *["channel"] * by_channel]
    found = select(row.ref).where(*(row[key] == bindparam(key) for key in keys), or_(*map(on_board, boards)))
    if by_people:
        opener = select(journal.c.actor).where(journal.c.ref == row.ref, journal.c.rev == 1)
        found = found.where(opener.scalar_subquery().is_not(None))
    if by_player:
        found = found.order_by(row.urgent.desc())
    if len(boards) > 1:
        found = found.order_by(case({board: index for index, board in enumerate(boards)}, value=row.board))
    return Kept(
        found.order_by(row.rank.desc(), row.id.desc()).offset(bindparam("offset")).limit(bindparam("limit"))
    )


@handles
def read_rounds_staked(query: reads.RoundsStaked, connection: Connection) -> list[JournalRow | None]:
    paid, row = postings.c, listings.c
    game = select(row.tag).where(row.ref == paid.ref, row.player == "").limit(1).scalar_subquery()
    stakes = select(paid.ref, paid.rev).where(
        paid.account == query.wallet, paid.reason == "stake", paid.rev > 1, game.in_(query.games)
    )
    found = connection.execute(stakes.order_by(paid.id.desc()).offset(query.offset).limit(query.limit)).all()
    endings = (_NEXT_MARKED.first({"ref": ref, "rev": rev}, connection) for ref, rev in found)
    return [journal_row(each) if each else None for each in endings]


@handles
def read_running(query: reads.Running, connection: Connection) -> list[tuple[str, Ref]]:
    found = select(listings.c.hall, listings.c.ref).where(listings.c.board.in_(reads.OPEN_BOARDS)).distinct()
    return [(row.hall, Ref.parse(row.ref)) for row in connection.execute(found.order_by(listings.c.ref))]


@handles
def read_public_halls(query: reads.PublicHalls, connection: Connection) -> list[str]:
    found = select(listings.c.hall).where(PUBLIC).order_by(listings.c.id)
    return list(connection.scalars(found.offset(query.offset).limit(query.limit)))


@handles
def read_notes(query: reads.Notes, connection: Connection) -> dict[str, bytes]:
    found = select(notes).where(notes.c.key.startswith(query.prefix, autoescape=True))
    return {row.key: row.value for row in connection.execute(found)}


@handles
def put_notes(write: writes.PutNotes, connection: Connection) -> None:
    connection.execute(delete(notes).where(notes.c.key.in_(write.notes)))
    if rows := [{"key": key, "value": value} for key, value in write.notes.items() if value is not None]:
        connection.execute(insert(notes), rows)
