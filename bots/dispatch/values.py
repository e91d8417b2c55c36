"""Reading amounts and durations as people type them."""

import re
import unicodedata
from fractions import Fraction

from babel.numbers import get_group_symbol

from bots.dispatch.date_words import unit_seconds
from bots.dispatch.vocabulary import Vocabulary
from bots.presentation.locales import ENGLISH
from bots.presentation.text import cmsg

WHOLE = re.compile(r"[+-]?\d+", re.ASCII)
# What autocorrect makes of a minus and an apostrophe.
LOOKALIKES = str.maketrans("−–—’", "---'")

# A leading zero is the tail of a spaced amount, whose head went to another option.
AMOUNT = re.compile(
    r"(?P<sign>[+-]?)(?!0[0-9])(?P<number>[0-9](?:[0-9,. ']*[0-9])?)"
    r"(?:e\+?(?P<power>[0-9]{1,2}))? ?(?P<words>[^\W\d]\D*)?"
)
BARE_AMOUNT = re.compile("[1-9][0-9]{0,17}")  # Nearly all are, and need none of the rest.
GROUPED = re.compile(r"[1-9][0-9]{0,2}(?P<mark>[,. '])[0-9]{3}(?:(?P=mark)[0-9]{3})*")
DECIMAL = re.compile(r"[0-9]+(?:[.,][0-9]+)?")
PERCENT = re.compile(r"([0-9]{1,3}(?:[.,][0-9]{1,2})?) ?%")
# `mil` is a million in English slang and a thousand in Spanish, so an English reader is asked.
MULTIPLIERS = Vocabulary(
    cmsg(
        "words to type",
        "1000: k, thousand, mil; 1000000: m, kk, mil, mln, million; 1000000000: b, bn, billion; "
        "1000000000000: trillion",
    )
)
CHIPS = Vocabulary(cmsg("words to type", "chips: chip, chips"))
SHARES = Vocabulary(
    cmsg("words to type", "100%: all, all in, everything, max, maximum; 50%: half; 25%: quarter, a quarter")
)

LONGEST_DURATION = 64
SHORT_DURATION = re.compile(r"(?:(\d+)d)?(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?", re.ASCII)
UNIT_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1, "w": 7 * 86400}
RUSSIAN_UNITS = str.maketrans("дчмс", "dhms")
# A comma before three digits might be for thousands, so `1,250 s` is left out.
LENGTH = re.compile(
    r"(?P<count>[0-9]+(?:\.[0-9]+|,[0-9]{1,2})?) ?(?P<half>½ )?(?P<unit>[^\W\d½]+)\.?(?P<and_half> ½)?"
    r",? ?(?:& )?"
)
NUMBERS = Vocabulary(
    cmsg(
        "words to type",
        "1: one; 2: two; 3: three; 4: four; 5: five; 6: six; 7: seven; 8: eight; 9: nine; 10: ten; "
        "11: eleven; 12: twelve; 15: fifteen; 20: twenty; 30: thirty; 40: forty; 45: forty-five, forty five",
    )
)
LENGTH_WORDS = Vocabulary(
    cmsg(
        "words to type",
        "1: a, an; 0.5: half, half a, half an, a half; ½: and a half; &: and; "
        "15m: quarter of an hour, a quarter of an hour",
    )
)


def parse_whole(text: str) -> int | None:
    text = plain(text)
    return int(text) if WHOLE.fullmatch(text) else None


def parse_amount(text: str, language: str = ENGLISH) -> int | None:
    """The chips in `1000`, `1,000`, `1 000`, `1.5k`, `1e3` or `2 million`, if it can mean only that."""
    readings = amount_readings(text, language)
    return int(readings[0]) if len(readings) == 1 and readings[0].denominator == 1 else None


def amount_readings(text: str, language: str = ENGLISH) -> list[Fraction]:
    """Every number that an amount could mean to a reader of this language, smallest first."""
    if BARE_AMOUNT.fullmatch(text):
        return [Fraction(int(text))]
    found = AMOUNT.fullmatch(plain(text))
    if found is None:
        return []
    words = (found["words"] or "").split()
    if words and not MULTIPLIERS.meanings(words[-1], language) and CHIPS.meanings(words[-1], language):
        words.pop()
    scales = [int(each) for each in MULTIPLIERS.meanings(" ".join(words), language)] if words else [1]
    power = 10 ** int(found["power"] or 0) * (-1 if found["sign"] == "-" else 1)
    numbers = _numbers(found["number"], language, is_scaled=bool(words or found["power"]))
    return sorted(number * scale * power for number in numbers for scale in scales)


def _numbers(digits: str, language: str, *, is_scaled: bool) -> list[Fraction]:
    """A mark before three digits may be for thousands or decimals. Custom settles that where it can."""
    decimal = [Fraction(digits.replace(",", "."))] if DECIMAL.fullmatch(digits) else []
    found = GROUPED.fullmatch(digits)
    if found is None:
        return decimal if is_scaled or digits.isdecimal() else []
    grouped = [Fraction(digits.replace(found["mark"], ""))]
    if found["mark"] == "." and get_group_symbol(language) != ".":
        return decimal if is_scaled else decimal + grouped
    return decimal + grouped if is_scaled else grouped


def looks_like_amount(text: str) -> bool:
    """Whether a word is a number, perhaps with `k` or `m`. Others, such as `2B`, may be somebody's name."""
    return bool(re.fullmatch(r"[^a-z]*[0-9] ?[kmкм]?", plain(text)) and amount_readings(text))


def parse_share(text: str) -> Fraction | None:
    """The percentage in `half`, `all` or `12.5%`."""
    text = plain(text)
    found = PERCENT.fullmatch(text if text[:1].isdecimal() else "".join(SHARES.meanings(text)))
    percent = Fraction(found[1].replace(",", ".")) if found else None
    return percent if percent and percent <= 100 else None


def parse_duration(text: str) -> int | None:
    """Seconds in `90s`, `1d12h`, `1.5h`, `5 minutes` or `half an hour`. Only zero may go without a unit."""
    seconds = short_duration(text)
    return _spelt_duration(plain(text)) if seconds is None and len(text) <= LONGEST_DURATION else seconds


def short_duration(text: str) -> int | None:
    """Seconds in the likes of `1d12h`, which need no dictionary and so are always quick to read."""
    text = plain(text)
    short = "0s" if text == "0" else text.replace(" ", "").translate(RUSSIAN_UNITS)
    if not (short and (found := SHORT_DURATION.fullmatch(short))):
        return None
    return sum(int(count) * UNIT_SECONDS[unit] for count, unit in zip(found.groups("0"), "dhms", strict=True))


def _spelt_duration(text: str) -> int | None:
    text = re.sub(r"(?<=[0-9]h)([0-5][0-9])$", r"\1m", LENGTH_WORDS.rewritten(NUMBERS.rewritten(text)))
    if text.isalpha() and len(text) > 2:  # Russian has no article: `час` is an hour.
        text = f"1 {text}"
    if not text or LENGTH.sub("", text):
        return None
    total, sizes = Fraction(0), []
    for found in LENGTH.finditer(text):
        size = UNIT_SECONDS.get(found["unit"].translate(RUSSIAN_UNITS)) or unit_seconds(found["unit"])
        if size is None:
            return None
        half = Fraction(1, 2) if found["half"] or found["and_half"] else 0
        total += (Fraction(found["count"].replace(",", ".")) + half) * size
        sizes.append(size)
    return int(total) if total.denominator == 1 and sizes == sorted(set(sizes), reverse=True) else None


def plain(text: str) -> str:
    """A phone turns two spaces into a full stop, and some keyboards have digits of their own width."""
    if not text.isascii():
        letters = (unicodedata.normalize("NFKC", each) if each.isdecimal() else each for each in text)
        text = "".join(letters).translate(LOOKALIKES)
    return " ".join(text.lower().split()).removesuffix(".")
