"""Messages and forms in Discord's terms."""

import io
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import discord

from bots.dispatch.requests import Form
from bots.presentation.messages import Key, Message, fitted, fitted_with_footer
from bots.presentation.text import Span, plain
from core.frozen import frozen

CONTENT_LIMIT = 2000
DESCRIPTION_LIMIT = 4096
TITLE_LIMIT = 256
FOOTER_LIMIT = 1024  # Discord takes twice that, but only 6,000 characters in a whole embed.
SMALL_PRINT = "-# "
LABEL_LIMIT = 80
MODAL_TITLE_LIMIT = 45
HINT_LIMIT = 100
PICTURE = "picture.png"
COLOUR = discord.Colour(0xF5A623)
ROW, BUTTON = discord.ComponentType.action_row.value, discord.ComponentType.button.value
STYLES = {
    "plain": discord.ButtonStyle.secondary,
    "primary": discord.ButtonStyle.primary,
    "danger": discord.ButtonStyle.danger,
}

# discord.py's own escaping lets links, `<#id>` and `:emoji:` through.
MARKUP = re.compile(r"[\\*_~`|<>\[\]()#:@-]|(?<=\d)\.(?=\s|$)")
OUR_MARKUP = re.compile(r"[\\*_~`|<\[]|^[#>-]")


def markdown(spans: Sequence[Span]) -> str:
    text, bold = "", False
    for span in spans:
        if span.bold != bold:
            text, bold = text + "**", span.bold
        text += _own_words(span.text) if span.kind == "words" else _span(span)
    return text + "**" * bold


@lru_cache(4096)
def _own_words(text: str) -> str:
    return OUR_MARKUP.sub(_escaped, text)


def _span(span: Span) -> str:
    match span.kind:
        case "time":
            return f"<t:{span.value}:R>"
        case "mention":
            return f"<@{span.value}>"
        case "link":
            return f"<{span.text}>"  # The brackets keep a preview off the card.
        case "room":
            return f"<#{span.value}>"
        case "role" | "role_ping":
            return f"<@&{span.value}>"
        case "code" if span.text.strip() and "`" not in span.text:
            return f"`{span.text}`"
    text = MARKUP.sub(_escaped, span.text)
    return discord.utils.escape_mentions(text) if "@" in text else text


def _escaped(found: re.Match[str]) -> str:
    return "\\" + found[0]


@frozen
class Layout:
    """The parts of a message that need a permission of their own."""

    embed: bool
    files: bool

    @classmethod
    def of(cls, message: Message) -> "Layout":
        return cls(bool(message.title or message.picture), bool(message.picture or message.files))

    def and_plainer(self) -> list["Layout"]:
        """This layout, and then each that does without more of it."""
        steps = (self, Layout(self.embed, False), Layout(False, self.files), Layout(False, False))
        return list(dict.fromkeys(steps))


def body(message: Message, layout: Layout) -> dict[str, Any]:
    """Arguments for sending."""
    files = ({PICTURE: message.picture} if message.picture else {}) | message.files if layout.files else {}
    if layout.embed:
        embed = discord.Embed(description=words(message, layout), colour=COLOUR)
        embed.title = _fitted([message.title], TITLE_LIMIT) or None
        if message.footer:  # It shows no markup, so nothing needs escaping.
            notes = fitted(message.footer, FOOTER_LIMIT, lambda note: len(plain(note)))
            embed.set_footer(text="\n".join(map(plain, notes)))
        if PICTURE in files:
            embed.set_image(url=f"attachment://{PICTURE}")
        # A mention inside an embed notifies nobody.
        called = [*message.mentions, *(f"&{role}" for role in message.role_mentions)]
        content, embeds = " ".join(f"<@{each}>" for each in called), [embed]
    else:
        content, embeds = words(message, layout), []
    roles = [discord.Object(int(role)) for role in message.role_mentions]
    pinged = [discord.Object(int(account)) for account in message.mentions]
    return {
        "content": content or None,
        "embeds": embeds,
        "files": [discord.File(io.BytesIO(data), name) for name, data in files.items()],
        "view": _Keys(message.keys),
        "allowed_mentions": discord.AllowedMentions(
            everyone=False, roles=roles or False, replied_user=False, users=pinged
        ),
    }


def words(message: Message, layout: Layout) -> str:
    """The embed's description, or with no embed the whole content."""
    if layout.embed:
        return _fitted(message.lines, DESCRIPTION_LIMIT)
    whole = _content(message.all_lines, message.footer)
    if len(whole) <= CONTENT_LIMIT:
        return whole
    limit = CONTENT_LIMIT - len(SMALL_PRINT) * len(message.footer)
    return _content(*fitted_with_footer(message, limit, lambda line: len(markdown(line))))


def _content(lines: Sequence[Sequence[Span]], notes: Sequence[Sequence[Span]]) -> str:
    return "\n".join([*map(markdown, lines), *(SMALL_PRINT + markdown(note) for note in notes)])


def edit_body(message: Message, layout: Layout, *, keeps_files: bool = False) -> dict[str, Any]:
    """Arguments for editing. Unless it `keeps_files`, the message's own replace those that were there."""
    arguments = body(message, layout)
    files = arguments.pop("files")
    return arguments if keeps_files else arguments | {"attachments": files}


def modal(form: Form) -> discord.ui.Modal:
    dialog = discord.ui.Modal(title=form.title[:MODAL_TITLE_LIMIT], custom_id=form.button)
    for field in form.fields:
        box: discord.ui.Item[Any] = (
            discord.ui.FileUpload(custom_id=field.name)
            if field.takes_file
            else discord.ui.TextInput(
                custom_id=field.name, placeholder=field.hint[:HINT_LIMIT], max_length=100
            )
        )
        dialog.add_item(discord.ui.Label(text=field.label, component=box))
    dialog.stop()
    return dialog


class _Keys(discord.ui.View):
    """Buttons that go straight into JSON. The library's items took longer to make than a card's words."""

    def __init__(self, keys: Sequence[Sequence[Key]]) -> None:
        super().__init__(timeout=None)
        self._keys = keys
        self.stop()  # A stopped view is not kept in memory. Presses are read from their ids instead.

    def to_components(self) -> list[dict[str, Any]]:
        return [{"type": ROW, "components": list(map(_button, row))} for row in self._keys if row]


def _button(key: Key) -> dict[str, Any]:
    return {
        "type": BUTTON,
        "style": STYLES[key.style].value,
        "label": key.label[:LABEL_LIMIT],
        "custom_id": key.id,
    }


def _fitted(lines: Sequence[Sequence[Span]], limit: int) -> str:
    """Whole lines only, so that no markup is left open."""
    whole = "\n".join(map(markdown, lines))
    if len(whole) <= limit:
        return whole
    return "\n".join(map(markdown, fitted(lines, limit, lambda line: len(markdown(line)))))
