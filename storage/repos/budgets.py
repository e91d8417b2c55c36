"""Sliding windows of what has been sent to the platforms."""

from sqlalchemy import Connection, bindparam, delete, func, select

from core.store import writes
from storage.sql.bulk import insert_all
from storage.sql.handlers import handles
from storage.sql.kept import Kept
from storage.sql.tables import spendings

BUDGET_LOCK = int.from_bytes(b"spending")
_LOCK = Kept(select(func.pg_advisory_xact_lock(BUDGET_LOCK)))
_CLEAR = Kept(delete(spendings).where(spendings.c.until <= bindparam("now")))
_USES = Kept(
    select(spendings.c.key, spendings.c.until)
    .where(spendings.c.key.in_(bindparam("keys", expanding=True)))
    .order_by(spendings.c.until)
)


@handles
def spend(write: writes.Spend, connection: Connection) -> float:
    if connection.dialect.name == "postgresql":  # One lock will do: platforms allow under 100 sends a second.
        _LOCK.run({}, connection)
    _CLEAR.run({"now": write.now}, connection)
    uses = _USES.rows({"keys": [limit.key for limit in write.limits]}, connection)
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
        insert_all(spendings, rows, connection)
    return free_at - write.now
