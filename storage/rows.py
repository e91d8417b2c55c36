"""Finding rows by their keys."""

from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Table, and_, insert, select

from storage.tables import channels, chats

CHANNELS_CHAT = and_(chats.c.platform == channels.c.platform, chats.c.id == channels.c.chat)
# `hall_now` is the hall that the channel's chat is in now.
CHANNELS_WITH_CHATS = select(
    channels, chats.c.route, chats.c.key, chats.c.announces, chats.c.hall.label("hall_now")
).join(chats, CHANNELS_CHAT)


def matching(table: Table, key: dict[str, str]) -> ColumnElement[bool]:
    return and_(*(table.c[column] == value for column, value in key.items()))


def find_or_add(
    table: Table, key: dict[str, str], values: dict[str, Any], connection: Connection
) -> Row[Any]:
    found = connection.execute(select(table).where(matching(table, key))).first()
    return found or connection.execute(insert(table).values(**key, **values).returning(table)).one()
