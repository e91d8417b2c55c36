"""Words a card for one reader: looks up names, picks the language, draws the picture and names the
buttons.
"""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from bots.presentation.cards import Button, Card
from bots.presentation.currency import currency_of
from bots.presentation.locales import ENGLISH
from bots.presentation.messages import Key, Message, with_channel
from bots.presentation.picture_cache import NotDrawn, PictureCache
from bots.presentation.text import Footnote, Link, Who, Words, msg, pinged_in, whos_in
from bots.presentation.titles import title_text, with_titles
from core.frozen import replace
from core.halls.settings import HallSettings
from core.machines.machine import Fields
from core.matches.seating import BOT_PREFIX, is_bot
from core.store.port import Store
from core.store.reads import Names

NESTED = (dict, list)
LONGEST_CAPTION, LONGEST_TEXT = 900, 1700  # What every platform takes, less room for a link and markup.


class Wording:
    def __init__(
        self,
        store: Store,
        button_id: Callable[[Button], str],
        public_url: str | None,
        pictures: PictureCache | None = None,
    ) -> None:
        self._public_url = public_url
        self.pictures = pictures or PictureCache()
        self._store = store
        self._button_id = button_id

    async def finish(
        self,
        card: Card,
        hall: str,
        settings: HallSettings,
        platform: str,
        language: str = "en",
        chat: str | None = None,
        most_mentions: int | None = None,
        *,
        can_wait: bool = False,
        shows_data: bool = True,
    ) -> Message:
        """The card as a message. With `chat`, only those who have been seen in it are mentioned.

        If it `can_wait`, its picture gives way to those of moves, and is left out when too many wait.
        """
        reader = reader_in(settings, language)
        with_data = shows_data or card.picture is not None
        words = await self.words_for(card, hall, platform, reader, chat, with_data=with_data)
        card = _titled(card, words)
        if card.page and settings.public and self._public_url:
            link = msg("On the web: {link}", link=Link(self._public_url + card.page))
            card = replace(card, lines=[*card.lines, link])
        called = [each for each in pinged_in(card.lines) if each in words.accounts and each not in card.muted]
        words = replace(words, accounts={player: words.accounts[player] for player in called[:most_mentions]})
        if any(button.is_slow_to_offer for row in card.buttons for button in row):
            offered = await asyncio.to_thread(_offered, card.buttons, settings)
        else:
            offered = _offered(card.buttons, settings)
        keys = [[self._key(button, words) for button in row] for row in offered if row]
        picture = None
        if card.picture and not (can_wait and self.pictures.is_swamped):
            with suppress(NotDrawn):
                picture = await self.pictures.draw(card.picture, words, can_wait)
        return Message(
            lines=[words.spans(line) for line in card.lines if not isinstance(line, Footnote)],
            footer=[words.spans(line) for line in card.lines if isinstance(line, Footnote)],
            title=() if card.title is None else words.spans(card.title),
            keys=keys,
            picture=picture,
            files=dict(card.files),
            data=named(card.data, words) if shows_data else dict(card.data),
            match=card.match,
            refusal=card.refusal,
            alert="" if card.alert is None else words.plain(card.alert),
            called=called,
            language=language,
        )

    def _key(self, button: Button, words: Words) -> Key:
        formerly: Sequence[str] = ()
        if button.formerly:
            readers = (replace(words, language=ENGLISH), words)
            formerly = tuple(dict.fromkeys(each.plain(old) for each in readers for old in button.formerly))
        button_id = with_channel(self._button_id(button), button.channel)
        return Key(words.plain(button.label), button_id, button.style, formerly, button.url)

    async def words_for(
        self,
        card: Card,
        hall: str,
        platform: str,
        reader: Words,
        chat: str | None = None,
        *,
        with_data: bool = True,
    ) -> Words:
        """`reader`, knowing the names of the card's players: `with_data`, also of those in its view."""
        players = _players(card) | (_addresses(card.data) if with_data else set())
        for each in (*card.halls, hall) if players else ():
            reader = await self.words(players, each, platform, reader, chat)
        return reader

    async def words(
        self, players: set[str], hall: str, platform: str, reader: Words, chat: str | None = None
    ) -> Words:
        """`reader`, knowing these players' names."""
        names, accounts, titles, people = dict(reader.names), {}, dict(reader.titles), set()
        for player in players:
            if is_bot(player):
                names[player] = reader.plain(msg("Bot-{number}", number=player.removeprefix(BOT_PREFIX)))
            else:
                people.add(player)
        found = await self._store.read(Names(hall, people, platform, chat)) if people else {}
        for player, each in found.items():
            names[player] = each.name
            if each.account:
                accounts[player] = each.account
            if each.title is not None:
                titles[player] = title_text(each.title, each.season)
        return replace(reader, names=names, accounts=accounts, titles=titles)


def reader_in(settings: HallSettings, language: str) -> Words:
    """A reader of this language, with a hall's time zone and currency."""
    return Words(language, settings.timezone, currency=currency_of(settings))


def _titled(card: Card, words: Words) -> Card:
    """The card with its players' titles, unless those might push something else out of the message."""
    if not words.titles:
        return card
    *lines, title = with_titles([*card.lines, card.title or ""], words.titles)
    length = sum(len(words.plain(each)) + 1 for each in (title, *lines))
    if length > (LONGEST_CAPTION if card.picture else LONGEST_TEXT):
        return card
    return replace(card, lines=lines, title=card.title and title)


def _offered(buttons: Sequence[Sequence[Button]], settings: HallSettings) -> list[list[Button]]:
    return [[each for each in row if not each.offered_if or each.offered_if(settings)] for row in buttons]


def _players(card: Card) -> set[str]:
    labels = [button.label for row in card.buttons for button in row]
    whos = whos_in(card.title or "", card.alert or "", *card.lines, *labels)
    return {who.player for who in whos} | {*card.names}


def _addresses(data: Fields) -> set[str]:
    found, containers = set(), list[Any]([dict(data)])
    for each in containers:
        if type(each) is dict:
            if each.get("addr"):
                found.add(each["addr"])
            each = each.values()
        for item in each:
            if type(item) in NESTED and item:
                containers.append(item)
    return found


def named(data: Any, words: Words) -> Any:
    """A view with a `name` beside each `addr`. Views hold only ids, so names are added on the way out."""
    is_list = isinstance(data, list)
    result: Any = list(data) if is_list else dict(data)
    for key, value in enumerate(data) if is_list else data.items():
        if type(value) in NESTED and value:
            result[key] = named(value, words)
    if not is_list and "addr" in data:
        result["name"] = data["addr"] and (words.names.get(data["addr"]) or words.plain(Who(data["addr"])))
    return result
