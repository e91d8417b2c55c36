"""Messages and forms in Discord's terms."""

import io
import re
from collections.abc import Sequence
from typing import Any

import discord

from bots.commands.requests import Form
from bots.messages import Message
from bots.text import Span, plain

CONTENT_LIMIT = 2000
DESCRIPTION_LIMIT = 4096
TITLE_LIMIT = 256
LABEL_LIMIT = 80
MODAL_TITLE_LIMIT = 45
HINT_LIMIT = 100
PICTURE = "picture.png"
COLOUR = discord.Colour(0xF5A623)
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
        text += "**" * (span.bold != bold) + _span(span)
        bold = span.bold
    return text + "**" * bold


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
        case "words":
            return OUR_MARKUP.sub(_escaped, span.text)
    return discord.utils.escape_mentions(MARKUP.sub(_escaped, span.text))


def _escaped(found: re.Match[str]) -> str:
    return "\\" + found[0]


def body(message: Message, *, bare: bool = False) -> dict[str, Any]:
    """Arguments for sending. A `bare` message does without the permissions to embed and attach."""
    files = {} if bare else ({PICTURE: message.picture} if message.picture else {}) | message.files
    if bare or not has_embed(message):
        content, embeds = _fitted(message.all_lines, CONTENT_LIMIT), []
    else:
        embed = discord.Embed(description=description(message), colour=COLOUR)
        embed.title = _fitted([message.title], TITLE_LIMIT) or None
        if message.picture:
            embed.set_image(url=f"attachment://{PICTURE}")
        # A mention inside an embed notifies nobody.
        called = [*message.mentions, *(f"&{role}" for role in message.role_mentions)]
        content, embeds = " ".join(f"<@{each}>" for each in called), [embed]
    roles = [discord.Object(int(role)) for role in message.role_mentions]
    pinged = [discord.Object(int(account)) for account in message.mentions]
    return {
        "content": content or None,
        "embeds": embeds,
        "files": [discord.File(io.BytesIO(data), name) for name, data in files.items()],
        "view": _view(message),
        "allowed_mentions": discord.AllowedMentions(
            everyone=False, roles=roles or False, replied_user=False, users=pinged
        ),
    }


def has_embed(message: Message) -> bool:
    return bool(message.title or message.picture)


def description(message: Message) -> str:
    return _fitted(message.lines, DESCRIPTION_LIMIT)


def edit_body(message: Message, *, bare: bool = False) -> dict[str, Any]:
    arguments = body(message, bare=bare)
    arguments["attachments"] = arguments.pop("files")
    return arguments


def modal(form: Form) -> discord.ui.Modal:
    dialog = discord.ui.Modal(title=form.title[:MODAL_TITLE_LIMIT], custom_id=form.button)
    for field in form.fields:
        box: discord.ui.TextInput[Any] = discord.ui.TextInput(
            custom_id=field.name, placeholder=field.hint[:HINT_LIMIT], max_length=100
        )
        dialog.add_item(discord.ui.Label(text=field.label, component=box))
    dialog.stop()
    return dialog


def _view(message: Message) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for number, row in enumerate(message.keys):
        for key in row:
            view.add_item(
                discord.ui.Button(
                    label=key.label[:LABEL_LIMIT], custom_id=key.id, style=STYLES[key.style], row=number
                )
            )
    view.stop()  # A stopped view is not kept in memory. Presses are read from their ids instead.
    return view


def _fitted(lines: Sequence[Sequence[Span]], limit: int) -> str:
    """Whole lines only, so that no markup is left open."""
    kept = [markdown(line) for line in lines]
    if len("\n".join(kept)) <= limit:
        return "\n".join(kept)
    while kept and len("\n".join([*kept, "…"])) > limit:
        kept.pop()
    return "\n".join([*kept, "…"]) if kept else markdown([Span(plain(lines[0])[: limit // 3], "literal")])
