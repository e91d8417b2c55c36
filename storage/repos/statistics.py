"""A hall's players, matches and chips, week by week."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, and_, case, func, literal, select, union

from core.machines import ledger
from core.store import dealings
from storage.repos.ledger import first_posting_since
from storage.sql.handlers import handles
from storage.sql.tables import accounts, listings, postings

PLAYING = ("stake", "fee", "topup", "daily")  # The reasons of the ledger lines that count as playing.


@handles
def read_weeks(query: dealings.Weeks, connection: Connection) -> list[dealings.Week]:
    hall, starts, own, row = query.hall, query.starts, postings.c, listings.c
    lately = own.id >= first_posting_since(starts[0], connection)
    posted, seats = _week_of(own.at, starts), listings.alias("seats")
    ended = and_(row.hall == hall, row.player == "", row.board == "ended", row.rank >= starts[0])
    mint, house = ledger.mint(hall), ledger.house(hall)

    def by_week(rows: Any) -> dict[int, int]:
        """Adds up rows of a week and a number."""
        week, number = rows.subquery().c
        return {
            each: int(total)
            for each, total in connection.execute(select(week, func.sum(number)).group_by(week))
        }

    seated = (
        select(_week_of(row.rank, starts), literal(ledger.wallet(hall, "")) + seats.c.player)
        .join_from(listings, seats, seats.c.ref == row.ref)
        .where(ended, seats.c.player != "")
    )
    paying = (
        select(posted, own.account)
        .join_from(accounts, postings, own.account == accounts.c.id)
        .where(accounts.c.hall == hall, accounts.c.kind == "wallet", lately, own.reason.in_(PLAYING))
    )
    totals = [
        by_week(select(union(seated, paying).subquery().c.week, literal(1))),
        by_week(select(_week_of(row.rank, starts), literal(1)).where(ended)),
        by_week(select(posted, -own.amount).where(own.account == mint, lately, own.amount < 0)),
        by_week(
            select(posted, own.amount).where(
                own.account.in_([mint, house]), lately, own.amount > 0, own.other.not_in([mint, house])
            )
        ),
    ]
    return [
        dealings.Week(start, *(each.get(week, 0) for each in totals)) for week, start in enumerate(starts)
    ]


def _week_of(moment: Any, starts: Sequence[int]) -> Any:
    return case(*reversed([(moment >= start, week) for week, start in enumerate(starts)]), else_=-1).label(
        "week"
    )
