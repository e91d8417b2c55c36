"""Looks up a paired hall's other chats, for `core.halls.mirrors` to decide which get a notice."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, and_, bindparam, or_, select

from core.halls.mirrors import mirror_id, with_mirrors
from core.store.directory import PRIVATE_ROOM
from core.store.port import NoticeRow
from storage.sql.kept import Kept
from storage.sql.tables import channels, chats

_OTHER_CHATS = Kept(
    select(channels.c.id, chats.c.announces)
    .join(
        chats,
        and_(chats.c.hall == channels.c.hall, chats.c.announces.is_not(None), chats.c.moved_to.is_(None)),
    )
    .where(channels.c.id.in_(bindparam("channels", expanding=True)), channels.c.room != PRIVATE_ROOM)
    .where(or_(chats.c.platform != channels.c.platform, chats.c.id != channels.c.chat))
    .order_by(chats.c.announces)
)


def mirrored(notices: Sequence[NoticeRow], connection: Connection) -> list[NoticeRow]:
    others = defaultdict(list)
    for row in _OTHER_CHATS.rows(
        {"channels": list({each.beside or each.channel for each in notices})}, connection
    ):
        others[row.id].append(row.announces)
    if not others:
        return list(notices)
    possible = [mirror_id(channel, other) for channel, targets in others.items() for other in targets]
    side_rooms = set(connection.scalars(select(channels.c.id).where(channels.c.id.in_(possible))))
    return with_mirrors(notices, others, side_rooms)
