"""New ids and match secrets."""

import secrets

from core.machines.chance import Draws, digest

# No 0, 1, i, l or o: people type these from a phone screen.
LETTERS = "abcdefghjkmnpqrstuvwxyz"
ALPHABET = LETTERS + "23456789"
MATCH_ID_LENGTH = 6
TABLE_DIGITS = 3
CHANNEL_ID_LENGTH = 8


def spell(draws: Draws, length: int) -> str:
    """An id starts with a letter, so that it is never taken for a number."""
    return draws.choice(LETTERS) + "".join(draws.choice(ALPHABET) for _ in range(length - 1))


def table_id(tournament: str, number: int) -> str:
    """Longer than any other match's id, so it cannot be taken already."""
    digits = ""
    while number or len(digits) < TABLE_DIGITS:
        number, digit = divmod(number, len(ALPHABET))
        digits = ALPHABET[digit] + digits
    return tournament + digits


def looks_like_match_id(word: str) -> bool:
    return (
        len(word) in (MATCH_ID_LENGTH, MATCH_ID_LENGTH + TABLE_DIGITS)
        and word[0].lower() in LETTERS
        and set(word.lower()) <= set(ALPHABET)
    )


class Entropy:
    """Random, or repeatable when the console gives it a seed."""

    def __init__(self) -> None:
        self._seed: str | None = None
        self._used = 0

    def seed(self, seed: str) -> None:
        self._seed = seed

    def secret(self) -> str:
        if self._seed is None:
            return secrets.token_hex(32)
        self._used += 1
        return digest(self._seed, self._used)

    def id(self, length: int = 10) -> str:
        return spell(Draws(self.secret()), length)
