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
    case,
    delete,
    false,
    func,
    insert,
    literal_column,
    or_,
    select,
    true,
    update,
)

from core.machines.machine import Ref
from core.store import reads, writes
from core.store.port import Stored, TimerRow
from storage.sql.handlers import handles
from storage.sql.kept import Kept
from storage.sql.rows import CHANNELS_CHAT
from storage.sql.tables import (
    FOR_GOOD,
    attendances,
    channels,
    chats,
    heartbeats,
    identities,
    listings,
    machines,
    notices,
    outages,
    timers,
)

# Someone who has played in another of the hall's chats this much later no longer plays from the first.
MOVED_ON_SECONDS = 3600


def _serves_chat(table: Table, chat: FromClause = chats) -> ColumnElement[bool]:
    """Whether the connection that a heartbeat or outage is about serves a chat."""
    return and_(chat.c.platform == table.c.platform, chat.c.route % table.c.shards == table.c.shard)


def _is_used_by(ref: ColumnElement[str], chat: FromClause) -> ColumnElement[bool]:
    """Whether a machine depends on a chat: it is its hall's only one, or one of its players plays there."""
    other = chats.alias()
    # Nested, and not joined, or SQLite would start from everyone in the chat.
    here, elsewhere, account = attendances.alias(), attendances.alias(), identities.alias()
    has_moved_on = _any(
        account,
        account.c.player == listings.c.player,
        _any(
            elsewhere,
            _of_account(elsewhere, account),
            elsewhere.c.active_at > here.c.active_at + MOVED_ON_SECONDS,
            _any(other, other.c.key == elsewhere.c.chat, other.c.hall == chat.c.hall),
        ),
    )
    attends = _any(
        here,
        _of_account(here, identities),
        here.c.chat == chat.c.key,
        here.c.channel.is_not(None),
        ~has_moved_on,
    )
    plays_there = _any(identities, identities.c.player == listings.c.player, attends)
    is_only_chat = ~_any(other, other.c.hall == chat.c.hall, other.c.key != chat.c.key)
    return or_(is_only_chat, _any(listings, listings.c.ref == ref, plays_there))


def _any(table: FromClause, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    return select(literal_column("1")).select_from(table).where(*conditions).correlate_except(table).exists()


def _of_account(attendance: FromClause, account: FromClause) -> ColumnElement[bool]:
    return and_(attendance.c.platform == account.c.platform, attendance.c.account == account.c.id)


def _silent(hall: ColumnElement[str], ref: ColumnElement[str], before: ColumnElement[bool]) -> Select[Any]:
    """The chats that a machine depends on, and whose connection last beat `before` some moment."""
    chat = chats.alias()
    is_awaited = case((before, _is_used_by(ref, chat)), else_=false())  # Only then are its players looked up.
    served = select(chat.c.key).join(heartbeats, _serves_chat(heartbeats, chat))
    return served.where(chat.c.hall == hall, is_awaited).correlate_except(chat, heartbeats)


LAST_OUTAGE = select(func.max(outages.alias("every").c.ended)).scalar_subquery()
_LAST_OUTAGE = Kept(select(LAST_OUTAGE.label("ended")))
_BEAT_DUE = heartbeats.c.at + writes.HOLD_SECONDS
# A machine's outages wait until all its connections are back, since a clock can take overlaps only together.
_OUTAGES = Kept(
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
_IS_CUT_OFF = Kept(_silent(bindparam("hall"), bindparam("ref"), _IS_LATE).limit(1))
_DUE = Kept(
    select(timers)
    .where(timers.c.at <= bindparam("second"), timers.c.leased_until <= bindparam("now"))
    .where(timers.c.failures < writes.PARKED_AFTER)
    .where(~_silent(timers.c.hall, timers.c.target, _IS_LATE).exists())
    .order_by(timers.c.at, timers.c.id)
    .limit(bindparam("limit"))
    .with_for_update(skip_locked=True, of=timers)
)
_LEASE = Kept(update(timers).where(timers.c.id.in_(bindparam("ids", expanding=True))))
_ITS_OWN = [heartbeats.c[name] == bindparam(f"its_{name}") for name in ("platform", "shard", "shards")]
_LAST_BEAT = Kept(select(heartbeats.c.at).where(*_ITS_OWN).with_for_update())
_BEAT = Kept(update(heartbeats).where(*_ITS_OWN))


def is_away(channel: ColumnElement[str], now: int) -> ColumnElement[bool]:
    """Whether the connection that serves a channel is silent."""
    silent = _any(heartbeats, _serves_chat(heartbeats), now > _BEAT_DUE)
    return _any(channels, channels.c.id == channel, _any(chats, CHANNELS_CHAT, silent))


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


def last_outage(connection: Connection) -> int:
    """When it ended, or 0."""
    return _LAST_OUTAGE.first({}, connection)[0] or 0


def may_be_owed_time(watched_since: int | None, last_outage: int) -> bool:
    """Whether any outage has ended since. Finding out if it counts for a machine is far more costly."""
    return watched_since is not None and watched_since < last_outage


def outages_since(
    watched: Mapping[str, int], last_outage: int, connection: Connection
) -> dict[str, list[tuple[int, int]]]:
    """By machine, the outages of its players' connections that ended after its moment in `watched`."""
    watched = {ref: since for ref, since in watched.items() if may_be_owed_time(since, last_outage)}
    found: dict[str, list[tuple[int, int]]] = {}
    if watched:
        asked = {"refs": list(watched), "since": min(watched.values())}
        for ref, started, ended in _OUTAGES.rows(asked, connection):
            if ended > watched[ref]:
                found.setdefault(ref, []).append((started, ended))
    return found


@handles
def beat(write: writes.Beat, connection: Connection) -> None:
    line, row = write.connection, heartbeats.c
    mine = {"its_platform": line.platform, "its_shard": line.shard, "its_shards": line.shards}
    [last] = _LAST_BEAT.first(mine, connection) or [None]
    if last is None:
        # The number of shards is new, so each of them starts from the longest silence among the old ones.
        last = connection.scalar(select(func.min(row.at)).where(row.platform == line.platform)) or write.now
        connection.execute(delete(heartbeats).where(row.platform == line.platform))
        shared = {"platform": line.platform, "shards": line.shards, "at": last}
        connection.execute(insert(heartbeats), [{**shared, "shard": shard} for shard in range(line.shards)])
    if write.may_rewind and last - write.now > writes.OUTAGE_SECONDS:
        _rewind(write.now, connection)
    if write.now - last > writes.OUTAGE_SECONDS:
        where = {"platform": line.platform, "shard": line.shard, "shards": line.shards}
        connection.execute(insert(outages).values(**where, started=last, ended=write.now))
    if write.now // 60 != last // 60:
        # A write that was prepared while the clock was ahead can land after the rewind.
        _shorten_waits(write.now, writes.LONGEST_WAIT_SECONDS, connection, timers.c.at <= write.now)
    if write.now > last:
        _BEAT.run(mine | {"at": write.now}, connection)


def _rewind(now: int, connection: Connection) -> None:
    """Undo what was written while the clock was ahead, or everything would wait for that time to come."""
    connection.execute(update(heartbeats).where(heartbeats.c.at > now).values(at=now))
    connection.execute(delete(outages).where(outages.c.started >= now))
    connection.execute(update(outages).where(outages.c.ended > now).values(ended=now))
    _shorten_waits(now, writes.OUTAGE_SECONDS, connection, true())


def _shorten_waits(now: int, longest: int, connection: Connection, which_timers: ColumnElement[bool]) -> None:
    """Have leases, back-offs and put-off notices that have over `longest` seconds to go end soon."""
    for wait, rows in (
        (timers.c.leased_until, which_timers),
        (channels.c.leased_until, true()),
        (channels.c.retry_at, true()),
        (channels.c.closed_until, true()),
        (notices.c.not_before, true()),
    ):
        too_long = update(wait.table).where(rows, wait > now + longest, wait < FOR_GOOD)
        connection.execute(too_long.values({wait: now + writes.OUTAGE_SECONDS}))


@handles
def read_shared_time(query: reads.SharedTime, connection: Connection) -> float | None:
    if connection.dialect.name != "postgresql":
        return None
    return float(connection.execute(select(func.extract("epoch", func.clock_timestamp()))).scalar_one())


@handles
def timer_failed(write: writes.TimerFailed, connection: Connection) -> int:
    this = timers.c.id == write.id
    earlier: int | None = connection.scalar(select(timers.c.failures).where(this).with_for_update())
    if earlier is None:
        return 0
    wait = writes.RETRY_SECONDS[min(earlier, len(writes.RETRY_SECONDS) - 1)]
    values = {"failures": earlier + 1, "error": write.error, "leased_until": write.now + wait}
    connection.execute(update(timers).where(this).values(values))
    return earlier + 1


@handles
def retry_parked(write: writes.RetryParked, connection: Connection) -> None:
    parked = timers.c.failures >= writes.PARKED_AFTER
    connection.execute(update(timers).where(parked).values(failures=writes.PARKED_AFTER - 1, leased_until=0))


@handles
def read_parked_timers(query: reads.ParkedTimers, connection: Connection) -> list[reads.ParkedTimer]:
    row = timers.c
    # Only a timer that is due can have failed, so the index on `at` keeps this short.
    parked = select(row.target, row.hall, row.error).where(
        row.at <= query.now, row.failures >= writes.PARKED_AFTER
    )
    found = connection.execute(parked.order_by(row.at))
    return [reads.ParkedTimer(Ref.parse(target), hall, error) for target, hall, error in found]


@handles
def lease_timers(write: writes.LeaseTimers, connection: Connection) -> list[TimerRow]:
    rows = _DUE.rows({"second": int(write.now), "now": write.now, "limit": write.limit}, connection)
    if rows:
        _LEASE.run({"ids": [row.id for row in rows], "leased_until": write.until}, connection)
    return [TimerRow(row.id, row.hall, Ref.parse(row.target), row.at, row.blob) for row in rows]


def is_cut_off(machine: Stored, at: int, connection: Connection) -> bool:
    """Whether a connection that a machine's players use had fallen silent by then."""
    asked = {"hall": machine.hall, "ref": str(machine.ref), "second": at}
    return _IS_CUT_OFF.first(asked, connection) is not None


@handles
def read_next_due(query: reads.NextDue, connection: Connection) -> int | None:
    times = (timers.c.at, notices.c.not_before)
    found = [connection.scalar(select(func.min(at)).where(at > int(query.after))) for at in times]
    return min(filter(None, found), default=None)
