"""Who plays where: enrolling chat accounts, and looking up their names and channels."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, and_, bindparam, literal, select

from core.store import reads, writes
from core.store.directory import NO_HALL, PRIVATE_ROOM, Channel, Person, Place, Visit, name_key
from storage.repos.outbox import channel_of
from storage.sql.handlers import gathers, handles
from storage.sql.kept import MOST_VALUES, Kept
from storage.sql.rows import (
    CHANNELS_CHAT,
    CHANNELS_WITH_CHATS,
    change,
    change_or_add,
    find_or_add,
    matching,
    on_board,
    unindexed,
)
from storage.sql.tables import attendances, channels, chats, identities, listings, machines, presences

# "Recently active" is only this exact, which spares most requests a write.
ACTIVITY_SECONDS = 3600

_ITS_ACCOUNT = and_(attendances.c.platform == identities.c.platform, attendances.c.account == identities.c.id)
_IN_ITS_HALL = unindexed(presences.c.hall == chats.c.hall, ~presences.c.has_left)
_IN_ITS_CHAT = unindexed(attendances.c.chat == chats.c.key, ~attendances.c.has_left)
# Outer joins start from the accounts. With inner ones, PostgreSQL goes through every chat of a small store.
_RECOGNISE = Kept(
    select(
        *(identities.c.id, attendances.c.active_at, machines.c.ref),
        *(channels.c.chat, channels.c.room, presences.c.name, attendances.c.handle),
        *(identities.c.player, chats.c.hall, identities.c.channel, chats.c.key),
    )
    .select_from(identities)
    .outerjoin(channels, and_(channels.c.id == identities.c.channel, unindexed(channels.c.closed_until == 0)))
    .outerjoin(chats, and_(CHANNELS_CHAT, unindexed(channels.c.hall == chats.c.hall)))
    .outerjoin(presences, and_(presences.c.player == identities.c.player, _IN_ITS_HALL))
    .outerjoin(attendances, and_(_ITS_ACCOUNT, _IN_ITS_CHAT))
    .outerjoin(machines, machines.c.ref == literal("member:") + chats.c.hall + "." + identities.c.player)
    .where(
        identities.c.platform == bindparam("platform"),
        identities.c.id.in_(bindparam("people", expanding=True)),
    )
)
_BY_HANDLE = Kept(
    select(attendances.c.chat, attendances.c.handle, identities.c.player)
    .join(identities, _ITS_ACCOUNT)
    .where(
        attendances.c.chat == bindparam("chat"), attendances.c.handle.in_(bindparam("keys", expanding=True))
    )
)
_BY_NAME = Kept(
    select(presences.c.player)
    .where(presences.c.hall == bindparam("hall"), presences.c.name_key == bindparam("key"))
    .limit(2)
)


def _account(person: Person) -> dict[str, str]:
    return {"platform": person.platform, "id": person.id}


@gathers
def recognise(asked: Sequence[reads.Recognise], connection: Connection) -> list[Visit | None]:
    known = {}
    for platform in {query.person.platform for query in asked}:
        people = [query.person.id for query in asked if query.person.platform == platform]
        for row in _RECOGNISE.rows({"platform": platform, "people": people}, connection):
            if None not in row:
                account, active_at, _, *held = row
                known[platform, account, *held[:4]] = active_at, Visit(*held[4:])
    visits: list[Visit | None] = []
    for query in asked:
        person, place = query.person, query.place
        key = (person.platform, person.id, place.chat, place.room, person.name, name_key(person.handle))
        active_at, visit = known.get(key, (0, None))
        visits.append(visit if active_at > query.now - ACTIVITY_SECONDS else None)
    return visits


@handles
def enrol_place(write: writes.EnrolPlace, connection: Connection) -> Visit:
    chat, channel = _chat_and_channel(write.place, write.fresh, connection)
    _reopen(channel, connection)
    return Visit("", chat.hall, channel.id, chat.key)


def _chat_and_channel(place: Place, fresh: Visit, connection: Connection) -> tuple[Row[Any], Row[Any]]:
    new_chat = {"hall": fresh.hall, "key": fresh.hall, "route": place.route}
    chat = find_or_add(chats, {"platform": place.platform, "id": place.chat}, new_chat, connection)
    where = {
        "platform": place.platform,
        "chat": chat.moved_to or chat.id,
        "room": place.room,
        "hall": chat.hall,
    }
    return chat, find_or_add(channels, where, {"id": fresh.channel}, connection)


def _reopen(channel: Row[Any], connection: Connection) -> None:
    if channel.closed_until:
        change(channels, {"id": channel.id}, {"closed_until": 0}, connection)


@handles
def enrol(write: writes.Enrol, connection: Connection) -> Visit:
    person = write.person
    chat, channel = _chat_and_channel(write.place, write.fresh, connection)
    here = {"channel": channel.id} if write.acting else {}
    known = find_or_add(identities, _account(person), {"player": write.fresh.player, **here}, connection)
    active = {"active_at": write.now, "has_left": False} if write.acting else {}
    _name(person, chat.hall, known.player, active, connection)
    _attend(person, chat.key, active | here, connection)
    if write.acting:
        if known.channel != channel.id:
            change(identities, _account(person), here, connection)
        _reopen(channel, connection)
    return Visit(known.player, chat.hall, channel.id, chat.key)


def _name(person: Person, hall: str, player: str, active: dict[str, int], connection: Connection) -> None:
    key, known = {"hall": hall, "player": player}, {"name": person.name, "name_key": name_key(person.name)}
    change_or_add(presences, key, known | active, {"active_at": 0}, connection)


def _attend(person: Person, chat: str, active: dict[str, Any], connection: Connection) -> None:
    key, handle = {"platform": person.platform, "account": person.id, "chat": chat}, name_key(person.handle)
    if handle:  # Handles change hands, and chips must not go to the last holder.
        change(attendances, {"chat": chat, "handle": handle}, {"handle": ""}, connection)
    change_or_add(attendances, key, {"handle": handle, **active}, {"active_at": 0}, connection)


@handles
def know_person(write: writes.KnowPerson, connection: Connection) -> str:
    player: str = find_or_add(identities, _account(write.person), {"player": write.fresh}, connection).player
    _name(write.person, NO_HALL, player, {}, connection)
    return player


@handles
def read_player_of(query: reads.PlayerOf, connection: Connection) -> str | None:
    found = select(identities.c.player).where(matching(identities, _account(query.person)))
    player: str | None = connection.scalar(found)
    return player


@handles
def open_private_channel(write: writes.OpenPrivateChannel, connection: Connection) -> str:
    where = {
        "platform": write.person.platform,
        "chat": write.person.id,
        "room": PRIVATE_ROOM,
        "hall": write.hall,
    }
    channel = find_or_add(channels, where, {"id": write.fresh}, connection)
    _reopen(channel, connection)
    return str(channel.id)


def _recent_channels(person: Person, connection: Connection) -> list[Row[Any]]:
    attended = CHANNELS_WITH_CHATS.join(attendances, attendances.c.channel == channels.c.id)
    own = attended.where(attendances.c.platform == person.platform, attendances.c.account == person.id)
    return list(connection.execute(own.order_by(attendances.c.active_at.desc(), attendances.c.chat)))


@handles
def read_last_seen(query: reads.LastSeen, connection: Connection) -> tuple[Person, str] | None:
    row = connection.execute(
        select(identities.c.platform, identities.c.id, chats.c.key)
        .select_from(
            identities.join(attendances, _ITS_ACCOUNT).join(chats, chats.c.key == attendances.c.chat)
        )
        .where(identities.c.player == query.player, chats.c.hall == query.hall)
        .order_by(attendances.c.channel.is_(None), attendances.c.active_at.desc(), chats.c.key)
    ).first()
    return (Person(row.platform, row.id, ""), row.key) if row else None


@handles
def read_recent_channels(query: reads.RecentChannels, connection: Connection) -> list[Channel]:
    rows = _recent_channels(query.person, connection)[: query.limit]
    return [Channel(row.id, row.hall_now, channel_of(row, row.route).place) for row in rows]


@handles
def read_home_channel(query: reads.HomeChannel, connection: Connection) -> Channel | None:
    latest = select(identities.c.channel).where(matching(identities, _account(query.person)))
    named = connection.execute(
        CHANNELS_WITH_CHATS.where(channels.c.id == (query.channel or latest.scalar_subquery()))
    ).first()
    if named is None:
        return None
    recent = _recent_channels(query.person, connection)
    own = [named for each in recent if each.key == named.key]
    # The named channel may be in another of the hall's chats, or in one that has since left the hall.
    in_its_hall = [each for each in (*own, *recent) if each.hall_now == named.hall]
    row = next(iter(in_its_hall if query.channel and in_its_hall else own), None)
    return channel_of(row, row.route) if row else None


def _names(*conditions: ColumnElement[bool]) -> Kept:
    fits = unindexed(identities.c.platform == bindparam("platform"), *conditions)
    account = and_(identities.c.player == presences.c.player, fits)
    worn = and_(
        listings.c.hall == presences.c.hall,
        listings.c.player == presences.c.player,
        on_board(reads.TITLE_BOARD),
    )
    return Kept(
        select(presences.c.hall, presences.c.player, presences.c.name, identities.c.id, presences.c.heir)
        .add_columns(listings.c.tag, listings.c.rank)
        .select_from(presences.outerjoin(identities, account).outerjoin(listings, worn))
        .where(
            # Or every hall would be tried with every player.
            unindexed(presences.c.hall.in_(bindparam("halls", expanding=True))),
            presences.c.player.in_(bindparam("players", expanding=True)),
        )
    )


_CHAT_KEY = select(chats.c.key).where(
    chats.c.platform == bindparam("platform"), chats.c.id == bindparam("chat")
)
_THERE = unindexed(attendances.c.chat == _CHAT_KEY.scalar_subquery())
_SEEN = select(attendances.c.chat).where(_ITS_ACCOUNT, _THERE)
_NAMES, _NAMES_IN_CHAT = _names(), _names(_SEEN.correlate(identities).exists())


@gathers
def read_names(asked: Sequence[reads.Names], connection: Connection) -> list[dict[str, reads.Named]]:
    found = {}
    for platform, chat in {(query.platform, query.chat) for query in asked}:
        alike = [query for query in asked if (query.platform, query.chat) == (platform, chat)]
        players = list({player for query in alike for player in query.players})
        shared = {"halls": list({query.hall for query in alike}), "platform": platform, "chat": chat}
        for first in range(0, len(players), MOST_VALUES):
            values = shared | {"players": players[first : first + MOST_VALUES]}
            for hall, player, *held in (_NAMES if chat is None else _NAMES_IN_CHAT).rows(values, connection):
                found[platform, chat, hall, player] = reads.Named(*held)
    return [
        {
            player: named
            for player in query.players
            if (named := found.get((query.platform, query.chat, query.hall, player)))
        }
        for query in asked
    ]


@gathers
def find_players(asked: Sequence[reads.FindPlayers], connection: Connection) -> list[list[str]]:
    keys = [name_key(query.name.removeprefix("@")) for query in asked]
    handled = {}
    for chat in {query.chat for query in asked}:  # On another platform the same handle may be another person.
        wanted = [key for query, key in zip(asked, keys, strict=True) if key and query.chat == chat]
        for _, handle, player in _BY_HANDLE.rows({"chat": chat, "keys": wanted}, connection):
            handled[chat, handle] = [player]

    def named(query: reads.FindPlayers, key: str) -> list[str]:
        if not key or query.name.startswith("@"):
            return []
        return _BY_NAME.column({"hall": query.hall, "key": key}, connection)

    return [
        handled.get((query.chat, key)) or named(query, key) for query, key in zip(asked, keys, strict=True)
    ]


@handles
def read_recent_players(query: reads.RecentPlayers, connection: Connection) -> list[str]:
    recent = select(presences.c.player).where(presences.c.hall == query.hall, presences.c.active_at >= 0)
    return list(
        connection.scalars(
            recent.order_by(presences.c.active_at.desc(), presences.c.player).limit(query.limit)
        )
    )
