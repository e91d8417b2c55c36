"""Cards worded for one reader, ready for an adapter to mark up and send."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import ConfigDict, with_config

from bots.dispatch.buttons import button_id, with_channel
from bots.dispatch.commands import Commands
from bots.presentation.cards import Card, Style
from bots.presentation.locales import ENGLISH
from bots.presentation.picture_cache import PictureCache
from bots.presentation.text import Link, Span, Text, Who, Words, msg, pinged_in, plain, players_in
from core.halls.hall import HallSettings
from core.machines.machine import View
from core.matches.seating import BOT_PREFIX, is_bot
from core.store.port import Store
from core.store.reads import Names

NESTED = (dict, list)
PINGS = ("mention", "role_ping")


@dataclass(frozen=True, slots=True)
class Key:
    """A button as it is posted."""

    label: str
    id: str
    style: Style = "plain"


@with_config(ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))
@dataclass(frozen=True, slots=True)
class Message:
    lines: Sequence[Sequence[Span]]
    title: Sequence[Span] = ()
    keys: Sequence[Sequence[Key]] = ()
    picture: bytes | None = None
    files: dict[str, bytes] = field(default_factory=dict)
    data: View = field(default_factory=dict)
    match: str | None = None
    refusal: str | None = None
    alert: str = ""
    called: Sequence[str] = ()  # The players whom it calls. It mentions as many as one message can notify.
    language: str = ENGLISH

    @property
    def all_lines(self) -> list[Sequence[Span]]:
        title = [replace(span, bold=True) for span in self.title]
        return [title, *self.lines] if title else list(self.lines)

    def from_channel(self, channel: str) -> "Message":
        """For a private chat: its buttons act in that channel's hall."""
        return replace(
            self, keys=[[replace(key, id=with_channel(key.id, channel)) for key in row] for row in self.keys]
        )

    @property
    def text(self) -> str:
        return "\n".join(map(plain, self.all_lines))

    @property
    def mentions(self) -> list[str]:
        return self._values("mention")

    @property
    def role_mentions(self) -> list[str]:
        return self._values("role_ping")

    def _values(self, kind: str) -> list[str]:
        return list(dict.fromkeys(span.value for line in self.lines for span in line if span.kind == kind))


def fitted(
    lines: Sequence[Sequence[Span]], limit: int, size: Callable[[Sequence[Span]], int]
) -> list[Sequence[Span]]:
    """As many whole lines as fit within `limit`.

    Those who are mentioned in the rest still are, at the end.
    """
    sizes = [size(line) + 1 for line in lines]
    if sum(sizes) - 1 <= limit:
        return list(lines)
    mentions: dict[str, Span] = {}
    for count in reversed(range(len(lines))):
        mentions = {span.value: span for span in lines[count] if span.kind in PINGS} | mentions
        last = [Span("…"), *(each for span in mentions.values() for each in (Span(" "), span))]
        if sum(sizes[:count]) + size(last) <= limit:
            break
    # With no whole line, the start of the first. Escaping can at most double it.
    start = Span(plain(lines[0])[: max(0, limit - size(last)) // 3], "literal")
    return [*lines[:count], last] if count else [[start, *last]]


def without_files(message: Message) -> Message:
    """For a chat that refuses them. A picture only illustrates, but a missing file needs explaining."""
    note = msg("📎 I could not attach the file here. Ask a manager to allow it, or try in another chat.")
    lines = [*message.lines, Words(message.language).spans(note)] if message.files else message.lines
    return replace(message, lines=lines, picture=None, files={})


def say(text: Text, words: Words, refusal: str | None = None) -> Message:
    """A message of one line, which needs no storage to word."""
    return Message([words.spans(text)], refusal=refusal)


class Wording:
    def __init__(self, store: Store, commands: Commands, public_url: str | None) -> None:
        self._public_url = public_url
        self.pictures = PictureCache()
        self._store = store
        self._commands = commands

    async def finish(
        self,
        card: Card,
        hall: str,
        settings: HallSettings,
        platform: str,
        language: str = "en",
        chat: str | None = None,
        most_mentions: int | None = None,
    ) -> Message:
        """With `chat`, only those who have been seen in it are mentioned."""
        words = await self.words_for(card, hall, platform, Words(language, settings.timezone), chat)
        if card.page and settings.public and self._public_url:
            link = msg("On the web: {link}", link=Link(self._public_url + card.page))
            card = replace(card, lines=[*card.lines, link])
        called = [each for each in pinged_in(card.lines) if each in words.accounts and each not in card.muted]
        words = replace(words, accounts={player: words.accounts[player] for player in called[:most_mentions]})
        keys = [
            [
                Key(
                    words.plain(each.label),
                    with_channel(button_id(each, self._commands), each.channel),
                    each.style,
                )
                for each in row
            ]
            for row in card.buttons
            if row
        ]
        return Message(
            lines=[words.spans(line) for line in card.lines],
            title=() if card.title is None else words.spans(card.title),
            keys=keys,
            picture=await self.pictures.draw(card.picture, words) if card.picture else None,
            files=dict(card.files),
            data=named(card.data, words),
            match=card.match,
            refusal=card.refusal,
            alert="" if card.alert is None else words.plain(card.alert),
            called=called,
            language=language,
        )

    async def words_for(
        self, card: Card, hall: str, platform: str, reader: Words, chat: str | None = None
    ) -> Words:
        for each in (*card.halls, hall):
            reader = await self.words(_players(card), each, platform, reader, chat)
        return reader

    async def words(
        self, players: set[str], hall: str, platform: str, reader: Words, chat: str | None = None
    ) -> Words:
        """`reader`, knowing these players' names."""
        people = {player for player in players if not is_bot(player)}
        found = await self._store.read(Names(hall, people, platform, chat)) if people else {}
        bots = {
            bot: reader.plain(msg("Bot-{number}", number=bot.removeprefix(BOT_PREFIX)))
            for bot in players - people
        }
        return replace(
            reader,
            names={**reader.names, **bots} | {player: each.name for player, each in found.items()},
            accounts={player: each.account for player, each in found.items() if each.account},
        )


def _players(card: Card) -> set[str]:
    texts = [
        card.title or "",
        card.alert or "",
        *card.lines,
        *(button.label for row in card.buttons for button in row),
    ]
    return {player for text in texts for player in players_in(text)} | {*_addresses(card.data), *card.names}


def _addresses(data: View) -> set[str]:
    found, containers = set(), [data]
    for each in containers:
        if isinstance(each, dict) and each.get("addr"):
            found.add(each["addr"])
        containers += [
            item for item in (each.values() if isinstance(each, dict) else each) if type(item) in NESTED
        ]
    return found


def named(data: Any, words: Words) -> Any:
    """Views hold only ids; whatever has an `addr` gets its `name` on the way out."""
    if isinstance(data, list):
        return [named(item, words) if type(item) in NESTED else item for item in data]
    result = {key: named(value, words) if type(value) in NESTED else value for key, value in data.items()}
    if "addr" in data:
        result["name"] = data["addr"] and (words.names.get(data["addr"]) or words.plain(Who(data["addr"])))
    return result
