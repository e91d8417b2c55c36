"""Cards worded for one reader, ready for an adapter to mark up and send."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import ConfigDict, with_config

from bots.cards import Card, Style
from bots.commands.buttons import button_id, with_channel
from bots.commands.table import CommandTable
from bots.easel import Easel
from bots.text import Link, Span, Text, Who, Words, msg, plain, players_in
from core.games.seating import BOT_PREFIX, is_bot
from core.halls import HallSettings
from core.machine import View
from core.ports import Store
from core.queries import Names

NESTED = (dict, list)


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


def say(text: Text, words: Words, refusal: str | None = None) -> Message:
    """A message of one line, which needs no storage to word."""
    return Message([words.spans(text)], refusal=refusal)


class Wording:
    def __init__(self, store: Store, commands: CommandTable, public_url: str | None) -> None:
        self._public_url = public_url
        self.easel = Easel()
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
    ) -> Message:
        """With `chat`, only those who have been seen in it are mentioned."""
        words = await self.words_for(card, hall, platform, Words(language, settings.timezone), chat)
        if card.page and settings.public and self._public_url:
            link = msg("On the web: {link}", link=Link(self._public_url + card.page))
            card = replace(card, lines=[*card.lines, link])
        words = replace(
            words,
            accounts={
                player: account for player, account in words.accounts.items() if player not in card.muted
            },
        )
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
            picture=await self.easel.draw(card.picture, words) if card.picture else None,
            files=dict(card.files),
            data=named(card.data, words),
            match=card.match,
            refusal=card.refusal,
            alert="" if card.alert is None else words.plain(card.alert),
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
