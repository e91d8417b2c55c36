"""Placing values that were typed without names by what kind of thing each is, as in `/give 50 @bo`."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from bots.dispatch.options import Amount, Option
from bots.dispatch.values import parse_whole
from core.frozen import frozen

MOST_WORDS = 16
LONGEST_VALUE = 10  # Words, as in `el próximo viernes a las 7 de la tarde`.
SPACED_AMOUNT = re.compile(r"[+-]?[1-9][0-9]{0,2}(?: [0-9]{3})+\.?")


@frozen
class _Value:
    option: Option
    words: Sequence[str]
    is_recognised: bool = True  # Otherwise it is free text, which any words could be.

    @property
    def text(self) -> str:
        return " ".join(self.words)


def by_kind(words: Sequence[str], options: Sequence[Option]) -> list[dict[str, str]]:
    """The best ways to give every word to an option: those with the least free text, then the fewest values.

    Options of one kind keep their order, and so do all that take a bare number. Otherwise a count of seats
    that is out of range would become a stake.
    """

    @cache
    def takers(start: int, end: int) -> list[Option]:
        return [each for each in options if each.recognises(" ".join(words[start:end]))]

    def values_at(start: int, free: Sequence[Option]) -> Iterator[_Value]:
        is_number = parse_whole(words[start]) is not None
        for end in range(start + 1, len(words) + 1):
            run = words[start:end]
            is_spaced = bool(SPACED_AMOUNT.fullmatch(" ".join(run)))
            found = takers(start, start + 1 if is_spaced else end) if len(run) <= LONGEST_VALUE else []
            found = [each for each in found if each in free]
            if is_spaced:
                found = [each for each in found[:1] if isinstance(each, Amount)]
            elif is_number and len(run) == 1:
                found = found[:1]
            yield from (_Value(each, run) for each in _first_of_each_kind(found))
            if not words[start][:1].isdecimal():
                texts = [each for each in free if each.is_free_text and (each.runs_on or len(run) == 1)]
                yield from (
                    _Value(each, run, False) for each in _first_of_each_kind(texts) if each.fits(run[0])
                )

    def placings(start: int, free: Sequence[Option]) -> Iterator[list[_Value]]:
        if start == len(words):
            yield []
            return
        for value in values_at(start, free):
            others = [each for each in free if each is not value.option]
            yield from ([value, *rest] for rest in placings(start + len(value.words), others))

    found = list(placings(0, options)) if len(words) <= MOST_WORDS else []
    found = [each for each in found if any(value.is_recognised for value in each)]
    least = min(map(_cost, found), default=None)
    return [{value.option.name: value.text for value in each} for each in found if _cost(each) == least]


def _first_of_each_kind(options: Sequence[Option]) -> list[Option]:
    return list({type(each): each for each in reversed(options)}.values())[::-1]


def _cost(values: Sequence[_Value]) -> tuple[int, int]:
    """`1 500` costs the same as one amount or as two, so that the player is asked."""
    return (
        sum(len(each.words) for each in values if not each.is_recognised),
        sum(len(each.words) if SPACED_AMOUNT.fullmatch(each.text) else 1 for each in values),
    )
