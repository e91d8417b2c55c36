"""Who is off a hall's leaderboards: those who are barred, and those who have left its chats."""

from sqlalchemy import Connection, and_, bindparam, delete, select, union, update

from core.store import order
from core.store.directory import Place
from storage.sql.handlers import handles
from storage.sql.rows import change, find, on_board
from storage.sql.tables import (
    LEFT,
    attendances,
    channels,
    chats,
    identities,
    listings,
    presences,
    web_sessions,
)

_BARS = listings.alias("bars")
# One column, `player`, for the parameter `hall`.
OFF_BOARDS = union(
    select(presences.c.player).where(presences.c.hall == bindparam("hall"), LEFT),
    select(_BARS.c.tag).where(
        _BARS.c.hall == bindparam("hall"), _BARS.c.player == "", on_board(order.BARRED_BOARD, _BARS)
    ),
).subquery("off_boards")
_PRESENT = (
    select(chats.c.platform, chats.c.id, chats.c.route, attendances.c.account)
    .select_from(identities)
    .join(
        attendances,
        and_(attendances.c.platform == identities.c.platform, attendances.c.account == identities.c.id),
    )
    .join(chats, and_(chats.c.key == attendances.c.chat, chats.c.moved_to.is_(None)))
    .where(~attendances.c.has_left)
)


@handles
def read_off_boards(query: order.OffBoards, connection: Connection) -> set[str]:
    found = select(OFF_BOARDS).where(OFF_BOARDS.c.player.in_(query.players))
    return set(connection.scalars(found, {"hall": query.hall}))


@handles
def read_unheard(query: order.Unheard, connection: Connection) -> list[order.Attendee]:
    found = _PRESENT.where(
        chats.c.hall == query.hall,
        identities.c.player.in_(query.players),
        attendances.c.active_at < query.since,
        attendances.c.checked_at < query.since,
    )
    return [
        order.Attendee(Place(row.platform, row.id, route=row.route), row.account)
        for row in connection.execute(found)
    ]


@handles
def note_attendance(write: order.NoteAttendance, connection: Connection) -> None:
    for each, is_there in write.is_there.items():
        platform = each.place.platform
        chat = find(chats, {"platform": platform, "id": each.place.chat}, connection)
        identity = find(identities, {"platform": platform, "id": each.account}, connection)
        if chat is None or identity is None:
            continue
        key = {"platform": platform, "account": each.account, "chat": chat.key}
        if change(attendances, key, {"has_left": not is_there, "checked_at": write.now}, connection):
            somewhere = _PRESENT.where(chats.c.hall == chat.hall, identities.c.player == identity.player)
            theirs = update(presences).where(
                presences.c.hall == chat.hall, presences.c.player == identity.player
            )
            connection.execute(theirs.values(has_left=~somewhere.exists()))
        if not is_there:
            its_channels = select(channels.c.id).where(
                channels.c.platform == platform, channels.c.chat == chat.id
            )
            begun_there = and_(
                web_sessions.c.player == identity.player, web_sessions.c.channel.in_(its_channels)
            )
            connection.execute(delete(web_sessions).where(begun_there))
