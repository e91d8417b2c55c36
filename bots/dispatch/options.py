"""The kinds of option that a command can declare. Players and matches have modules of their own."""

import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Any, ClassVar
from zoneinfo import available_timezones

from babel.numbers import get_group_symbol

from bots.dispatch.call import Call
from bots.dispatch.values import looks_like_amount, parse_amount, parse_duration, parse_whole
from bots.presentation.locales import spoken
from bots.presentation.text import Sentence, Text
from core.machines.chance import digest
from core.machines.ids import looks_like_match_id
from core.machines.ledger import MAX_AMOUNT
from core.machines.refusals import Refusal, whole_number

CARRIED_LUCK_BYTES = 12


@dataclass(frozen=True)
class Option:
    """One value that a command takes.

    Left out, a `required` option opens a picker and any other takes its `default`. A `secret` one may not be
    typed in public. A `hidden` one is set only by buttons. One `by_name` is typed only as `name:value`, as
    every option added to a released command must be, so that what people already type reads as it did.
    """

    name: str
    description: Sentence
    _: KW_ONLY
    required: bool = False
    default: Any = None
    secret: bool = False
    hidden: bool = False
    by_name: bool = False

    names_player: ClassVar[bool] = False
    takes_file: ClassVar[bool] = False
    runs_on: ClassVar[bool] = False  # Whether a typed value may have spaces without quotes.
    completes: ClassVar[bool] = False  # Whether a platform should offer `suggestions` while typing.

    async def read(self, text: str, call: Call) -> Any:
        """The value that `text` stands for, or a `Refusal`."""
        return text

    async def missing(self, call: Call) -> Any:
        return self.default

    async def suggestions(self, call: Call) -> Sequence[tuple[Text, str]]:
        """Labels and values for a picker."""
        return ()

    def fits(self, word: str) -> bool:
        """Whether a word typed without a name could be meant for this option."""
        return True

    def continues(self, word: str) -> bool:
        """Whether a value typed without a name takes in the next word, though other options could."""
        return False

    def carry(self, value: Any) -> str:
        """A value as a button holds it."""
        return str(value)


@dataclass(frozen=True)
class Number(Option):
    least: int = 0
    most: int = 10**9

    async def read(self, text: str, call: Call) -> int:
        return whole_number(self.name, parse_whole(text), self.least, self.most)

    def fits(self, word: str) -> bool:
        return not looks_like_match_id(word) and "=" not in word


@dataclass(frozen=True)
class Amount(Option):
    """Chips, up to the hall's limit unless `most` is given. A negative `least` means as far below zero."""

    least: int = 0
    most: int | None = None

    async def read(self, text: str, call: Call) -> int:
        language = spoken(call.request.language, call.settings.language)
        amount = parse_amount(text, dot_groups=get_group_symbol(language) == ".")
        if amount is None:
            why = "dotted_amount" if looks_like_amount(text) else "amount"
            raise Refusal("bad_option", why, option=self.name, given=text)
        most = min(MAX_AMOUNT, call.settings.max_amount if self.most is None else self.most)
        return whole_number(self.name, amount, -most if self.least < 0 else self.least, most)

    async def suggestions(self, call: Call) -> Sequence[tuple[Text, str]]:
        return [(amount, str(amount)) for amount in (10, 50, 100, 500) if amount <= call.settings.max_amount]


@dataclass(frozen=True)
class Duration(Option):
    least: int = 0
    most: int = 30 * 86400

    async def read(self, text: str, call: Call) -> int:
        seconds = parse_duration(text)
        if seconds is None:
            raise Refusal("bad_option", "duration", option=self.name, given=text)
        if not self.least <= seconds <= self.most:
            raise Refusal("out_of_range", "duration", option=self.name, least=self.least, most=self.most)
        return seconds

    def fits(self, word: str) -> bool:
        return "=" not in word

    def carry(self, value: int) -> str:
        return f"{value}s"


@dataclass(frozen=True)
class Choice(Option):
    choices: Sequence[str] = ()

    async def read(self, text: str, call: Call) -> str:
        wanted = text.lower().removesuffix(".").replace("-", "_")
        for choice in self.choices:
            if choice.replace("-", "_") == wanted:
                return choice
        raise Refusal("bad_option", "choice", option=self.name, choices=list(self.choices))

    async def suggestions(self, call: Call) -> Sequence[tuple[Text, str]]:
        return [(choice, choice) for choice in self.choices]


@dataclass(frozen=True)
class Switch(Choice):
    choices: Sequence[str] = ("on", "off")

    async def read(self, text: str, call: Call) -> Any:
        return await super().read(text, call) == "on"

    def carry(self, value: bool) -> str:
        return "on" if value else "off"


@dataclass(frozen=True)
class Phrase(Option):
    longest: int = 100

    runs_on = True

    async def read(self, text: str, call: Call) -> str:
        if len(text) > self.longest:
            raise Refusal("too_long", "option", option=self.name, most=self.longest)
        return text


@dataclass(frozen=True)
class Luck(Phrase):
    """Words that are hashed into a round's draws."""

    def carry(self, value: str) -> str:
        # Buttons are small, and a hash of the words stirs the draw just as well.
        return (
            value
            if value.isascii() and value.isalnum() and len(value) <= CARRIED_LUCK_BYTES
            else (digest(value)[:CARRIED_LUCK_BYTES])
        )


@dataclass(frozen=True)
class TimeZone(Option):
    async def read(self, text: str, call: Call) -> str:
        zone = _zones().get(text.lower().replace(" ", "_"))
        if zone is None:
            raise Refusal("bad_option", "timezone", given=text)
        return zone


@dataclass(frozen=True)
class RoleId(Option):
    """A role's mention or id, or `none`."""

    async def read(self, text: str, call: Call) -> str:
        found = re.fullmatch(r"<@&([0-9]{1,20})>|([0-9]{1,20}|none)", text.lower())
        if found is None:
            raise Refusal("bad_option", "role")
        return found[1] or found[2]


@cache
def _zones() -> dict[str, str]:
    return {zone.lower(): zone for zone in available_timezones()}
