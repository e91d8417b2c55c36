"""Who plays where: enrolling chat accounts, and looking up their names and channels."""

from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, and_, bindparam, select, update

from core import chores, queries
from core.directory import NO_HALL, PRIVATE_ROOM, Channel, Person, Visit, name_key
from storage.handlers import handles
from storage.outbox import channel_of
from storage.rows import CHANNELS_CHAT, find_or_add, matching
from storage.tables import attendances, channels, chats, identities, presences

# "Recently active" is only this exact, which spares most requests a write.
ACTIVITY_SECONDS = 3600

_ITS_ACCOUNT = and_(attendances.c.platform == identities.c.platform, attendances.c.account == identities.c.id)
_RECOGNISE = (
    select(identities.c.player, chats.c.hall, identities.c.channel, chats.c.key)
    .join(channels, channels.c.id == identities.c.channel)
    .join(chats, CHANNELS_CHAT)
    .join(presences, and_(presences.c.hall == chats.c.hall, presences.c.player == identities.c.player))
    .join(attendances, and_(_ITS_ACCOUNT, attendances.c.chat == chats.c.key))
    .where(
        identities.c.platform == bindparam("platform"),
        identities.c.id == bindparam("person"),
        channels.c.hall == chats.c.hall,
        channels.c.chat == bindparam("chat"),
        channels.c.room == bindparam("room"),
        channels.c.closed_until == 0,
        presences.c.name == bindparam("name"),
        attendances.c.handle == bindparam("handle"),
        attendances.c.active_at > bindparam("since"),
    )
)


def _account(person: Person) -> dict[str, str]:
    return {"platform": person.platform, "id": person.id}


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
    new_chat = {"hall": fresh.hall, "key": fresh.hall, "route": place.route}
    chat = find_or_add(chats, {"platform": place.platform, "id": place.chat}, new_chat, connection)
    where = {
        "platform": place.platform,
        "chat": chat.moved_to or chat.id,
        "room": place.room,
        "hall": chat.hall,
    }
    channel = find_or_add(channels, where, {"id": fresh.channel}, connection)
    player = find_or_add(identities, _account(person), {"player": fresh.player}, connection).player
    active = {"active_at": chore.now} if chore.acting else {}
    _name(person, chat.hall, player, active, connection)
    _attend(person, chat.key, active | ({"channel": channel.id} if chore.acting else {}), connection)
    if chore.acting:
        connection.execute(
            update(identities).where(matching(identities, _account(person))).values(channel=channel.id)
        )
        if channel.closed_until:
            connection.execute(update(channels).where(channels.c.id == channel.id).values(closed_until=0))
    return Visit(player, chat.hall, channel.id, chat.key)


def _name(person: Person, hall: str, player: str, active: dict[str, int], connection: Connection) -> None:
    key, known = {"hall": hall, "player": player}, {"name": person.name, "name_key": name_key(person.name)}
    find_or_add(presences, key, known | {"active_at": 0}, connection)
    connection.execute(update(presences).where(matching(presences, key)).values(known | active))


def _attend(person: Person, chat: str, active: dict[str, Any], connection: Connection) -> None:
    key, handle = {"platform": person.platform, "account": person.id, "chat": chat}, name_key(person.handle)
    if handle:  # Handles change hands, and chips must not go to the last holder.
        holder = matching(attendances, {"chat": chat, "handle": handle})
        connection.execute(update(attendances).where(holder).values(handle=""))
    find_or_add(attendances, key, {"handle": handle, "active_at": 0}, connection)
    connection.execute(update(attendances).where(matching(attendances, key)).values(handle=handle, **active))


@handles
def know_person(chore: chores.KnowPerson, connection: Connection) -> str:
    player: str = find_or_add(identities, _account(chore.person), {"player": chore.fresh}, connection).player
    _name(chore.person, NO_HALL, player, {}, connection)
    return player


@handles
def read_player_of(query: queries.PlayerOf, connection: Connection) -> str | None:
    found = select(identities.c.player).where(matching(identities, _account(query.person)))
    player: str | None = connection.scalar(found)
    return player


@handles
def open_private_channel(chore: chores.OpenPrivateChannel, connection: Connection) -> str:
    where = {
        "platform": chore.person.platform,
        "chat": chore.person.id,
        "room": PRIVATE_ROOM,
        "hall": chore.hall,
    }
    channel: str = find_or_add(channels, where, {"id": chore.fresh}, connection).id
    connection.execute(update(channels).where(channels.c.id == channel).values(closed_until=0))
    return channel


def _with_chats() -> Any:
    """Channels, with the hall that each one's chat is in now."""
    return select(channels, chats.c.route, chats.c.key, chats.c.hall.label("hall_now")).join(
        chats, CHANNELS_CHAT
    )


def _haunts(person: Person, connection: Connection) -> list[Row[Any]]:
    attended = _with_chats().join(attendances, attendances.c.channel == channels.c.id)
    own = attended.where(attendances.c.platform == person.platform, attendances.c.account == person.id)
    return list(connection.execute(own.order_by(attendances.c.active_at.desc(), attendances.c.chat)))


@handles
def read_haunts(query: queries.Haunts, connection: Connection) -> list[Channel]:
    rows = _haunts(query.person, connection)[: query.limit]
    return [Channel(row.id, row.hall_now, channel_of(row, row.route).place) for row in rows]


@handles
def read_home_channel(query: queries.HomeChannel, connection: Connection) -> Channel | None:
    latest = select(identities.c.channel).where(matching(identities, _account(query.person)))
    named = connection.execute(
        _with_chats().where(channels.c.id == (query.channel or latest.scalar_subquery()))
    ).first()
    if named is None:
        return None
    haunts = _haunts(query.person, connection)
    own = [named for each in haunts if each.key == named.key]
    # The named channel may be in another of the hall's chats, or in one that has since left the hall.
    in_its_hall = [each for each in (*own, *haunts) if each.hall_now == named.hall]
    row = next(iter(in_its_hall if query.channel and in_its_hall else own), None)
    return channel_of(row, row.route) if row else None


def _names(*conditions: ColumnElement[bool]) -> Any:
    account = and_(identities.c.player == presences.c.player, identities.c.platform == bindparam("platform"))
    return (
        select(presences.c.player, presences.c.name, presences.c.heir, identities.c.id)
        .select_from(presences.outerjoin(identities, and_(account, *conditions)))
        .where(
            presences.c.hall == bindparam("hall"),
            presences.c.player.in_(bindparam("players", expanding=True)),
        )
    )


_CHAT_KEY = select(chats.c.key).where(
    chats.c.platform == bindparam("platform"), chats.c.id == bindparam("chat")
)
_SEEN = select(attendances.c.chat).where(_ITS_ACCOUNT, attendances.c.chat == _CHAT_KEY.scalar_subquery())
_NAMES, _NAMES_IN_CHAT = _names(), _names(_SEEN.correlate(identities).exists())


@handles
def read_names(query: queries.Names, connection: Connection) -> dict[str, queries.Named]:
    asked = {
        "hall": query.hall,
        "players": list(query.players),
        "platform": query.platform,
        "chat": query.chat,
    }
    rows = connection.execute(_NAMES if query.chat is None else _NAMES_IN_CHAT, asked)
    return {row.player: queries.Named(row.name, row.id, row.heir) for row in rows}


@handles
def find_players(query: queries.FindPlayers, connection: Connection) -> list[str]:
    key = name_key(query.name.removeprefix("@"))
    if not key:
        return []
    # On another platform the same handle may be another person.
    handled = select(identities.c.player).join(attendances, _ITS_ACCOUNT)
    players = list(
        connection.scalars(handled.where(matching(attendances, {"chat": query.chat, "handle": key})))
    )
    if players or query.name.startswith("@"):
        return players
    named = select(presences.c.player).where(matching(presences, {"hall": query.hall, "name_key": key}))
    return list(connection.scalars(named.limit(2)))


@handles
def read_recent_players(query: queries.RecentPlayers, connection: Connection) -> list[str]:
    recent = select(presences.c.player).where(presences.c.hall == query.hall, presences.c.active_at >= 0)
    return list(
        connection.scalars(
            recent.order_by(presences.c.active_at.desc(), presences.c.player).limit(query.limit)
        )
    )
