"""The kinds of option that a command can declare. Players and matches have modules of their own."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from typing import Any, ClassVar, Literal

from bots.dispatch.call import Call
from bots.dispatch.setting_groups import SettingGroup
from bots.dispatch.unclear import Reading, Unclear
from bots.dispatch.values import amount_readings, parse_duration, parse_share, parse_whole, short_duration
from bots.dispatch.vocabulary import Vocabulary, squeezed
from bots.dispatch.zones import city_of, zones_named
from bots.presentation.locales import spoken
from bots.presentation.text import Sentence, Text, cmsg
from core.machines import ledger
from core.machines.chance import digest
from core.machines.ids import looks_like_match_id
from core.machines.refusals import Refusal, whole_number
from core.store.reads import Balance

CARRIED_LUCK_BYTES = 12
MOST_SECONDS = 10**9
SWITCH_WORDS = Vocabulary(
    cmsg("words to type", "on: yes, true, enable, enabled; off: no, false, disable, disabled")
)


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
    group: SettingGroup = SettingGroup.GAMES  # For a hall setting, its page of `/admin set`.

    names_player: ClassVar[bool] = False
    takes_file: ClassVar[bool] = False
    runs_on: ClassVar[bool] = False  # Whether a typed value may have spaces without quotes.
    completes: ClassVar[bool] = False  # Whether a platform should offer `suggestions` while typing.
    is_free_text: ClassVar[bool] = False  # Whether it takes the words that no other option `recognises`.
    is_slow: ClassVar[bool] = False  # Whether `recognises` may be slow, and so belongs in a thread.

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

    def recognises(self, text: str) -> bool:
        """Whether `text` is plainly this kind of value, so that it can be typed out of order."""
        return False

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

    def recognises(self, text: str) -> bool:
        return parse_whole(text) is not None and not re.match("0[0-9]", text)  # `000` ends an amount.


class Share(int):
    """Chips that were `given` as a `percent` of a `whole`. The player confirms them before they are used."""

    given: str
    percent: Fraction
    whole: int


@dataclass(frozen=True)
class Amount(Option):
    """Chips, up to the hall's limit unless `most` is given. A negative `least` means as far below zero.

    `half` and `all` are a `share_of` the account that pays, if there is one.
    """

    least: int = 0
    most: int | None = None
    share_of: Literal["wallet", "house"] | None = "wallet"

    async def read(self, text: str, call: Call) -> int:
        most = min(ledger.MAX_AMOUNT, call.settings.max_amount if self.most is None else self.most)
        if self.share_of and (percent := parse_share(text)):
            return await self._share(text, percent, most, call)
        readings = amount_readings(text, spoken(call.request.language, call.settings.language))
        amounts = [int(each) for each in readings if each.denominator == 1]
        if not amounts:
            raise Refusal("bad_option", "amount", option=self.name, given=text)
        if len(readings) > 1:
            choices = [Reading(each, {self.name: str(each)}) for each in amounts]
            raise Unclear(
                choices, "dotted_amount" if "." in text else "unclear", option=self.name, given=text
            )
        return whole_number(self.name, amounts[0], -most if self.least < 0 else self.least, most)

    async def _share(self, text: str, percent: Fraction, most: int, call: Call) -> Share:
        is_own = self.share_of == "wallet"
        whole = await (call.balance() if is_own else call.read(Balance(ledger.house(call.hall))))
        share = Share(min(whole, most) if percent == 100 else whole * percent // 100)
        share.given, share.percent, share.whole = text, percent, whole
        if share < self.least:
            raise Refusal("out_of_range", "share", given=text, amount=int(share), least=self.least)
        whole_number(self.name, int(share), self.least, most)
        return share

    def recognises(self, text: str) -> bool:
        return bool(amount_readings(text) or (self.share_of and parse_share(text)))

    def carry(self, value: int) -> str:
        return f"{float(value.percent):g}%" if isinstance(value, Share) else str(value)

    async def suggestions(self, call: Call) -> Sequence[tuple[Text, str]]:
        return [(amount, str(amount)) for amount in (10, 50, 100, 500) if amount <= call.settings.max_amount]


@dataclass(frozen=True)
class Duration(Option):
    """Seconds. With `most=None` the range is left to a game's rules, which then refuse in their own words."""

    least: int = 0
    most: int | None = 30 * 86400

    is_slow = True

    async def read(self, text: str, call: Call) -> int:
        seconds = short_duration(text) or await asyncio.to_thread(parse_duration, text)
        if seconds is None:
            raise Refusal("bad_option", "duration", option=self.name, given=text)
        if self.most is not None and not self.least <= seconds <= self.most:
            raise Refusal("out_of_range", "duration", option=self.name, least=self.least, most=self.most)
        return min(seconds, MOST_SECONDS)

    def fits(self, word: str) -> bool:
        return "=" not in word

    def recognises(self, text: str) -> bool:
        return parse_duration(text) is not None

    def continues(self, word: str) -> bool:
        return bool(short_duration(word))

    def carry(self, value: int) -> str:
        return f"{value}s"


@dataclass(frozen=True)
class Choice(Option):
    """One of `choices`, however it is spaced or hyphenated, or one of the other `words` for it."""

    choices: Sequence[str] = ()
    words: Vocabulary | None = None

    async def read(self, text: str, call: Call) -> str:
        choice = self._meant(text)
        if choice is None:
            raise Refusal("bad_option", "choice", option=self.name, choices=list(self.choices))
        return choice

    def recognises(self, text: str) -> bool:
        return self._meant(text) is not None

    def _meant(self, text: str) -> str | None:
        if text.lower() in self.choices:
            return text.lower()
        spelt = [each for each in self.choices if squeezed(each) == squeezed(text)]
        meant = [*spelt, *(self.words.meanings(text) if self.words else ())]
        return next((each for each in meant if each in self.choices), None)

    async def suggestions(self, call: Call) -> Sequence[tuple[Text, str]]:
        return [(choice, choice) for choice in self.choices]


@dataclass(frozen=True)
class Switch(Choice):
    choices: Sequence[str] = ("on", "off")
    words: Vocabulary | None = SWITCH_WORDS

    async def read(self, text: str, call: Call) -> Any:
        return await super().read(text, call) == "on"

    def carry(self, value: bool) -> str:
        return "on" if value else "off"


@dataclass(frozen=True)
class Phrase(Option):
    longest: int = 100

    runs_on = True
    is_free_text = True

    async def read(self, text: str, call: Call) -> str:
        if len(text) > self.longest:
            raise Refusal("too_long", "option", option=self.name, most=self.longest)
        return text


@dataclass(frozen=True)
class Luck(Phrase):
    """Words that are hashed into a round's draws."""

    is_free_text = False  # Or a mistyped number would pass for luck.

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
        zones = await asyncio.to_thread(zones_named, text, int(call.services.clock.now()))
        if not zones:
            raise Refusal("bad_option", "timezone", given=text)
        if len(zones) > 1:
            raise Unclear([Reading(city_of(zone), {self.name: zone}) for zone in zones], given=text)
        return zones[0]


@dataclass(frozen=True)
class RoleId(Option):
    """A role's mention or id, or `none`."""

    async def read(self, text: str, call: Call) -> str:
        found = re.fullmatch(r"<@&([0-9]{1,20})>|([0-9]{1,20}|none)", text.lower())
        if found is None:
            raise Refusal("bad_option", "role")
        return found[1] or found[2]
