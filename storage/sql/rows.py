"""Finding and changing rows by their keys."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    FromClause,
    String,
    Table,
    and_,
    bindparam,
    cast,
    delete,
    false,
    func,
    insert,
    select,
    update,
)

from storage.sql.kept import Kept
from storage.sql.tables import channels, chats, listings

CHANNELS_CHAT = and_(chats.c.platform == channels.c.platform, chats.c.id == channels.c.chat)
# `hall_now` is the hall that the channel's chat is in now.
CHANNELS_WITH_CHATS = select(
    channels, chats.c.route, chats.c.key, chats.c.announces, chats.c.hall.label("hall_now")
).join(chats, CHANNELS_CHAT)


def matching(table: Table, key: dict[str, str]) -> ColumnElement[bool]:
    return and_(*(table.c[column] == value for column, value in key.items()))


def unindexed(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """Conditions that only sift the rows found by others, as no index can serve them.

    PostgreSQL also takes them to pass half the rows, and so is not tempted to start from their table.
    """
    return func.coalesce(and_(*conditions), false())


def on_board(board: str | ColumnElement[str], table: FromClause = listings) -> ColumnElement[bool]:
    """Whether a listing is on this board.

    Given a bare value, SQLite would compile the statement at every run, to see if `PUBLIC`'s index serves it.
    """
    return table.c.board == cast(board, String)


def find(table: Table, key: Mapping[str, str], connection: Connection) -> Any:
    """The row, or None."""
    return _keyed(select, table, *key).first(_bound(key), connection)


def find_or_add(table: Table, key: dict[str, str], values: dict[str, Any], connection: Connection) -> Any:
    return find(table, key, connection) or _adding(table).first(key | values, connection)


def change(table: Table, key: Mapping[str, str], values: dict[str, Any], connection: Connection) -> int:
    """Returns how many rows had that key."""
    return _keyed(update, table, *key).run(_bound(key) | values, connection)


def change_or_add(
    table: Table, key: dict[str, str], values: dict[str, Any], if_new: dict[str, Any], connection: Connection
) -> None:
    if not change(table, key, values, connection):
        _adding(table).run(key | if_new | values, connection)


def remove(table: Table, key: Mapping[str, str], connection: Connection) -> None:
    _keyed(delete, table, *key).run(_bound(key), connection)


@cache
def _keyed(verb: Any, table: Table, *columns: str) -> Kept:
    return Kept(verb(table).where(*(table.c[column] == bindparam(f"with_{column}") for column in columns)))


def _bound(key: Mapping[str, str]) -> dict[str, Any]:
    return {f"with_{column}": value for column, value in key.items()}


@cache
def _adding(table: Table) -> Kept:
    return Kept(insert(table).returning(*table.c))
