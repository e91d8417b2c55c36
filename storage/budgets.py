"""Sliding windows of what has been sent to the platforms."""

from sqlalchemy import Connection, delete, func, insert, select

from core import chores
from storage.handlers import handles
from storage.tables import spendings

BUDGET_LOCK = int.from_bytes(b"spending")


@handles
def spend(chore: chores.Spend, connection: Connection) -> float:
    if connection.dialect.name == "postgresql":  # One lock will do: platforms allow under 100 sends a second.
        connection.execute(select(func.pg_advisory_xact_lock(BUDGET_LOCK)))
    row = spendings.c
    connection.execute(delete(spendings).where(row.until <= chore.now))
    counted = select(row.key, row.until).where(row.key.in_([limit.key for limit in chore.limits]))
    uses = connection.execute(counted.order_by(row.until)).all()
    free_at = chore.now
    for limit in chore.limits:
        ends = [use.until for use in uses if use.key == limit.key]
        if len(ends) >= limit.most:
            free_at = max(free_at, ends[-limit.most])
    if free_at == chore.now:
        rows = [{"key": limit.key, "until": chore.now + limit.seconds} for limit in chore.limits]
        connection.execute(insert(spendings), rows)
    return free_at - chore.now
