"""All that the directory holds on one person: reading it, joining it to another's, and erasing it."""

from dataclasses import asdict

from sqlalchemy import ColumnElement, Connection, String, and_, delete, insert, literal, or_, select, update

from core.machines.refusals import Refusal
from core.store import directory_changes, reads, writes
from core.store.directory import NO_HALL, PRIVATE_ROOM, Person
from storage.repos.closed_accounts import WALLET, close_wallets
from storage.sql.handlers import handles
from storage.sql.rows import matching
from storage.sql.tables import (
    FOR_GOOD,
    accounts,
    attendances,
    cards,
    channels,
    chats,
    identities,
    presences,
    reasons,
    tombstones,
    web_sessions,
)


def _ever_named(player: str) -> ColumnElement[bool]:
    return or_(presences.c.player == player, presences.c.heir == player)


def _in_halls(player: str) -> ColumnElement[bool]:
    return and_(presences.c.player == player, presences.c.hall != NO_HALL)


def _accounts(player: str, connection: Connection) -> list[Person]:
    rows = connection.execute(
        select(identities).where(identities.c.player == player).order_by(identities.c.platform)
    )
    return [Person(row.platform, row.id, "") for row in rows]


def _attended(person: Person) -> ColumnElement[bool]:
    return matching(attendances, {"platform": person.platform, "account": person.id})


@handles
def read_accounts(query: reads.AccountsOf, connection: Connection) -> list[Person]:
    return _accounts(query.player, connection)


@handles
def read_personal_data(query: reads.PersonalDataOf, connection: Connection) -> reads.PersonalData:
    people = _accounts(query.player, connection)
    closed = select(accounts.c.id).where(accounts.c.id == WALLET, accounts.c.heir.is_not(None)).exists()
    halls = select(presences.c.hall).where(_in_halls(query.player), ~closed).order_by(presences.c.hall)
    names = select(presences.c.hall, presences.c.player, presences.c.name).where(_ever_named(query.player))
    seen = select(
        chats.c.platform,
        chats.c.id.label("chat"),
        chats.c.hall,
        attendances.c.handle,
        attendances.c.active_at,
        attendances.c.has_left,
    ).join(attendances, and_(attendances.c.chat == chats.c.key, chats.c.moved_to.is_(None)))
    return reads.PersonalData(
        people,
        list(connection.scalars(halls)),
        [row._asdict() for row in connection.execute(names.order_by(presences.c.hall, presences.c.player))],
        [row._asdict() for person in people for row in connection.execute(seen.where(_attended(person)))],
    )


@handles
def join_players(change: directory_changes.JoinPlayers, connection: Connection) -> None:
    player, heir = change.player, change.heir
    platforms = [{each.platform for each in _accounts(side, connection)} for side in (player, heir)]
    if not all(platforms):  # One side has been erased, or linked to a third account.
        raise Refusal("no_such_code")
    if platforms[0] & platforms[1]:
        raise Refusal("not_allowed", "same_platform")
    connection.execute(update(identities).where(identities.c.player == player).values(player=heir))
    connection.execute(delete(web_sessions).where(web_sessions.c.player == player))
    own = presences.c
    known = connection.scalars(select(own.hall).where(own.player == heir)).all()
    new = select(own.hall, literal(heir), own.name, own.name_key, own.active_at)
    columns = ["hall", "player", "name", "name_key", "active_at"]
    connection.execute(
        insert(presences).from_select(columns, new.where(own.player == player, own.hall.not_in(known)))
    )
    close_wallets(_in_halls(player), literal("wallet:", String) + own.hall + f":{heir}", connection)
    connection.execute(
        update(presences).where(_ever_named(player)).values(heir=heir, name_key="", active_at=-1)
    )


@handles
def erase_player(change: directory_changes.ErasePlayer, connection: Connection) -> None:
    people = _accounts(change.player, connection)
    if not people:
        raise Refusal("no_data")
    close_wallets(_in_halls(change.player), literal("mint:", String) + presences.c.hall, connection)
    for person in people:
        private = matching(channels, {"platform": person.platform, "chat": person.id, "room": PRIVATE_ROOM})
        connection.execute(delete(cards).where(cards.c.channel.in_(select(channels.c.id).where(private))))
        # Matches may still name the channel, so its row stays, and leads nowhere.
        connection.execute(update(channels).where(private).values(chat=channels.c.id, closed_until=FOR_GOOD))
        connection.execute(delete(attendances).where(_attended(person)))
    ids = select(presences.c.player).where(_ever_named(change.player))
    connection.execute(delete(reasons).where(or_(reasons.c.author.in_(ids), reasons.c.about.in_(ids))))
    connection.execute(delete(web_sessions).where(web_sessions.c.player == change.player))
    connection.execute(delete(identities).where(identities.c.player == change.player))
    connection.execute(delete(presences).where(_ever_named(change.player)))


@handles
def keep_tombstones(write: writes.KeepTombstones, connection: Connection) -> None:
    for each in write.tombstones:
        connection.execute(
            delete(tombstones).where(matching(tombstones, {"mark": each.mark, "hall": each.hall}))
        )
        connection.execute(insert(tombstones).values(asdict(each)))


@handles
def read_tombstones(query: reads.Tombstones, connection: Connection) -> list[reads.Tombstone]:
    found = connection.execute(select(tombstones).where(tombstones.c.mark.in_(query.marks)))
    return [reads.Tombstone(**row._asdict()) for row in found]
