"""Sliding windows of what has been sent to the platforms."""

from sqlalchemy import Connection, delete, func, insert, select

from core.store import writes
from storage.sql.handlers import handles
from storage.sql.tables import spendings

BUDGET_LOCK = int.from_bytes(b"spending")


@handles
def spend(write: writes.Spend, connection: Connection) -> float:
    if connection.dialect.name == "postgresql":  # One lock will do: platforms allow under 100 sends a second.
        connection.execute(select(func.pg_advisory_xact_lock(BUDGET_LOCK)))
    row = spendings.c
    connection.execute(delete(spendings).where(row.until <= write.now))
    counted = select(row.key, row.until).where(row.key.in_([limit.key for limit in write.limits]))
    uses = connection.execute(counted.order_by(row.until)).all()
    free_at = write.now
    for limit in write.limits:
        latest = (
            write.now + limit.seconds + writes.OUTAGE_SECONDS
        )  # Later ones are from before the clock went back.
        ends = [use.until for use in uses if use.key == limit.key and use.until <= latest]
        if len(ends) >= limit.most:
            free_at = max(free_at, ends[-limit.most])
    if free_at == write.now:
        rows = [{"key": limit.key, "until": write.now + limit.seconds} for limit in write.limits]
        connection.execute(insert(spendings), rows)
    return free_at - write.now
