"""The names of days, months and units of time in our languages, as dateparser knows them.

Given a whole phrase, dateparser guesses: it drops the hour from `tomorrow at 9`, and takes `7` for July. So
it is asked only about a day or a unit, from a fixed date, and only the parts that were named are kept.
Its first use is slow, so these functions belong in a thread.
"""

from datetime import datetime, timedelta
from functools import cache, lru_cache
from typing import Any

from bots.presentation.locales import languages
from core.frozen import frozen

BASE = datetime(2024, 1, 1)  # noqa: DTZ001 (In a leap year, so that 29 February is a date.)
WHOLE_DATE = ("year", "month", "day")


@frozen
class NamedDay:
    """A day as it was named: by how far `ahead` it is, by its `weekday`, or by some parts of its date."""

    ahead: int | None = None
    weekday: int | None = None
    day: int | None = None
    month: int | None = None
    year: int | None = None


@lru_cache(1024)
def unit_seconds(word: str) -> int | None:
    """The length of a unit such as `mins` or `días`. Months and years have none."""
    one = _parsed(f"1 {word}", "relative-time")
    if one is None or one.period not in ("day", "week") or one.date_obj <= BASE:
        return None
    two, length = _parsed(f"2 {word}", "relative-time"), one.date_obj - BASE
    return length // timedelta(seconds=1) if two and two.date_obj == BASE + 2 * length else None


@lru_cache(1024)
def named_day(text: str) -> NamedDay | None:
    """The day in `mañana`, `пятницу` or `15 January`. Anything more or less than a day gives None."""
    has_digits = any(map(str.isdigit, text))
    if not has_digits and (found := _parsed(text, "relative-time")):
        return NamedDay(ahead=(found.date_obj - BASE).days) if found.parts == WHOLE_DATE else None
    found = _parsed(text, "absolute-time") if any(map(str.isalpha, text)) else None
    if found is None or found.parts not in (WHOLE_DATE, WHOLE_DATE[1:]):
        return None
    named = found.date_obj
    if found.parts != WHOLE_DATE:
        return NamedDay(day=named.day, month=named.month)
    if has_digits:
        return NamedDay(day=named.day, month=named.month, year=named.year)
    return NamedDay(weekday=named.weekday()) if named >= BASE else None


def _parsed(text: str, way: str) -> Any:
    found = _parser(way).get_date_data(text)
    return found if found.date_obj and found.date_obj.tzinfo is None else None


@cache
def _parser(way: str) -> Any:
    from dateparser.date import DateDataParser  # Most processes never need it.

    settings = {"PARSERS": [way], "RELATIVE_BASE": BASE, "PREFER_DATES_FROM": "future", "TIMEZONE": "UTC"}
    return DateDataParser(languages=list(languages()), settings=settings)
