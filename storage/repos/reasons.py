"""The reasons that managers give for their acts."""

from typing import Any

from sqlalchemy import Connection, Row, insert, or_, select

from core.store import order
from storage.sql.handlers import handles
from storage.sql.rows import change
from storage.sql.tables import reasons


def _given(row: Row[Any]) -> order.GivenReason:
    return order.GivenReason(row.hall, row.author, row.about, row.text, row.expires is not None)


@handles
def draft_reason(write: order.DraftReason, connection: Connection) -> None:
    connection.execute(insert(reasons), vars(write))


@handles
def keep_reason(kept: order.KeepReason, connection: Connection) -> None:
    change(reasons, {"id": kept.id}, {"about": kept.about, "expires": None}, connection)


@handles
def read_reasons(query: order.Reasons, connection: Connection) -> dict[str, order.GivenReason]:
    return {
        row.id: _given(row) for row in connection.execute(select(reasons).where(reasons.c.id.in_(query.ids)))
    }


@handles
def read_reasons_of(query: order.ReasonsOf, connection: Connection) -> list[order.GivenReason]:
    theirs = or_(reasons.c.author == query.player, reasons.c.about == query.player)
    found = select(reasons).where(reasons.c.hall == query.hall, theirs).order_by(reasons.c.id)
    return list(map(_given, connection.execute(found)))
