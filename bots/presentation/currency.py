"""A hall's own name for its chips."""

import re
from functools import lru_cache

from core.frozen import frozen
from core.halls.settings import HallSettings

SETTING = "currency"
_CHIPS = re.compile(r"\b[Cc]hips\b")


@frozen
class Currency:
    """`forms` are the singular, the plural and, for a language that has one, the form after 5 or more."""

    forms: tuple[str, ...]
    emoji: str = ""

    @classmethod
    @lru_cache(256)
    def parse(cls, text: str) -> "Currency":
        """Read words that are set apart by commas or else by spaces, with any emoji among them."""
        symbols = [word for word in text.replace(",", " ").split() if not any(map(str.isalnum, word))]
        parts = text.split(",") if "," in text else text.split()
        forms = (" ".join(word for word in part.split() if word not in symbols) for part in parts)
        return cls(tuple(filter(None, forms)), "".join(symbols))

    def __str__(self) -> str:
        return ", ".join(filter(None, [*self.forms, self.emoji]))

    @property
    def plural(self) -> str:
        return self.forms[:2][-1]

    def after(self, plural_category: str) -> str:
        """The form that follows a number of this CLDR category."""
        return {"one": self.forms[0], "few": self.plural}.get(plural_category, self.forms[-1])

    def in_english(self, words: str) -> list[tuple[str, bool]]:
        """An English phrase in runs, with True beside each that is this name in place of "chips"."""
        runs = []
        for before, found in zip(_CHIPS.split(words), [*_CHIPS.findall(words), ""], strict=True):
            runs += [(before, False), (self.heading if found.istitle() else found and self.plural, True)]
        return [run for run in runs if run[0]]

    @property
    def heading(self) -> str:
        return self.plural[0].upper() + self.plural[1:]


def currency_of(settings: HallSettings) -> Currency | None:
    text = settings.value(SETTING, "")
    return Currency.parse(text) if text else None
