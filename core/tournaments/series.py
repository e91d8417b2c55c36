"""A repeating tournament: when it meets next, its bonus, and resting when nobody comes."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from core.frozen import replace
from core.machines.chance import keyed
from core.machines.ids import MATCH_ID_LENGTH, spell
from core.machines.machine import Due, Move
from core.tournaments.cup import Terms, tournament_ref
from core.tournaments.moves import OpenCup
from core.tournaments.terms import as_text
from core.tournaments.update import TIE_BREAK_ROUND, CupUpdate

PERIOD_DAYS = {"daily": 1, "weekly": 7, "fortnightly": 14}
REPEATS = (*PERIOD_DAYS, "monthly")
EMPTY_BEFORE_REST = 4
RESTING = "resting"  # The `end_reason` of the last edition of a series that rests, and its board.


def next_edition(terms: Terms, now: int) -> Terms:
    """The terms of a series' next tournament, which starts at the same local time.

    Editions whose start passed during an outage are skipped.
    """
    assert terms.start is not None
    zone = ZoneInfo(terms.timezone)
    day, start = datetime.fromtimestamp(terms.start, zone).date(), terms.start
    week = (terms.month_week or (day.day + 6) // 7) if terms.repeat == "monthly" else 0
    while start <= max(now, terms.start):
        day = _in_next_month(day, week) if week else day + timedelta(days=PERIOD_DAYS[terms.repeat])
        # Wall-clock arithmetic: a time that comes twice is its first, and a skipped one is an hour on.
        start = int((datetime.combine(day, time(), zone) + timedelta(seconds=terms.local_time)).timestamp())
    return replace(terms, start=start, month_week=week)


def _in_next_month(day: date, week: int) -> date:
    """The same weekday in that week of the next month. A fifth means the last."""
    month = day.month % 12 + 1
    later = (day + timedelta(weeks=weeks) for weeks in range(1, 11))
    return [each for each in later if each.month == month][:week][-1]


def open_next_edition(update: CupUpdate, empty_before: int = 0) -> None:
    """Open the next tournament of a series. A plain `bonus` was a gift to this edition alone."""
    cup = update.cup
    if not cup.terms.repeat:
        return
    secret = keyed(update.context.secrets.secret(TIE_BREAK_ROUND + 1), "next edition")
    name = spell(update.draws(TIE_BREAK_ROUND + 1, "next edition"), MATCH_ID_LENGTH)
    args = OpenCup(
        channel=cup.channel,
        edition=as_text(next_edition(cup.terms, update.now)),
        follows=update.context.ref.id,
        empty_before=empty_before,
        # Not before this one was due, or starting each early would empty the house.
        bonus_at=max(update.now, cup.terms.start or 0),
    )
    move = Move("open", cup.organiser, args, creates="tournament", secret=secret)
    update.sends.append(Due(move, at=update.now, to=tournament_ref(name)))


def settle_bonus(update: CupUpdate) -> None:
    """Take the series' bonus from the house, or give back what the terms no longer ask for."""
    cup = update.cup
    owed = cup.terms.seriesbonus - cup.series_paid
    update.collect(None, max(0, owed), "bonus")
    update.pay(None, max(0, -owed), "refund")
    update.change(bonus=cup.bonus + owed, series_paid=cup.terms.seriesbonus)
