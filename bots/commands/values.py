"""Reading amounts and durations as people type them."""

import re
from fractions import Fraction

AMOUNT = re.compile(r"([+-]?)(\d{1,3}(?:,\d{3})+|\d+)(?:(\.\d+)?([km]))?", re.ASCII)
MULTIPLIERS = {"k": 1000, "m": 1_000_000}
DURATION = re.compile(r"(?:(\d+)d)?(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?", re.ASCII)
UNIT_SECONDS = (86400, 3600, 60, 1)
WHOLE = re.compile(r"[+-]?\d+", re.ASCII)


def parse_whole(text: str) -> int | None:
    return int(text) if WHOLE.fullmatch(text) else None


def parse_amount(text: str) -> int | None:
    """`1000`, `1,000`, `1k` or `1.5k`. Not `1.000`, which is one to some people and a thousand to others."""
    found = AMOUNT.fullmatch(text.lower())
    if found is None:
        return None
    sign, digits, fraction, suffix = found.groups(default="")
    amount = Fraction(sign + digits.replace(",", "") + fraction) * MULTIPLIERS.get(suffix, 1)
    return int(amount) if amount.denominator == 1 else None


def parse_duration(text: str) -> int | None:
    """Seconds in `90s`, `5m`, `2h` or `1d12h`. Only zero may go without a unit."""
    squeezed = "".join(text.lower().split())
    found = DURATION.fullmatch("0s" if squeezed == "0" else squeezed)
    if found is None or not squeezed:
        return None
    return sum(int(count) * size for count, size in zip(found.groups(default="0"), UNIT_SECONDS, strict=True))
