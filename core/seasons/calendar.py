"""When a season ends."""

from datetime import date

from core.time_zones import date_in, start_of

OFF = "off"
MONTHS = {"monthly": 1, "quarterly": 3}
# The same midnight comes up to 26 hours apart in two zones. It must not end two seasons.
ZONES_APART_SECONDS = 2 * 86400


def next_end(period: str, zone: str, after: float) -> int:
    """The start of the next month or quarter in this zone, or 0 while seasons are off."""
    if period == OFF:
        return 0
    today, length = date_in(zone, after), MONTHS[period]
    year, month = divmod(((today.year * 12 + today.month - 1) // length + 1) * length, 12)
    return start_of(date(year, month + 1, 1), zone)
