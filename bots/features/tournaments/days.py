"""Reading the day of a start time: `tomorrow`, `next friday`, `15 de enero`, `15.01.2027`."""

import re
from contextlib import suppress
from datetime import date, timedelta

from bots.dispatch.date_words import NamedDay, named_day

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DAYS_AHEAD = {"today": 0, "tomorrow": 1}
JUST_PAST = timedelta(30)  # A date this recent is a slip, rather than a plan for eleven months' time.
YEAR_FIRST = re.compile(r"([0-9]{4})([-/.])([0-9]{1,2})\2([0-9]{1,2})")
YEAR_LAST = re.compile(r"([0-9]{1,2})([-/.])([0-9]{1,2})(?:\2([0-9]{4}|[0-9]{2}))?\.?")
# In a longer text, `7.10` alone is more likely a time of day.
IN_EITHER_ORDER = re.compile(
    r"(?<![0-9:./+-])(0?[1-9]|1[0-2])(?:[/-]|\.(?=[0-9]+\.[0-9]|\S+ .*[0-9]))(0?[1-9]|1[0-2])(?![0-9:])"
)
DAY_OF_MONTH = re.compile(r"the ([0-9]{1,2})(?:st|nd|rd|th)?|([0-9]{1,2}) ?(?:st|nd|rd|th)")


def days_named(text: str, today: date) -> list[list[date]]:
    """Each reading of a day, as the dates that it could be, earliest first: `friday` on a Friday has two."""
    words = [word for word in text.split() if word not in ("on", "next")]
    if not words:
        return []
    days = _named(" ".join(words))
    if not days and len(words) > 1:
        return _weekday_and_date([word for word in words if word != "the"], today)
    return [dates for day in days if (dates := _dates(day, today, skips_today="next" in text.split()))]


def could_be_either_order(text: str) -> bool:
    """Whether a text has a date like `03/04`, which is day first to some people and month first to others."""
    found = IN_EITHER_ORDER.search(text)
    return found is not None and int(found[1]) != int(found[2])


def _named(text: str) -> list[NamedDay]:
    if found := DAY_OF_MONTH.fullmatch(text):
        return [NamedDay(day=int(found[1] or found[2]))]
    text = " ".join(word for word in text.split() if word not in ("the", "th"))
    if text in DAYS_AHEAD or re.fullmatch(r"\+[0-9]{1,4}", text):
        return [NamedDay(ahead=DAYS_AHEAD[text] if text in DAYS_AHEAD else int(text))]
    if weekdays := [
        number for number, name in enumerate(WEEKDAYS) if len(text) >= 3 and name.startswith(text)
    ]:
        return [NamedDay(weekday=weekdays[0])]
    if found := YEAR_FIRST.fullmatch(text):
        return [NamedDay(year=int(found[1]), month=int(found[3]), day=int(found[4]))]
    if found := YEAR_LAST.fullmatch(text):
        first, second, year = int(found[1]), int(found[3]), int(found[4]) if found[4] else None
        year = year + 2000 if year is not None and year < 100 else year
        return [NamedDay(day=first, month=second, year=year), NamedDay(day=second, month=first, year=year)]
    # dateparser would take the date of `monday 15 January`, and overlook that it is a Friday.
    if len(words := text.split()) > 1 and any(day.weekday is not None for day in _named(words[0])):
        return []
    named = named_day(text) if text else None
    return [named] if named else []


def _weekday_and_date(words: list[str], today: date) -> list[list[date]]:
    """`friday 15 January` is one reading if that date is a Friday. Otherwise either part may be the slip."""
    weekday = next((day for day in _named(words[0]) if day.weekday is not None), None)
    named = [day for day in _named(" ".join(words[1:])) if day.day is not None] if weekday else []
    readings = [dates for day in named if (dates := _dates(day, today))]
    if weekday is None or not readings:
        return []
    agreeing = [[each] for dates in readings for each in dates if each.weekday() == weekday.weekday]
    return agreeing or [*readings, _dates(weekday, today)]


def _dates(named: NamedDay, today: date, *, skips_today: bool = False) -> list[date]:
    if named.ahead is not None:
        return [today + timedelta(named.ahead)]
    if named.weekday is not None:
        week = (today + timedelta(ahead) for ahead in range(skips_today, 8))
        return [day for day in week if day.weekday() == named.weekday]
    if named.month is None:
        months = (today + timedelta(ahead) for ahead in range(63))
        return [day for day in months if day.day == named.day][:2]
    assert named.day is not None
    for year in range(today.year - 1, today.year + 5) if named.year is None else [named.year]:
        with suppress(ValueError):
            if (day := date(year, named.month, named.day)) >= today - JUST_PAST or named.year is not None:
                return [day]
    return []
