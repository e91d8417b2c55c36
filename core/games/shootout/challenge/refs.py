"""The addresses of the challenge's machines."""

from core.api import Ref

CALENDAR, DAY = "shootout_calendar", "shootout_challenge"


def calendar_ref(hall: str) -> Ref:
    return Ref(CALENDAR, hall)


def day_ref(hall: str, day: str) -> Ref:
    return Ref(DAY, f"{hall}.{day}")
