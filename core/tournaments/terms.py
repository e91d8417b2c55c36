"""Checking an organiser's choices, and when a series meets next."""

from dataclasses import replace
from datetime import datetime, time, timedelta

from core.engine.journal import from_json, to_json
from core.machines.ledger import MAX_AMOUNT
from core.machines.machine import Data
from core.machines.refusals import Refusal, whole_number
from core.time_zones import zone_named
from core.tournaments.cup import Terms
from core.tournaments.moves import ChosenTerms

MAX_SIZE, MAX_ROUND_ROBIN, MAX_ROUNDS = 1024, 32, 20
PERIOD_DAYS = {"daily": 1, "weekly": 7}
SERIES_CHECKIN = 15 * 60


def checked(chosen: ChosenTerms, now: int, before: Terms | None = None) -> Terms:
    """New terms, or `before` with some changed. It refuses any that are out of range or do not fit."""
    fields: Data = dict(chosen)
    if "prizes" in chosen:
        fields["prizes"] = tuple(chosen["prizes"])
    terms = replace(before, **fields) if before else Terms(**fields)
    if terms.format == "roundrobin" and "size" not in chosen:
        terms = replace(terms, size=min(terms.size, MAX_ROUND_ROBIN))
    if chosen.get("repeat") and "checkin" not in chosen:
        terms = replace(terms, checkin=terms.checkin or SERIES_CHECKIN)
    whole_number("size", terms.size, 2, MAX_ROUND_ROBIN if terms.format == "roundrobin" else MAX_SIZE)
    whole_number("fee", terms.fee, 0, MAX_AMOUNT)
    if terms.rounds is not None:
        whole_number("rounds", terms.rounds, 1, MAX_ROUNDS)
    if terms.prizes and (sum(terms.prizes) != 100 or min(terms.prizes) < 0):
        raise Refusal("bad_option", "prizes")
    if terms.start is None and (terms.repeat or terms.checkin):
        raise Refusal("bad_option", "needs_start")
    if "start" in chosen and terms.start is not None:
        if terms.start <= now:
            raise Refusal("bad_option", "past")
        local = datetime.fromtimestamp(terms.start, zone_named(terms.timezone))
        terms = replace(terms, local_time=3600 * local.hour + 60 * local.minute + local.second)
    return terms


def next_edition(terms: Terms, now: int) -> Terms:
    """The terms of a series' next tournament, which starts at the same local time.

    Editions whose start passed during an outage are skipped.
    """
    assert terms.start is not None
    zone = zone_named(terms.timezone)
    day, start = datetime.fromtimestamp(terms.start, zone).date(), terms.start
    while start <= max(now, terms.start):
        day += timedelta(days=PERIOD_DAYS[terms.repeat])
        # Wall-clock arithmetic: a time that comes twice is its first, and a skipped one is an hour on.
        start = int((datetime.combine(day, time(), zone) + timedelta(seconds=terms.local_time)).timestamp())
    return replace(terms, start=start)


def as_text(terms: Terms) -> str:
    return to_json(Terms, terms).decode()


def from_text(text: str) -> Terms:
    return from_json(Terms, text)
