"""Timer rows, and the heartbeats and outages that hold and extend them."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    FromClause,
    Select,
    Table,
    and_,
    bindparam,
    delete,
    func,
    insert,
    or_,
    select,
    update,
)

from core import chores, queries
from core.machine import Ref
from core.ports import TimerRow
from storage.handlers import handles
from storage.tables import attendances, chats, heartbeats, identities, listings, machines, outages, timers


def _serves_chat(table: Table, chat: FromClause = chats) -> ColumnElement[bool]:
    """Whether the connection that a heartbeat or outage is about serves a chat."""
    return and_(chat.c.platform == table.c.platform, chat.c.route % table.c.shards == table.c.shard)


def _is_used_by(ref: ColumnElement[str], chat: FromClause) -> ColumnElement[bool]:
    """Whether a machine depends on a chat: it is its hall's only one, or one of its players plays there."""
    other = chats.alias()
    others = select(other.c.key).where(other.c.hall == chat.c.hall, other.c.key != chat.c.key)
    account = and_(attendances.c.platform == identities.c.platform, attendances.c.account == identities.c.id)
    players = (
        select(listings.c.player)
        .join(identities, identities.c.player == listings.c.player)
        .join(attendances, account)
        .where(listings.c.ref == ref, attendances.c.chat == chat.c.key, attendances.c.channel.is_not(None))
    )
    return or_(
        ~others.correlate_except(other).exists(),
        players.correlate_except(listings, identities, attendances).exists(),
    )


def _silent(hall: ColumnElement[str], ref: ColumnElement[str], before: ColumnElement[bool]) -> Select[Any]:
    """The chats that a machine depends on, and whose connection last beat `before` some moment."""
    chat = chats.alias()
    served = select(chat.c.key).join(heartbeats, _serves_chat(heartbeats, chat))
    return served.where(chat.c.hall == hall, before, _is_used_by(ref, chat)).correlate_except(
        chat, heartbeats
    )


LAST_OUTAGE = select(func.max(outages.alias("every").c.ended)).scalar_subquery()
_BEAT_DUE = heartbeats.c.at + chores.HOLD_SECONDS
# A machine's outages wait until all its connections are back, since a clock can take overlaps only together.
_OUTAGES = (
    select(machines.c.ref, outages.c.started, outages.c.ended)
    .select_from(machines)
    .join(chats, chats.c.hall == machines.c.hall)
    .join(outages, _serves_chat(outages))
    .where(machines.c.ref.in_(bindparam("refs", expanding=True)), outages.c.ended > bindparam("since"))
    .where(_is_used_by(machines.c.ref, chats))
    .where(~_silent(machines.c.hall, machines.c.ref, _BEAT_DUE < LAST_OUTAGE).exists())
)
# Also by the last outage's end, so a machine whose outage waits is held even if this clock is behind.
_IS_LATE = or_(bindparam("second") > _BEAT_DUE, LAST_OUTAGE > _BEAT_DUE)
_IS_CUT_OFF = _silent(bindparam("hall"), bindparam("ref"), _IS_LATE).limit(1)
_DUE = (
    select(timers)
    .where(timers.c.at <= bindparam("second"), timers.c.leased_until <= bindparam("now"))
    .where(~_silent(timers.c.hall, timers.c.target, _IS_LATE).exists())
    .order_by(timers.c.at, timers.c.id)
    .limit(bindparam("limit"))
    .with_for_update(skip_locked=True, of=timers)
)
_LEASE = update(timers).where(timers.c.id.in_(bindparam("ids", expanding=True)))


def timer_values(row: TimerRow) -> dict[str, Any]:
    owner = str(row.owner) if row.owner else None
    return {
        "id": row.id,
        "owner": owner,
        "hall": row.hall,
        "target": str(row.target),
        "at": row.at,
        "blob": row.blob,
    }


def outages_since(watched: Mapping[str, int], connection: Connection) -> dict[str, list[tuple[int, int]]]:
    """By machine, the outages of its players' connections that ended after its moment in `watched`."""
    found: dict[str, list[tuple[int, int]]] = {}
    if watched:
        asked = {"refs": list(watched), "since": min(watched.values())}
        for ref, started, ended in connection.execute(_OUTAGES, asked).all():
            if ended > watched[ref]:
                found.setdefault(ref, []).append((started, ended))
    return found


@handles
def beat(chore: chores.Beat, connection: Connection) -> None:
    line, row = chore.connection, heartbeats.c
    mine = and_(row.platform == line.platform, row.shard == line.shard, row.shards == line.shards)
    last = connection.scalar(select(row.at).where(mine).with_for_update())
    if last is None:
        # The number of shards is new, so each of them starts from the longest silence among the old ones.
        last = connection.scalar(select(func.min(row.at)).where(row.platform == line.platform)) or chore.now
        connection.execute(delete(heartbeats).where(row.platform == line.platform))
        shared = {"platform": line.platform, "shards": line.shards, "at": last}
        connection.execute(insert(heartbeats), [{**shared, "shard": shard} for shard in range(line.shards)])
    if chore.now - last > chores.OUTAGE_SECONDS:
        where = {"platform": line.platform, "shard": line.shard, "shards": line.shards}
        connection.execute(insert(outages).values(**where, started=last, ended=chore.now))
    if chore.now > last:
        connection.execute(update(heartbeats).where(mine).values(at=chore.now))


@handles
def lease_timers(chore: chores.LeaseTimers, connection: Connection) -> list[TimerRow]:
    rows = connection.execute(_DUE, {"second": int(chore.now), "now": chore.now, "limit": chore.limit}).all()
    if rows:
        connection.execute(_LEASE, {"ids": [row.id for row in rows], "leased_until": chore.until})
    return [TimerRow(row.id, row.hall, Ref.parse(row.target), row.at, row.blob) for row in rows]


@handles
def read_is_cut_off(query: queries.IsCutOff, connection: Connection) -> bool:
    asked = {"hall": query.hall, "ref": str(query.ref), "second": int(query.now)}
    return connection.scalar(_IS_CUT_OFF, asked) is not None


@handles
def read_next_due(query: queries.NextDue, connection: Connection) -> int | None:
    earliest: int | None = connection.scalar(
        select(func.min(timers.c.at)).where(timers.c.at > int(query.after))
    )
    return earliest
