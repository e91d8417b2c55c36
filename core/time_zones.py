"""Time zones as a hall stores them: a name from the tz database, or a fixed offset such as `UTC+05:30`."""

from datetime import datetime, tzinfo
from zoneinfo import ZoneInfo


def zone_named(name: str) -> tzinfo:
    if name.startswith(("UTC+", "UTC-")):
        zone = datetime.strptime(name, "UTC%z").tzinfo
        assert zone is not None
        return zone
    return ZoneInfo(name)
