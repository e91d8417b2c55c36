"""Clears rows that have done their work. The journal and the ledger are never cleared."""

from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, and_, delete, func, or_, select, tuple_

from core.store import reads, writes
from storage.repos.outbox import remove_notices
from storage.sql.handlers import handles
from storage.sql.tables import (
    CODES,
    cards,
    channels,
    importings,
    journal,
    listings,
    machines,
    notices,
    offers,
    outages,
    problems,
    reasons,
    receipts,
    spendings,
    web_sessions,
)

OUTAGE_KEPT_SECONDS = CODE_KEPT_SECONDS = 7 * 86400
DRAFT_KEPT_SECONDS = 60  # So that none is cleared by one worker as another confirms it.
CARD_NOTICE_SECONDS = 30 * 86400  # A card is drawn afresh, so it is worth sending for longer than news.


@handles
def prune(write: writes.Prune, connection: Connection) -> int:
    now, limit = write.now, write.limit
    has_lapsed = importings.c.expires < now - DRAFT_KEPT_SECONDS
    spent: dict[Table, ColumnElement[bool]] = {
        receipts: receipts.c.expires < now,
        reasons: reasons.c.expires < now,
        web_sessions: web_sessions.c.expires < now,
        offers: offers.c.importing.in_(select(importings.c.id).where(has_lapsed)),
        importings: and_(has_lapsed, ~select(offers).where(offers.c.importing == importings.c.id).exists()),
        spendings: spendings.c.until <= now,
        problems: problems.c.at < now - writes.PROBLEM_SECONDS,
        outages: _is_made_up_for(now),
        cards: _shows_what_has_ended(),
    }
    counts = [_give_up_notices(now, limit, connection), _clear_codes(now, limit, connection)]
    return max(*counts, *(_clear(table, where, limit, connection) for table, where in spent.items()))


def _clear(table: Table, where: ColumnElement[bool], limit: int, connection: Connection) -> int:
    key: Any = tuple_(*table.primary_key)
    found = select(*table.primary_key).where(where).limit(limit).correlate(None)
    return connection.execute(delete(table).where(key.in_(found))).rowcount


def _is_made_up_for(now: int) -> ColumnElement[bool]:
    """Whether an outage is old, and no machine with a running clock may still be owed it."""
    since = machines.c.watched_since
    earliest = select(func.min(since)).where(since.is_not(None)).scalar_subquery()
    return and_(outages.c.ended < now - OUTAGE_KEPT_SECONDS, outages.c.ended <= func.coalesce(earliest, now))


def _shows_what_has_ended() -> ColumnElement[bool]:
    """Whether a card's match or cup is over, with its last edit made or given up."""
    is_running = select(listings.c.id).where(
        listings.c.ref == cards.c.ref, listings.c.board.in_(reads.OPEN_BOARDS)
    )
    is_owed = select(notices.c.id).where(notices.c.channel == cards.c.channel, notices.c.ref == cards.c.ref)
    # A game's own machines need have no listings.
    is_listed_kind = or_(cards.c.ref.startswith("match:"), cards.c.ref.startswith("tournament:"))
    return and_(is_listed_kind, ~is_running.exists(), ~is_owed.exists())


def _give_up_notices(now: int, limit: int, connection: Connection) -> int:
    """The announcer gives up old notices too, but only on the platforms that it is serving."""
    is_stale = or_(
        and_(notices.c.event.is_not(None), notices.c.at < now - writes.NEWS_SECONDS),
        notices.c.at < now - CARD_NOTICE_SECONDS,
    )
    stale = connection.execute(
        select(notices.c.id, channels.c.hall)
        .outerjoin(channels, channels.c.id == notices.c.channel)
        .where(is_stale)
        .order_by(notices.c.id)
        .limit(limit)
    ).all()
    for hall in dict.fromkeys(row.hall for row in stale):
        remove_notices([row.id for row in stale if row.hall == hall], hall, now, connection, given_up=True)
    return len(stale)


def _clear_codes(now: int, limit: int, connection: Connection) -> int:
    """A code that is gone gets the same answer as one that is used or expired."""
    issued = select(journal.c.at).where(journal.c.ref == machines.c.ref, journal.c.rev == 1).scalar_subquery()
    old = select(machines.c.ref).where(CODES, issued < now - CODE_KEPT_SECONDS).limit(limit)
    if refs := connection.scalars(old).all():
        for table in (machines, listings):
            connection.execute(delete(table).where(table.c.ref.in_(refs)))
    return len(refs)
