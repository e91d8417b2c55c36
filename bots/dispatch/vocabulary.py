"""Words that people may type for a value, which each language lists in its own catalogue."""

import re
import unicodedata
from functools import cached_property

from bots.presentation.locales import ENGLISH, languages
from bots.presentation.text import Sentence, Words


def folded(text: str) -> str:
    """Text in lower case and without accents, which people often leave out."""
    if text.isascii():
        return " ".join(text.lower().split())
    letters = unicodedata.normalize("NFD", text.casefold().replace("’", "'"))
    return " ".join("".join(each for each in letters if not unicodedata.combining(each)).split())


def squeezed(text: str) -> str:
    """Folded text without the marks between words, so that `Round-robin` is `roundrobin`."""
    return re.sub(r"(?<=\w)[\s_.'-]+", "", folded(text))


class Vocabulary:
    """A table of meanings and their words, written as one sentence: `1000: k, thousand; 1000000: m, million`.

    A translation keeps the meanings, and may leave some out. Every language's words are understood anywhere.
    """

    def __init__(self, table: Sentence) -> None:
        self._table = table
        self._by_language: dict[str, dict[str, list[str]]] = {}

    def entries(self, language: str) -> list[tuple[str, str]]:
        """Each word of a language, with its meaning."""
        rows = (row.rpartition(":") for row in Words(language).plain(self._table).split(";"))
        return [(word.strip(), meaning.strip()) for meaning, _, words in rows for word in words.split(",")]

    def meanings(self, text: str, language: str = ENGLISH) -> list[str]:
        """What `text` means in this language or, if nothing, in the others."""
        word = squeezed(text)
        return self._words(language).get(word) or list(
            dict.fromkeys(meaning for each in languages() for meaning in self._words(each).get(word, ()))
        )

    def rewritten(self, text: str) -> str:
        """Folded text with its meaning in place of each word or phrase that is listed, longest first."""
        pattern, meanings = self._phrases
        return " ".join(pattern.sub(lambda found: f" {meanings[found[0]]} ", folded(text)).split())

    def _words(self, language: str) -> dict[str, list[str]]:
        if language not in self._by_language:
            words: dict[str, list[str]] = {}
            for word, meaning in self.entries(language):
                words.setdefault(squeezed(word), []).append(meaning)
            self._by_language[language] = {word: list(dict.fromkeys(each)) for word, each in words.items()}
        return self._by_language[language]

    @cached_property
    def _phrases(self) -> tuple[re.Pattern[str], dict[str, str]]:
        meanings = {folded(word): meaning for each in languages() for word, meaning in self.entries(each)}
        any_phrase = "|".join(map(re.escape, sorted(meanings, key=len, reverse=True)))
        # A digit may touch a phrase, as in `7p.m.`, but a letter may not.
        return re.compile(rf"(?<![^\W\d])(?:{any_phrase})(?![^\W\d])"), meanings
