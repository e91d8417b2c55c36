"""Cards worded for one reader, ready for an adapter to mark up and send."""

import re
from collections.abc import Callable, Sequence
from dataclasses import field
from itertools import accumulate

from pydantic import ConfigDict, with_config

from bots.presentation.cards import Style
from bots.presentation.locales import ENGLISH
from bots.presentation.text import Span, Text, Words, msg, plain
from core.frozen import frozen, replace
from core.machines.machine import View

PINGS = ("mention", "role_ping")


@frozen
class Key:
    """A button as it is posted."""

    label: str
    id: str
    style: Style = "plain"
    formerly: Sequence[str] = ()  # Earlier labels, which still press it in the console.
    url: str = ""  # What it opens instead.


@with_config(ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))
@frozen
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
    footer: Sequence[Sequence[Span]] = ()  # Small print, a line for each of the card's footnotes.

    @property
    def all_lines(self) -> list[Sequence[Span]]:
        """The title and the lines, without the footer."""
        title = [replace(span, bold=True) for span in self.title]
        return [title, *self.lines] if title else list(self.lines)

    def from_channel(self, channel: str) -> "Message":
        """A message for a private chat, whose buttons act in that channel's hall."""
        return replace(
            self, keys=[[replace(key, id=with_channel(key.id, channel)) for key in row] for row in self.keys]
        )

    @property
    def text(self) -> str:
        return "\n".join(map(plain, [*self.all_lines, *self.footer]))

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


def fitted_with_footer(
    message: Message, limit: int, size: Callable[[Sequence[Span]], int]
) -> tuple[list[Sequence[Span]], list[Sequence[Span]]]:
    """The lines and the footnotes that fit within `limit` together.

    The first footnote, which is a match's commitment, keeps its room. The others get what the lines leave.
    """
    sizes = [size(note) + 1 for note in message.footer]
    kept = sizes[0] if sizes and sizes[0] <= limit // 2 else 0
    lines = fitted(message.all_lines, limit - kept, size)
    room = limit + 1 - sum(size(line) + 1 for line in lines)
    return lines, [note for note, end in zip(message.footer, accumulate(sizes), strict=True) if end <= room]


def without_files(message: Message) -> Message:
    """A message for a chat that refuses files.

    A picture only illustrates, but a missing file needs explaining.
    """
    note = msg("📎 I could not attach the file here. Ask a manager to allow it, or try in another chat.")
    lines = [*message.lines, Words(message.language).spans(note)] if message.files else message.lines
    return replace(message, lines=lines, picture=None, files={})


def say(text: Text, words: Words, refusal: str | None = None) -> Message:
    """A message of one line, which needs no storage to word."""
    return Message([words.spans(text)], refusal=refusal)


def with_channel(button: str, channel: str) -> str:
    return f"@{channel} {button}" if channel and not button.startswith("@") else button


def split_channel(text: str) -> tuple[str | None, str]:
    named = re.fullmatch(r"@([a-z0-9]+) (.*)", text, re.DOTALL)
    return (named[1], named[2]) if named else (None, text)
