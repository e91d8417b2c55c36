"""Tokens that let a set of buttons act only once.

A used token is stored. Ours name the week that they are from, so that an old button can be refused and its
token cleared. They begin with a capital letter. Any other token names no time, and is stored for good.
"""

import string

from core.machines.chance import Draws
from core.machines.refusals import Refusal

FIRST, ANY = string.ascii_uppercase, string.digits + string.ascii_letters
RANDOM_LENGTH = 4  # Six in all: a button's id has no room for more.
WEEKS = len(FIRST) * len(ANY)  # They come round again after 30 years.
WEEK_SECONDS = 7 * 86400
USABLE_WEEKS = 4  # After the token's own.
SPARE_WEEKS = 4  # It is stored this much longer, in case the clock is put back.


def once_token(seed: str, at: float) -> str:
    """A token that follows from `seed`, for buttons that work until four or five weeks after `at`."""
    high, low = divmod(int(at // WEEK_SECONDS) % WEEKS, len(ANY))
    draws = Draws(seed)
    return FIRST[high] + ANY[low] + "".join(draws.choice(ANY) for _ in range(RANDOM_LENGTH))


def stored_until(token: str, now: float) -> int | None:
    """When a token that is used now may be cleared, if ever. Refuses one that is too old."""
    if len(token) < 2 or token[0] not in FIRST:
        return None
    this_week = int(now // WEEK_SECONDS)
    named = FIRST.index(token[0]) * len(ANY) + ANY.index(token[1])
    age = (this_week - named + WEEKS // 2) % WEEKS - WEEKS // 2
    if age > USABLE_WEEKS:
        raise Refusal("too_late", "old_button")
    return (this_week - age + 1 + USABLE_WEEKS + SPARE_WEEKS) * WEEK_SECONDS
