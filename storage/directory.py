"""Chats, channels, chat accounts and names."""

from typing import Any

from sqlalchemy import Connection, Table, and_, bindparam, delete, insert, select, update

from core import chores, queries
from core.directory import PRIVATE_ROOM, Channel, Visit, name_key
from core.machine import Ref
from core.ports import NoticeRow
from storage.handlers import handles
from storage.outbox import add_notices, channel_of
from storage.tables import cards, channels, chats, identities, presences

# "Recently active" is only this exact, which spares most requests a write.
ACTIVITY_SECONDS = 3600

_RECOGNISE = (
    select(identities.c.player, chats.c.hall, identities.c.channel)
    .join(channels, channels.c.id == identities.c.channel)
    .join(chats, and_(chats.c.platform == channels.c.platform, chats.c.id == channels.c.chat))
    .join(presences, and_(presences.c.hall == chats.c.hall, presences.c.player == identities.c.player))
    .where(
        identities.c.platform == bindparam("platform"),
        identities.c.id == bindparam("person"),
        channels.c.hall == chats.c.hall,
        channels.c.chat == bindparam("chat"),
        channels.c.room == bindparam("room"),
        channels.c.closed_until == 0,
        presences.c.name == bindparam("name"),
        presences.c.handle == bindparam("handle"),
        presences.c.active_at > bindparam("since"),
    )
)


def _matching(table: Table, key: dict[str, str]) -> Any:
    return and_(*(table.c[column] == value for column, value in key.items()))


def _find_or_add(table: Table, key: dict[str, str], values: dict[str, Any], connection: Connection) -> Any:
    found = connection.execute(select(table).where(_matching(table, key))).first()
    return found or connection.execute(insert(table).values(**key, **values).returning(table)).one()


@handles
def recognise(query: queries.Recognise, connection: Connection) -> Visit | None:
    person, place = query.person, query.place
    asked = {"platform": person.platform, "person": person.id, "chat": place.chat, "room": place.room}
    known = {"name": person.name, "handle": name_key(person.handle), "since": query.now - ACTIVITY_SECONDS}
    row = connection.execute(_RECOGNISE, asked | known).first()
    return Visit(*row) if row else None


@handles
def enrol(chore: chores.Enrol, connection: Connection) -> Visit:
    person, place, fresh = chore.person, chore.place, chore.fresh
    chat_key = {"platform": place.platform, "id": place.chat}
    chat = _find_or_add(chats, chat_key, {"hall": fresh.hall, "route": place.route}, connection)
    where = {
        "platform": place.platform,
        "chat": chat.moved_to or chat.id,
        "room": place.room,
        "hall": chat.hall,
    }
    channel = _find_or_add(channels, where, {"id": fresh.channel}, connection)
    account = {"platform": person.platform, "id": person.id}
    player = _find_or_add(identities, account, {"player": fresh.player, "channel": None}, connection).player

    handle = name_key(person.handle)
    known: dict[str, Any] = {"name": person.name, "name_key": name_key(person.name), "handle": handle}
    if handle:  # Handles change hands, and chips must not go to the last holder.
        connection.execute(
            update(presences)
            .where(_matching(presences, {"hall": chat.hall, "handle": handle}))
            .values(handle="")
        )
    presence = {"hall": chat.hall, "player": player}
    _find_or_add(presences, presence, known | {"active_at": 0}, connection)
    if chore.acting:
        known["active_at"] = chore.now
        connection.execute(
            update(identities).where(_matching(identities, account)).values(channel=channel.id)
        )
        if channel.closed_until:
            connection.execute(update(channels).where(channels.c.id == channel.id).values(closed_until=0))
    connection.execute(update(presences).where(_matching(presences, presence)).values(known))
    return Visit(player, chat.hall, channel.id)


@handles
def open_private_channel(chore: chores.OpenPrivateChannel, connection: Connection) -> str:
    where = {
        "platform": chore.person.platform,
        "chat": chore.person.id,
        "room": PRIVATE_ROOM,
        "hall": chore.hall,
    }
    channel: str = _find_or_add(channels, where, {"id": chore.fresh}, connection).id
    connection.execute(update(channels).where(channels.c.id == channel).values(closed_until=0))
    return channel


@handles
def move_chat(chore: chores.MoveChat, connection: Connection) -> None:
    old_key, new_key = ({"platform": chore.platform, "id": chat} for chat in (chore.old, chore.new))
    old = connection.execute(select(chats).where(_matching(chats, old_key)).with_for_update()).first()
    if old is None or old.moved_to:
        return
    # The old row stays, pointing on, for updates from the old chat that are still to come.
    connection.execute(update(chats).where(_matching(chats, old_key)).values(moved_to=chore.new))
    connection.execute(delete(chats).where(_matching(chats, new_key)))
    connection.execute(insert(chats).values(**new_key, hall=old.hall, route=old.route))
    moving = update(channels).where(_matching(channels, {"platform": chore.platform, "chat": chore.old}))
    moved = connection.scalars(moving.values(chat=chore.new, closed_until=0).returning(channels.c.id)).all()
    lost = connection.execute(delete(cards).where(cards.c.channel.in_(moved)).returning(cards)).all()
    add_notices([NoticeRow(card.channel, Ref.parse(card.ref), chore.now) for card in lost], connection)


@handles
def move_room(chore: chores.MoveRoom, connection: Connection) -> None:
    connection.execute(update(channels).where(channels.c.id == chore.channel).values(room=chore.room))


@handles
def read_home_channel(query: queries.HomeChannel, connection: Connection) -> Channel | None:
    found = (
        select(channels, chats.c.route)
        .select_from(identities)
        .join(channels, channels.c.id == (query.channel or identities.c.channel))
        .join(chats, and_(chats.c.platform == channels.c.platform, chats.c.id == channels.c.chat))
        .join(presences, and_(presences.c.hall == channels.c.hall, presences.c.player == identities.c.player))
        .where(_matching(identities, {"platform": query.person.platform, "id": query.person.id}))
        .where(channels.c.platform == query.person.platform, presences.c.active_at > 0)
    )
    row = connection.execute(found).first()
    return channel_of(row, row.route) if row else None


@handles
def read_names(query: queries.Names, connection: Connection) -> dict[str, queries.Named]:
    account = and_(identities.c.player == presences.c.player, identities.c.platform == query.platform)
    found = (
        select(presences.c.player, presences.c.name, identities.c.id)
        .outerjoin(identities, account)
        .where(presences.c.hall == query.hall, presences.c.player.in_(query.players))
    )
    return {row.player: queries.Named(row.name, row.id) for row in connection.execute(found)}


@handles
def find_players(query: queries.FindPlayers, connection: Connection) -> list[str]:
    key = name_key(query.name.removeprefix("@"))
    columns = (
        [presences.c.handle] if query.name.startswith("@") else [presences.c.handle, presences.c.name_key]
    )
    for column in columns if key else ():
        found = select(presences.c.player).where(presences.c.hall == query.hall, column == key).limit(2)
        if players := list(connection.scalars(found)):
            return players
    return []


@handles
def read_recent_players(query: queries.RecentPlayers, connection: Connection) -> list[str]:
    recent = select(presences.c.player).where(presences.c.hall == query.hall)
    return list(
        connection.scalars(
            recent.order_by(presences.c.active_at.desc(), presences.c.player).limit(query.limit)
        )
    )
