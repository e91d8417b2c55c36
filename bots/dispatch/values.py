"""Reading amounts and durations as people type them."""

import re
import unicodedata
from fractions import Fraction

NO_LEADING_ZERO = r"(?![+-]?0\d)"  # That is the tail of a spaced amount, whose head went to another option.
AMOUNT = re.compile(
    NO_LEADING_ZERO + r"(?P<sign>[+-]?)(?P<digits>[1-9]\d{0,2}(?P<mark>[,. '])\d{3}(?:(?P=mark)\d{3})*|\d+)",
    re.ASCII,
)
# A comma before three digits might be for thousands, so `1,250k` is left out.
ROUNDED = re.compile(NO_LEADING_ZERO + r"(?P<number>[+-]?\d+(?:\.\d+|,\d{1,2})?) ?(?P<suffix>[km])", re.ASCII)
MULTIPLIERS = {"k": 1000, "m": 1_000_000}
DURATION = re.compile(r"(?:(\d+)d)?(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?", re.ASCII)
UNIT_SECONDS = (86400, 3600, 60, 1)
WHOLE = re.compile(r"[+-]?\d+", re.ASCII)
# What autocorrect makes of a minus and an apostrophe, and the units on a Russian keyboard.
LOOKALIKES = str.maketrans("−–—’кмдчс", "---'kmdhs")


def parse_whole(text: str) -> int | None:
    text = _plain(text)
    return int(text) if WHOLE.fullmatch(text) else None


def parse_amount(text: str, *, dot_groups: bool = False) -> int | None:
    """Read a number of chips: `1000`, `1,000`, `1 000`, `1k` or `1.5k`.

    With `dot_groups`, also `1.000`, but not `1.250k`.
    """
    if found := ROUNDED.fullmatch(_plain(text)):
        if dot_groups and len(found["number"].partition(".")[2]) == 3:
            return None
        amount = Fraction(found["number"].replace(",", ".")) * MULTIPLIERS[found["suffix"]]
        return int(amount) if amount.denominator == 1 else None
    found = AMOUNT.fullmatch(_plain(text))
    if found is None or (found["digits"].count(".") == 1 and not dot_groups):
        return None
    return int(found["sign"] + found["digits"].replace(found["mark"] or "", ""))


def looks_like_amount(text: str) -> bool:
    """Whether a word could be an amount in any language."""
    return any(parse_amount(text, dot_groups=each) is not None for each in (False, True))


def parse_duration(text: str) -> int | None:
    """Seconds in `90s`, `5m`, `2h` or `1d12h`. Only zero may go without a unit."""
    squeezed = _plain(text).replace(" ", "")
    found = DURATION.fullmatch("0s" if squeezed == "0" else squeezed)
    if found is None or not squeezed:
        return None
    return sum(int(count) * size for count, size in zip(found.groups(default="0"), UNIT_SECONDS, strict=True))


def _plain(text: str) -> str:
    """A phone turns two spaces into a full stop, and some keyboards have digits of their own width."""
    letters = (unicodedata.normalize("NFKC", each) if each.isdecimal() else each for each in text.lower())
    return " ".join("".join(letters).translate(LOOKALIKES).split()).removesuffix(".")
