"""Finding a time zone by a city, a country, an abbreviation or an offset. The first use reads many files."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta, timezone
from functools import cache
from importlib.resources import files
from zoneinfo import available_timezones

from babel import Locale

from bots.dispatch.values import plain
from bots.dispatch.vocabulary import Vocabulary, squeezed
from bots.presentation.locales import languages
from bots.presentation.text import cmsg
from core.time_zones import zone_named

MOST_OFFERED = 6  # For a country with more zones than this, a city is quicker.
NOT_PLACES = {"Factory", "localtime", "posixrules"}
CITY = re.compile(r"(?:Africa|America|Antarctica|Arctic|Asia|Atlantic|Australia|Europe|Indian|Pacific)/.+")
OFFSET = re.compile(
    r"(?:(?P<base>[^\W\d]+) ?)?(?P<sign>[+-])(?(base) ?)(?P<hours>[0-9]{1,2})(?:[:.]?(?P<minutes>00|30|45))?"
)
# The hours that an offset starts from. Russians count theirs from Moscow.
BASES = {"": 0, "utc": 0, "gmt": 0, "msk": 3, "мск": 3}
# Each stands for its region all year, since few people change it when the clocks change.
ABBREVIATIONS = {
    "Africa/Johannesburg": "SAST",
    "Africa/Lagos": "WAT",
    "Africa/Nairobi": "EAT",
    "America/Anchorage": "AKST AKDT",
    "America/Argentina/Buenos_Aires": "ART",
    "America/Bogota": "COT",
    "America/Chicago": "CST CDT CT",
    "America/Denver": "MST MDT MT",
    "America/Halifax": "AST ADT",
    "America/Havana": "CST",
    "America/Los_Angeles": "PST PDT PT",
    "America/Mexico_City": "CST",
    "America/New_York": "EST EDT ET",
    "America/Puerto_Rico": "AST",
    "America/Santiago": "CLT CLST",
    "America/Sao_Paulo": "BRT",
    "Asia/Hong_Kong": "HKT",
    "Asia/Jakarta": "WIB",
    "Asia/Jerusalem": "IST IDT",
    "Asia/Karachi": "PKT",
    "Asia/Kolkata": "IST",
    "Asia/Manila": "PHT",
    "Asia/Riyadh": "AST",
    "Asia/Seoul": "KST",
    "Asia/Shanghai": "CST",
    "Asia/Singapore": "SGT",
    "Asia/Tokyo": "JST",
    "Australia/Adelaide": "ACST ACDT",
    "Australia/Perth": "AWST",
    "Australia/Sydney": "AEST AEDT",
    "CET": "CEST",
    "EET": "EEST",
    "Europe/Dublin": "IST",
    "Europe/Lisbon": "WEST",
    "Europe/London": "BST",
    "Europe/Moscow": "MSK",
    "Pacific/Auckland": "NZST NZDT",
    "UTC": "Z",
}
# Beside the cities that zones are named after, and countries, which Babel has in every language.
PLACES = Vocabulary(
    cmsg(
        "words to type",
        "America/Los_Angeles: Pacific, California, San Francisco, Seattle; America/Denver: Mountain; "
        "America/Chicago: Central, Dallas, Houston; America/New_York: Eastern, NYC, Boston, Miami, Atlanta; "
        "America/Sao_Paulo: Rio de Janeiro; Europe/London: UK, England, Scotland, Manchester; "
        "Europe/Madrid: Barcelona, Seville; Europe/Berlin: Munich, Hamburg, Frankfurt; Europe/Rome: Milan; "
        "Europe/Moscow: St Petersburg, Saint Petersburg; Asia/Kolkata: Delhi, New Delhi, Mumbai, Bangalore; "
        "Asia/Shanghai: Beijing",
    )
)
BESIDE_A_PLACE = Vocabulary(cmsg("words to type", "time: time, in"))


def zones_named(text: str, now: int) -> list[str]:
    """The zones that `text` could mean, as they are stored. Of those with the same clocks, one is given."""
    text = plain(text)
    abbreviated = [zone for zone, short in ABBREVIATIONS.items() if text.upper() in short.split()]
    if not abbreviated and (exact := _zones().get(text.replace(" ", "_"))):
        return [exact]
    if offset := OFFSET.fullmatch(text):
        return _fixed(offset)
    place = " ".join(word for word in BESIDE_A_PLACE.rewritten(text).split() if word != "time")
    found = _distinct(abbreviated or PLACES.meanings(place) or _places().get(squeezed(place), ()), now)
    return found if len(found) <= MOST_OFFERED else []


def city_of(zone: str) -> str:
    return zone.rpartition("/")[2].replace("_", " ")


def _fixed(found: re.Match[str]) -> list[str]:
    if (base := BASES.get(found["base"] or "")) is None:
        return []
    length = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
    offset = timedelta(hours=base) + (length if found["sign"] == "+" else -length)
    return [str(timezone(offset))] if timedelta(hours=-12) <= offset <= timedelta(hours=14) else []


def _distinct(zones: Iterable[str], now: int) -> list[str]:
    """The first of each set of zones whose clocks agree through the coming year."""
    weeks = range(now, now + 366 * 86400, 7 * 86400)
    first: dict[tuple[timedelta | None, ...], str] = {}
    for zone in zones:
        first.setdefault(
            tuple(datetime.fromtimestamp(at, zone_named(zone)).utcoffset() for at in weeks), zone
        )
    return list(first.values())


@cache
def _zones() -> dict[str, str]:
    return {zone.lower(): zone for zone in available_timezones() - NOT_PLACES}


@cache
def _places() -> dict[str, list[str]]:
    places: dict[str, list[str]] = {}
    for name, zone in _place_names():
        if zone.lower() in _zones():
            places.setdefault(squeezed(name), []).append(zone)
    return places


def _place_names() -> Iterator[tuple[str, str]]:
    """Cities and countries with their zones. `zone.tab` is first: it has today's names, largest first."""
    table = files("tzdata.zoneinfo").joinpath("zone.tab").read_text(encoding="utf-8")
    rows = [line.split("\t") for line in table.splitlines() if not line.startswith("#")]
    locales = [Locale.parse(language) for language in languages()]
    for country, _, zone, *_ in rows:
        yield city_of(zone), zone
        yield from ((each.territories[country], zone) for each in locales if country in each.territories)
    yield from ((city_of(zone), zone) for zone in sorted(_zones().values()) if CITY.fullmatch(zone))
    for locale in locales:
        yield from ((names["city"], zone) for zone, names in locale.time_zones.items() if "city" in names)
