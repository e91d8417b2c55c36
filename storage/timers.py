"""Timer rows, and the heartbeats and outages that hold and extend them."""

from collections.abc import Sequence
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
from core.ports import TimerRow, Write
from storage.handlers import handles
from storage.tables import chats, heartbeats, outages, timers


def _serves_chat(table: Table, chat: FromClause = chats) -> ColumnElement[bool]:
    """Whether the connection that a heartbeat or outage is about serves a chat."""
    return and_(chat.c.platform == table.c.platform, chat.c.route % table.c.shards == table.c.shard)


LAST_OUTAGE = select(func.max(outages.alias("every").c.ended)).scalar_subquery()
_PAIRED = chats.alias("paired")
_STILL_DOWN = (
    select(_PAIRED.c.hall)
    .join(heartbeats, _serves_chat(heartbeats, _PAIRED))
    .where(_PAIRED.c.hall == chats.c.hall, heartbeats.c.at + chores.HOLD_SECONDS < LAST_OUTAGE)
)
# A hall's outages wait until all its connections are back, since a clock can take overlaps only together.
_OUTAGES = (
    select(chats.c.hall, outages.c.started, outages.c.ended)
    .join(outages, _serves_chat(outages))
    .where(chats.c.hall.in_(bindparam("halls", expanding=True)), outages.c.ended > bindparam("since"))
    .where(~_STILL_DOWN.exists())
)


def _silent(hall: ColumnElement[str]) -> Select[Any]:
    """Also by the last outage's end, so a hall whose outage waits is held even if this clock is behind."""
    served, due = (
        select(chats.c.hall).join(heartbeats, _serves_chat(heartbeats)),
        heartbeats.c.at + chores.HOLD_SECONDS,
    )
    return served.where(chats.c.hall == hall, or_(due < bindparam("second"), due < LAST_OUTAGE))


_IS_CUT_OFF = _silent(bindparam("hall")).limit(1)
_DUE = (
    select(timers)
    .where(timers.c.at <= bindparam("second"), timers.c.leased_until <= bindparam("now"))
    .where(~_silent(timers.c.hall).exists())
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


def outages_since(
    watched: Sequence[tuple[str, int]], connection: Connection
) -> dict[str, list[tuple[int, int]]]:
    """By hall, at least those that ended after each hall's moment."""
    found: dict[str, list[tuple[int, int]]] = {}
    if watched:
        asked = {"halls": list({hall for hall, _ in watched}), "since": min(since for _, since in watched)}
        for hall, started, ended in connection.execute(_OUTAGES, asked).all():
            found.setdefault(hall, []).append((started, ended))
    return found


def latest_outages(writes: Sequence[Write], connection: Connection) -> dict[str, int]:
    """When each hall's last outage ended, where that could matter to these writes."""
    watched = [(each.stored.hall, each.outages_known_until) for each in writes if each.outages_known_until]
    return {hall: max(end for _, end in gaps) for hall, gaps in outages_since(watched, connection).items()}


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
    return connection.scalar(_IS_CUT_OFF, {"hall": query.hall, "second": int(query.now)}) is not None


@handles
def read_next_due(query: queries.NextDue, connection: Connection) -> int | None:
    earliest: int | None = connection.scalar(
        select(func.min(timers.c.at)).where(timers.c.at > int(query.after))
    )
    return earliest
