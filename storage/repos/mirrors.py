"""Copies of a paired hall's notices, for the announcement channel of each of its other chats."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection, and_, bindparam, or_, select

from core.halls.hall import WELCOMED
from core.store.directory import PRIVATE_ROOM
from core.store.port import NoticeRow
from storage.sql.tables import channels, chats

_OTHER_CHATS = (
    select(channels.c.id, chats.c.announces)
    .join(
        chats,
        and_(chats.c.hall == channels.c.hall, chats.c.announces.is_not(None), chats.c.moved_to.is_(None)),
    )
    .where(channels.c.id.in_(bindparam("channels", expanding=True)), channels.c.room != PRIVATE_ROOM)
    .where(or_(chats.c.platform != channels.c.platform, chats.c.id != channels.c.chat))
    .order_by(chats.c.announces)
)


def with_mirrors(owed: Sequence[NoticeRow], connection: Connection) -> list[NoticeRow]:
    """A side room is mirrored by a side room, whose id is the two channels' ids joined."""
    others = defaultdict(list)
    for row in connection.execute(
        _OTHER_CHATS, {"channels": list({each.beside or each.channel for each in owed})}
    ):
        others[row.id].append(row.announces)
    if not others:
        return list(owed)
    possible = [channel + other for channel, targets in others.items() for other in targets]
    side_rooms = set(connection.scalars(select(channels.c.id).where(channels.c.id.in_(possible))))
    copies = []
    for notice in owed:
        copies.append(notice)
        if notice.event and notice.event.name == WELCOMED:  # It is about one chat and its permissions.
            continue
        for other in others[notice.beside or notice.channel]:
            side = notice.channel + other
            if notice.beside or (notice.ref.kind == "member" and side in side_rooms):
                copies.append(replace(notice, channel=side, beside=other))
            else:
                copies.append(replace(notice, channel=other))
    return copies
