"""Reading a start time as people type it: a time of day, perhaps with a day and a zone, or a wait."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta, tzinfo

from bots.dispatch.unclear import Reading, Unclear
from bots.dispatch.values import NUMBERS, parse_duration, plain
from bots.dispatch.vocabulary import Vocabulary, folded
from bots.dispatch.zones import zones_named
from bots.features.tournaments.days import could_be_either_order, days_named
from bots.presentation.text import When, cmsg
from core.machines.refusals import Refusal
from core.time_zones import zone_named

LONGEST_TEXT = 80
LONGEST_ZONE = 4  # Words, as in `hora de Buenos Aires`.
DAY = 86400
FURTHEST = 366 * DAY  # The same date next year is allowed, even across a leap day.
DISCORD_TIME = re.compile(r"<t:([0-9]{1,11})(?::[a-z])?>")
WITH_OFFSET = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}[t ][0-9:.]{5,}(?:z|[+-][0-9:]+)")

WAITS = Vocabulary(cmsg("words to type", "in: in, after, from now"))
TIME_WORDS = Vocabulary(
    cmsg(
        "words to type",
        "am: a.m., a.m; pm: p.m., p.m; oclock: o'clock, h; .30: half past; .15: quarter past; "
        "noon: midday, 12 noon; midnight: 12 midnight; morning: in the morning; "
        "afternoon: in the afternoon; evening: in the evening; night: at night; today night: tonight; "
        "today morning: this morning; today afternoon: this afternoon; today evening: this evening; "
        "on: this, coming; +2: day after tomorrow",
    )
)
PART = re.compile(r"\b(?:morning|afternoon|evening|night)\b")
_HOUR, _MINUTE = r"(?<![\w:./+-])(?P<hour>[0-9]{1,2})", r"(?:(?P<mark>[:.])(?P<minute>[0-9]{2})(?::00)?)?"
_END = r"(?![\w/-]|[:.][0-9])"
# The ways to give a time of day, surest first, since `15.01` and `7` could also be dates.
CLOCKS = [
    re.compile(_HOUR + _MINUTE + after + _END)
    for after in (r" ?(?P<half>[ap]m)", r"(?<=:[0-9]{2})(?: oclock)?", " oclock")
] + [
    re.compile(before + _HOUR + _MINUTE + _END + after)
    for before, after in ((r"(?<=\bat )", ""), ("", f"(?= {PART.pattern})"), ("", "$"))
]

Moments = list[int]  # One reading of a text. It means the first of these that is still to come.


def parse_start(text: str, now: int, timezone: str) -> int:
    """Unix seconds for `2027-03-21 19:00`, `tomorrow at 8pm`, `friday 19:00 UTC` or `in 2 hours`.

    It may be slow the first time, so call it in a thread.
    """
    readings = _readings(text, now, zone_named(timezone))
    is_either = could_be_either_order(text)
    if not readings:
        why = "ambiguous_date" if is_either else "no_clock" if _is_only_a_day(text, now) else "start"
        raise Refusal("bad_option", why, given=text)
    coming = sorted({min(later) for each in readings if (later := [at for at in each if at > now])})
    starts = [at for at in coming if at <= now + FURTHEST]
    if not starts:
        raise Refusal("bad_option", "too_far" if coming else "past", given=text)
    if len(starts) > 1 or is_either:
        choices = [Reading(When(at), {"start": f"@{at}"}) for at in starts]
        raise Unclear(choices, "ambiguous_date" if is_either else "unclear", given=text)
    return starts[0]


def looks_like_start(text: str) -> bool:
    """Whether words typed without a name are a time. A bare `7` or `2h` is left for another option."""
    return parse_duration(text) is None and bool(_readings(text, 0, zone_named("UTC")))


def _readings(text: str, now: int, zone: tzinfo) -> list[Moments]:
    text = folded(plain(text))
    if len(text) > LONGEST_TEXT or text.isdecimal():  # A bare `7` could be an hour, a day or a wait.
        return []
    if stamp := DISCORD_TIME.fullmatch(text):
        return [[int(stamp[1])]]
    if WITH_OFFSET.fullmatch(text):
        try:
            return [[int(datetime.fromisoformat(text.upper()).timestamp())]]
        except ValueError:
            return []
    wait = parse_duration(WAITS.rewritten(text).removeprefix("in ").removesuffix(" in"))
    waits = [] if wait is None else [[now + wait]]
    if waits and parse_duration(text) is None:  # Without its `in`, `19h` may also be a time of day.
        return waits
    return waits + (_in_zone(text, now, zone) or list(_in_named_zone(text, now)))


def _in_named_zone(text: str, now: int) -> Iterator[Moments]:
    words = re.sub(r"(?<=:[0-9]{2})(?=[+z]|utc|gmt)", " ", text).split()
    for count in range(1, min(len(words), LONGEST_ZONE + 1)):
        for zone in zones_named(" ".join(words[-count:]), now):
            yield from _in_zone(" ".join(words[:-count]), now, zone_named(zone))


def _in_zone(text: str, now: int, zone: tzinfo) -> list[Moments]:
    day_words, minutes = _split_clock(_in_our_words(text))
    if not minutes:
        return []
    today = datetime.fromtimestamp(now, zone).date()
    if day_words:
        return [_moments(days, each, zone) for days in days_named(day_words, today) for each in minutes]
    return [_moments([today, today + timedelta(1)], each % (24 * 60), zone) for each in minutes]


def _is_only_a_day(text: str, now: int) -> bool:
    words = PART.sub("", _in_our_words(plain(text))) if len(text) <= LONGEST_TEXT else ""
    return bool(days_named(words, datetime.fromtimestamp(now, zone_named("UTC")).date()))


def _in_our_words(text: str) -> str:
    """Any language's words for a time of day as the English that `CLOCKS` knows, and `in 2 days` as `+2`."""
    waiting = WAITS.rewritten(text)
    for pattern in (r"\bin (\w+ \w+)", r"\bin (\w+)"):
        found = re.search(pattern, waiting)
        if found and (seconds := parse_duration(found[1])) and seconds % DAY == 0:
            text = waiting.replace(found[0], f"+{seconds // DAY}")
            break
    text = re.sub(r"(?<=[0-9])t(?=[0-9])", " ", re.sub(r"(?<=[0-9])h(?=[0-9]{2})", ":", text))
    text = re.sub(r"(?<=[0-9]) (?=\.[0-9]{2})", "", TIME_WORDS.rewritten(NUMBERS.rewritten(text)))
    return re.sub(r"(?<![0-9])(\.[0-9]{2}) ([0-9]{1,2})", r"\2\1", text)


def _split_clock(text: str) -> tuple[str, list[int]]:
    """The words that are left for the day, and the minutes after its start that the time of day could
    mean.
    """
    if named := re.search(r"\b(?:noon|midnight)\b", text):
        found, minutes = named, [12 * 60] if named[0] == "noon" else [0, 24 * 60]
    elif clock := next(filter(None, (pattern.search(text) for pattern in CLOCKS)), None):
        part = PART.search(text)
        hours, minute = _hours(clock, part[0] if part else ""), int(clock["minute"] or 0)
        found, minutes = clock, [60 * hour + minute for hour in hours if minute < 60]
    else:
        return text, []
    rest = PART.sub("", f"{text[: found.start()]} {text[found.end() :]}", count=1)
    return " ".join(word for word in rest.replace(",", " ").split() if word != "at"), minutes


def _hours(clock: re.Match[str], part: str) -> list[int]:
    """The hours that a clock could mean. The small hours of a day's night may be those of the next day."""
    hour, is_exact = int(clock["hour"]), clock["mark"] == ":" or clock["hour"].startswith("0")
    if half := clock.groupdict().get("half"):
        if not 1 <= hour <= 12:
            return []
        hour = hour % 12 + (12 if half == "pm" else 0)
        return [hour, hour + 24] if part == "night" and hour < 6 else [hour]
    if hour > 12:
        # With nothing to mark it as an hour, the 15 of `friday 15` or `15.01` is as likely a day.
        is_unmarked = (
            clock.re is CLOCKS[-1]
            and not part
            and (clock["minute"] is None or 1 <= int(clock["minute"]) <= 12)
        )
        return [] if hour > 23 or part == "morning" or is_unmarked else [hour]
    if part == "morning":
        return [hour % 12]
    if part == "afternoon":
        return [hour if hour >= 10 else hour + 12]
    if part:
        return [hour % 12, hour % 12 + 24] if hour % 12 < (6 if part == "night" else 1) else [hour + 12]
    return [hour] if is_exact or hour == 12 else [hour, hour + 12]


def _moments(days: list[date], minutes: int, zone: tzinfo) -> Moments:
    """A time comes twice when the clocks go back. One that they skip moves forward with them."""
    moments = []
    for day in days:
        local = datetime.combine(min(day, date(9000, 1, 1)), time(), zone) + timedelta(minutes=minutes)
        first, second = (int(local.replace(fold=fold).timestamp()) for fold in (0, 1))
        moments += [first, second] if second > first else [first]
    return moments
