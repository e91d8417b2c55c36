"""Reading a start time as people type it, in the hall's time zone."""

import re
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from bots.dispatch.values import parse_duration
from core.machines.refusals import Refusal

LONGEST_TEXT = 64
FURTHEST = 366 * 86400  # The same date next year is allowed, even across a leap day.
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DAYS_AHEAD = {"today": 0, "tomorrow": 1}
CLOCK = re.compile(r"(?:at )?(\d{1,2})(?::(\d\d))? ?([ap]m)?", re.ASCII)
DATED = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)[t ](.+)", re.ASCII)
NAMED_DAY = re.compile(r"([a-z]{3,}),? (.+)")
DAY_OR_MONTH_FIRST = re.compile(r"\d\d?([/.-])\d\d?\1\d|\d\d?/\d", re.ASCII)


def parse_start(text: str, now: int, timezone: str) -> int:
    """Unix seconds for `2027-03-21 19:00`, `sunday 19:00`, `tomorrow 7:30pm`, `7pm` or `in 2h`."""
    tidy = " ".join(text.lower().split())
    if DAY_OR_MONTH_FIRST.match(tidy):
        raise Refusal("bad_option", "ambiguous_date", given=text)
    readings = _readings(tidy, now, ZoneInfo(timezone)) if len(tidy) <= LONGEST_TEXT else []
    if not readings:
        raise Refusal("bad_option", "start", given=text)
    start = next((reading for reading in readings if reading > now), None)
    if start is None:
        raise Refusal("bad_option", "past", given=text)
    if start > now + FURTHEST:
        raise Refusal("bad_option", "too_far", given=text)
    return start


def _readings(text: str, now: int, zone: ZoneInfo) -> list[int]:
    """The moments that `text` could mean, earliest first."""
    if text.startswith("in "):
        seconds = parse_duration(text.removeprefix("in "))
        return [] if seconds is None else [now + seconds]
    days, rest = _days(text, datetime.fromtimestamp(now, zone).date())
    clock = _clock(rest)
    if clock is None:
        return []
    return [moment for day in days for moment in _moments(datetime.combine(day, clock, zone))]


def _days(text: str, today: date) -> tuple[list[date], str]:
    """The days that `text` could mean, and the part of it that should be the time of day."""
    if dated := DATED.fullmatch(text):
        try:
            return [date(int(dated[1]), int(dated[2]), int(dated[3]))], dated[4]
        except ValueError:
            return [], dated[4]
    if named := NAMED_DAY.fullmatch(text):
        return [today + timedelta(ahead) for ahead in _days_ahead(named[1], today)], named[2]
    return [today, today + timedelta(1)], text


def _days_ahead(word: str, today: date) -> list[int]:
    if word in DAYS_AHEAD:
        return [DAYS_AHEAD[word]]
    return [ahead for ahead in range(8) if WEEKDAYS[(today.weekday() + ahead) % 7].startswith(word)]


def _clock(text: str) -> time | None:
    """The time of day in `19:00`, `7pm` or `7:30 pm`. A bare `7` could be either, so it gives None."""
    found = CLOCK.fullmatch(text)
    if found is None or not (found[2] or found[3]):
        return None
    hour, minute = int(found[1]), int(found[2] or 0)
    if found[3]:
        if not 1 <= hour <= 12:
            return None
        hour = hour % 12 + (12 if found[3] == "pm" else 0)
    return time(hour, minute) if hour < 24 and minute < 60 else None


def _moments(local: datetime) -> list[int]:
    """The Unix seconds that a local time could mean.

    A time comes twice when the clocks go back. One that they skip moves forward with them.
    """
    first, second = (int(local.replace(fold=fold).timestamp()) for fold in (0, 1))
    return [first, second] if second > first else [first]
