"""Display text that is worded late: in the reader's language, with names looked up at delivery.

A `Text` becomes a row of `Span`s, and each adapter escapes and marks those up in its own way, so no
value can ever be read as markup.
"""

import gettext
import re
import unicodedata
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import field
from datetime import datetime
from functools import lru_cache
from string import Formatter
from typing import Literal, TypeAlias

from babel import Locale
from babel.dates import format_datetime
from babel.numbers import format_decimal, format_percent
from babel.units import format_unit

from bots.presentation.currency import Currency
from bots.presentation.locales import ENGLISH, catalogue, spoken
from core.frozen import frozen
from core.time_zones import zone_named

DURATION_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))
# Controls, line breaks and direction overrides would reach beyond the value that holds them.
UNRULY = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@frozen
class Sentence:
    template: str
    values: Mapping[str, "Text"]
    plural: str | None = None
    count: int = 1
    context: str = ""


@frozen
class Who:
    """A player's name, cut to its `longest` if given; with `ping`, a mention that notifies them."""

    player: str
    ping: bool = False
    longest: int | None = None


@frozen
class Room:
    """A channel or topic of the reader's own chat, by its platform's id."""

    id: str


@frozen
class RoleTag:
    id: str
    ping: bool = False


@frozen
class When:
    unix: int


@frozen
class Lasting:
    seconds: int


@frozen
class Percent:
    """A share of 1, as a whole percentage. Only what is certain reads 0% or 100%."""

    share: float


@frozen
class Code:
    """Something to type or compare exactly: a command, an id, a hash."""

    text: str


@frozen
class Link:
    """One of our own addresses, never a user's."""

    url: str


@frozen
class Bold:
    text: "Text"


@frozen
class Footnote:
    """A card's line that few need, such as a hash. Each platform shows it as small print, below the rest."""

    text: "Text"


@frozen
class Joined:
    parts: Sequence["Text"]
    separator: str = ", "


Text: TypeAlias = (
    str
    | int
    | Sentence
    | Who
    | Room
    | RoleTag
    | When
    | Lasting
    | Percent
    | Code
    | Link
    | Bold
    | Footnote
    | Joined
)


def msg(template: str, /, **values: Text) -> Sentence:
    """A translatable sentence with `{named}` values. A plain `str` value is shown literally."""
    return Sentence(template, values)


def nmsg(singular: str, plural: str, n: int, /, **values: Text) -> Sentence:
    """A sentence whose form depends on the number `{n}`."""
    return Sentence(singular, {"n": n, **values}, plural, n)


def cmsg(context: str, template: str, /, **values: Text) -> Sentence:
    """A sentence whose English has two meanings, such as "Kick": each `context` is translated apart."""
    return Sentence(template, values, context=context)


def chips(amount: int) -> Sentence:
    return nmsg("{n} chip", "{n} chips", amount)


_AMOUNT, _HEADING = chips(0).template, msg("Chips").template  # A hall's own currency takes their place.


@frozen
class Span:
    """A run of worded text. `value` is a time's Unix seconds or the id of what is mentioned."""

    text: str
    kind: Literal["words", "literal", "code", "time", "mention", "room", "role", "role_ping", "link"] = (
        "words"
    )
    value: str = ""
    bold: bool = False


def plain(spans: Sequence[Span]) -> str:
    return "".join([span.text for span in spans])


_WRAPPERS = (Bold, Footnote)


def whos_in(*texts: Text) -> list[Who]:
    """In the order that they are written."""
    found: list[Who] = []
    _add_whos(texts, found)
    return found


def _add_whos(texts: Iterable[Text], found: list[Who]) -> None:
    for text in texts:
        if type(text) is str or type(text) is int:  # The commonest, and an `isinstance` that fails is slow.
            continue
        if isinstance(text, Sentence):
            if text.values:
                _add_whos(text.values.values(), found)
        elif isinstance(text, Who):
            found.append(text)
        elif isinstance(text, Joined):
            _add_whos(text.parts, found)
        elif isinstance(text, _WRAPPERS):
            _add_whos((text.text,), found)


def players_in(text: Text) -> Iterator[str]:
    """The players whose names are needed to word `text`."""
    return (who.player for who in whos_in(text))


def pinged_in(lines: Iterable[Text]) -> list[str]:
    """The players whom these lines would notify, in order, each once."""
    return list(dict.fromkeys([who.player for who in whos_in(*lines) if who.ping]))


def contained(text: str) -> str:
    """Users' text on one line, isolated if it could reorder the words around it."""
    if text.isascii() and text.isprintable():
        return text
    text = UNRULY.sub(" ", text)
    if not text.isascii() and any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text):
        return f"\u2068{text}\u2069"
    return text


@lru_cache(256)
def _language(tag: str) -> tuple[Locale, gettext.NullTranslations]:
    """A language without a catalogue reads English, numbers and dates included."""
    return Locale.parse(spoken(tag)), catalogue(spoken(tag))


@frozen
class Words:
    """Words text for one reader."""

    language: str = "en"
    timezone: str = "UTC"
    names: Mapping[str, str] = field(default_factory=dict)
    accounts: Mapping[str, str] = field(default_factory=dict)
    currency: Currency | None = None
    titles: Mapping[str, Text] = field(default_factory=dict)  # Those that players wear.

    @property
    def key(self) -> Hashable:
        """For a cache: it is the same for readers who would be shown the same file or picture."""
        return self.language, self.timezone, self.currency, tuple(sorted(self.names.items()))

    def plain(self, text: Text) -> str:
        return plain(self.spans(text))

    def spans(self, text: Text) -> list[Span]:
        match text:  # The commonest first.
            case Sentence():
                return self._sentence(text)
            case int():
                return [_number(text, self.language)]
            case str():
                return [Span(contained(text), "literal")]
            case Who():
                return [self._name(text)]
            case Bold():
                return [Span(span.text, span.kind, span.value, True) for span in self.spans(text.text)]
            case Joined():
                spans, separator = list[Span](), Span(text.separator)
                for part in text.parts:
                    spans += separator, *self.spans(part)
                return spans[1:]
            case Code():
                return [Span(contained(text.text), "code")]
            case Footnote():
                return self.spans(text.text)
            case Percent():
                return [_percentage(_whole_percent(text.share), self.language)]
            case When():
                return [Span(_moment(text.unix // 60, self.language, self.timezone), "time", str(text.unix))]
            case Room():
                name = msg("topic {number}", number=text.id) if text.id else msg("the main chat")
                return [Span(self.plain(name), "room", text.id)]
            case RoleTag():
                return [Span(text.id, "role_ping" if text.ping else "role", text.id)]
            case Lasting():
                return [Span(_duration(text.seconds, _language(self.language)[0]))]
            case Link():
                return [Span(text.url, "link")]

    def _sentence(self, sentence: Sentence) -> list[Span]:
        currency, count = self.currency, abs(sentence.count)
        if currency and sentence.template in (_AMOUNT, _HEADING):
            form = currency.after(_language(self.language)[0].plural_form(count))
            parts: list[Text] = [sentence.count, form] if sentence.template == _AMOUNT else [currency.heading]
            return self.spans(Joined([*parts, currency.emoji] if currency.emoji else parts, " "))
        spans: list[Span] = []
        for piece in _pieces(self.language, sentence.template, sentence.plural, count, sentence.context):
            if isinstance(piece, str):
                spans += self.spans(sentence.values[piece])
            elif currency and spoken(self.language) == ENGLISH:  # Other languages would have to inflect it.
                for run, is_name in currency.in_english(piece.text):
                    spans += self.spans(run) if is_name else [Span(run)]
            else:
                spans.append(piece)
        return spans

    def _name(self, who: Who) -> Span:
        name = self.names.get(who.player, "")
        if who.longest and len(name) > who.longest:
            name = name[: who.longest - 1].rstrip() + "…"
        name = contained(name or self.plain(msg("A former player")))
        if who.ping and who.player in self.accounts:
            return Span(name, "mention", self.accounts[who.player])
        return Span(name, "literal")


@lru_cache(4096)
def _pieces(language: str, template: str, plural: str | None, count: int, context: str) -> list[Span | str]:
    """A sentence in a language: its words, and between them the names of its values."""
    _, translations = _language(language)
    if context:
        template = translations.pgettext(context, template)
    elif plural is None:
        template = translations.gettext(template)
    else:
        template = translations.ngettext(template, plural, count)
    parsed = Formatter().parse(template)
    return [piece for words, name, _, _ in parsed for piece in (words and Span(words), name) if piece]


@lru_cache(4096)
def _number(number: int, language: str) -> Span:
    return Span(format_decimal(number, locale=_language(language)[0]))


@lru_cache(512)
def _percentage(percent: int, language: str) -> Span:
    return Span(format_percent(percent / 100, "0%", locale=_language(language)[0]))


@lru_cache(1024)
def _moment(minute: int, language: str, timezone: str) -> str:
    moment = datetime.fromtimestamp(60 * minute, zone_named(timezone))
    return f"{format_datetime(moment, 'd MMM HH:mm', locale=_language(language)[0])} {moment.tzname()}"


def _whole_percent(share: float) -> int:
    percent = round(100 * share)
    return min(max(percent, 1), 99) if 0 < share < 1 else percent


def _duration(seconds: int, locale: Locale) -> str:
    """The two largest units, such as "1 day 12 hours"."""
    parts: list[str] = []
    for unit, size in DURATION_UNITS:
        count, seconds = divmod(seconds, size)
        if count or (size == 1 and not parts):
            parts.append(format_unit(count, f"duration-{unit}", locale=locale))
    return " ".join(parts[:2])


def pinged(players: Sequence[str]) -> Text:
    return Joined([Who(player, ping=True) for player in players])


QUOTED_LENGTH = 40


def quoted(text: str) -> Code:
    return Code(text if len(text) <= QUOTED_LENGTH else text[:QUOTED_LENGTH] + "…")
