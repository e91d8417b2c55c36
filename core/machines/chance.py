"""Chance that is committed before it is used. docs/fairness.md defines every formula here."""

import hashlib
import hmac
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

T = TypeVar("T")
WORD_BYTES = 8
WORDS = 1 << (8 * WORD_BYTES)


def digest(*parts: object) -> str:
    """The SHA-256, in hex, of the parts joined by `|`."""
    return hashlib.sha256("|".join(map(str, parts)).encode()).hexdigest()


def keyed(secret: str, label: object) -> str:
    return hmac.new(bytes.fromhex(secret), str(label).encode(), "sha256").hexdigest()


def commitment_to(round_secret: str) -> str:
    return hashlib.sha256(bytes.fromhex(round_secret)).hexdigest()


class RoundSecrets(Protocol):
    """Where rules get their chance: the match secret in play, the published secrets in a check."""

    def secret(self, number: int) -> str: ...

    def commitment(self, number: int) -> str: ...


@dataclass(frozen=True, slots=True, repr=False)
class MatchSecret:
    value: str

    def secret(self, number: int) -> str:
        if not self.value:
            raise ValueError("this machine was made without a secret")
        return keyed(self.value, number)

    def commitment(self, number: int) -> str:
        return commitment_to(self.secret(number))


class Draws:
    """A stream of uniform draws that any language can reproduce from `seed`."""

    def __init__(self, seed: str) -> None:
        self.seed = seed
        self._counter = 0

    def fork(self, label: object) -> "Draws":
        """An independent stream, unaffected by how much of this one is used."""
        return Draws(digest(self.seed, "fork", label))

    def below(self, bound: int) -> int:
        if not 0 < bound <= WORDS:
            raise ValueError(f"cannot draw below {bound}")
        # Words past the last whole multiple of the bound would favour small results.
        limit = WORDS - WORDS % bound
        while True:
            word = int(digest(self.seed, self._counter)[: 2 * WORD_BYTES], 16)
            self._counter += 1
            if word < limit:
                return word % bound

    def between(self, least: int, most: int) -> int:
        return least + self.below(most - least + 1)

    def choice(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in items]
