"""Time zones as a hall stores them: a name from the tz database, or a fixed offset such as `UTC+05:30`."""

from datetime import date, datetime, time, tzinfo
from zoneinfo import ZoneInfo


def zone_named(name: str) -> tzinfo:
    if name.startswith(("UTC+", "UTC-")):
        zone = datetime.strptime(name, "UTC%z").tzinfo
        assert zone is not None
        return zone
    return ZoneInfo(name)


def date_in(zone: str, moment: float) -> date:
    return datetime.fromtimestamp(moment, zone_named(zone)).date()


def start_of(day: date, zone: str) -> int:
    """The first moment of a date, which is not 00:00 where the clocks go forward at midnight."""
    return int(datetime.combine(day, time(), zone_named(zone)).timestamp())
