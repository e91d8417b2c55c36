"""Chats and their channels as they move, join a hall and leave it."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, func, insert, literal, select, update

from core.halls.state import hall_ref
from core.machines import ledger
from core.machines.machine import Ref
from core.machines.refusals import Refusal
from core.store import directory_changes, reads, writes
from core.store.directory import ROLES_ROOM, Place
from core.store.port import NoticeRow
from storage.repos.closed_accounts import close_wallets
from storage.repos.imports import carry_imported
from storage.repos.outbox import add_notices, channel_of
from storage.sql.handlers import gathers, handles
from storage.sql.rows import CHANNELS_CHAT, CHANNELS_WITH_CHATS, find, find_or_add, matching
from storage.sql.tables import FOR_GOOD, accounts, cards, channels, chats, listings, presences, tombstones


@handles
def move_chat(write: writes.MoveChat, connection: Connection) -> None:
    old_key, new_key = ({"platform": write.platform, "id": chat} for chat in (write.old, write.new))
    old = connection.execute(select(chats).where(matching(chats, old_key)).with_for_update()).first()
    if old is None or old.moved_to:
        return
    # The old row stays, pointing on, for updates from the old chat that are still to come.
    connection.execute(update(chats).where(matching(chats, old_key)).values(moved_to=write.new))
    connection.execute(delete(chats).where(matching(chats, new_key)))
    connection.execute(insert(chats).values(old._asdict() | new_key))
    moving = update(channels).where(matching(channels, {"platform": write.platform, "chat": write.old}))
    connection.execute(moving.where(channels.c.closed_until < FOR_GOOD).values(closed_until=0))
    moved = connection.scalars(moving.values(chat=write.new).returning(channels.c.id)).all()
    lost = connection.execute(delete(cards).where(cards.c.channel.in_(moved)).returning(cards)).all()
    add_notices([NoticeRow(card.channel, Ref.parse(card.ref), write.now) for card in lost], connection)


@handles
def move_room(write: writes.MoveRoom, connection: Connection) -> None:
    connection.execute(update(channels).where(channels.c.id == write.channel).values(room=write.room))


@handles
def open_roles_channel(write: writes.OpenRolesChannel, connection: Connection) -> str:
    where = {
        "platform": write.place.platform,
        "chat": write.place.chat,
        "room": ROLES_ROOM,
        "hall": write.hall,
    }
    return str(find_or_add(channels, where, {"id": write.fresh}, connection).id)


@handles
def read_places(query: reads.Places, connection: Connection) -> dict[str, Place]:
    found = connection.execute(select(channels).where(channels.c.id.in_(query.channels)))
    return {row.id: channel_of(row).place for row in found}


@gathers
def read_chats_at(asked: Sequence[reads.ChatAt], connection: Connection) -> list[reads.ChatFacts | None]:
    rows = (
        find(chats, {"platform": each.place.platform, "id": each.place.chat}, connection) for each in asked
    )
    return [reads.ChatFacts(row.key, row.hall, row.announces) if row else None for row in rows]


@handles
def announce_in(change: directory_changes.AnnounceIn, connection: Connection) -> None:
    key = connection.scalar(
        select(chats.c.key).join(channels, CHANNELS_CHAT).where(channels.c.id == change.channel)
    )
    connection.execute(update(chats).where(chats.c.key == key).values(announces=change.channel))


@handles
def pair_chat(change: directory_changes.PairChat, connection: Connection) -> None:
    guest, host = (
        connection.execute(CHANNELS_WITH_CHATS.where(channels.c.id == each)).one()
        for each in (change.guest, change.host)
    )
    if host.hall_now != host.hall:  # The chat that issued the code has left its hall.
        raise Refusal("no_such_code")
    still_open = select(listings.c.ref).where(
        listings.c.hall == guest.hall, listings.c.board.in_(reads.OPEN_BOARDS)
    )
    if refs := connection.scalars(still_open.distinct().order_by(listings.c.ref).limit(5)).all():
        raise Refusal("wrong_phase", "hall_busy", open=[Ref.parse(ref).id for ref in refs])
    announces = _carry_channel(guest.announces or guest.id, host.hall, change.fresh_channel, connection)
    connection.execute(
        update(chats).where(chats.c.key == guest.key).values(hall=host.hall, announces=announces)
    )
    connection.execute(
        update(chats).where(chats.c.key == host.key).values(announces=host.announces or host.id)
    )
    _carry_people(guest.hall, host.hall, connection)
    carry_imported(guest.hall, host.hall, connection)


def _carry_channel(channel: str, hall: str, fresh: str, connection: Connection) -> str:
    """The same room, as a channel of another hall."""
    row = connection.execute(select(channels).where(channels.c.id == channel)).one()
    where = {"platform": row.platform, "chat": row.chat, "room": row.room, "hall": hall}
    carried: str = find_or_add(channels, where, {"id": fresh}, connection).id
    connection.execute(update(channels).where(channels.c.id == carried).values(closed_until=0))
    return carried


def _carry_people(old: str, new: str, connection: Connection) -> None:
    for table, key in ((presences, "player"), (tombstones, "mark")):
        there = table.alias("there")
        rest = [column for column in table.c if column.name != "hall"]
        absent = ~select(there.c.hall).where(there.c.hall == new, there.c[key] == table.c[key]).exists()
        rows = select(literal(new), *rest).where(table.c.hall == old, absent)
        connection.execute(insert(table).from_select(["hall", *(column.name for column in rest)], rows))
    left = tombstones.alias("left_behind")
    later = select(left.c.daily_at).where(
        left.c.hall == old, left.c.mark == tombstones.c.mark, left.c.daily_at > tombstones.c.daily_at
    )
    waiting = update(tombstones).where(tombstones.c.hall == new, later.exists())
    connection.execute(waiting.values(daily_at=later.scalar_subquery()))
    heir = literal(ledger.wallet(new, "")) + presences.c.player
    close_wallets(presences.c.hall == old, heir, connection)
    house = update(accounts).where(accounts.c.id == ledger.house(old))
    connection.execute(house.values(heir=ledger.house(new), handing_over=False))


@handles
def part_chat(change: directory_changes.PartChat, connection: Connection) -> None:
    chat = connection.execute(
        select(chats).where(chats.c.key == change.chat, chats.c.moved_to.is_(None))
    ).one()
    own = matching(channels, {"platform": chat.platform, "chat": chat.id, "hall": chat.hall})
    # The roles that the old hall gave there must still be taken back when they lapse.
    connection.execute(
        update(channels).where(own, channels.c.room != ROLES_ROOM).values(closed_until=FOR_GOOD)
    )
    connection.execute(delete(cards).where(cards.c.channel.in_(select(channels.c.id).where(own))))
    channel = _carry_channel(chat.announces, change.fresh_hall, change.fresh_channel, connection)
    connection.execute(
        update(chats).where(chats.c.key == chat.key).values(hall=change.fresh_hall, announces=channel)
    )
    add_notices([NoticeRow(channel, hall_ref(change.fresh_hall), change.now, change.news)], connection)


@handles
def read_holdings(query: reads.HoldingsOf, connection: Connection) -> reads.Holdings:
    row = accounts.c
    wallets = select(func.count(), func.coalesce(func.sum(row.balance), 0))
    count, chips = connection.execute(
        wallets.where(row.hall == query.hall, row.kind == "wallet", row.heir.is_(None))
    ).one()
    house = connection.scalar(select(row.balance).where(row.id == ledger.house(query.hall)))
    return reads.Holdings(count, int(chips), house or 0)
