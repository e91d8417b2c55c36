"""Messages in Telegram's terms: HTML, keyboards and lengths."""

import re
from html import escape

from telegram import InlineKeyboardButton, InlineKeyboardMarkup

from bots.presentation.messages import Key, Message, fitted_with_footer
from bots.presentation.text import Span, plain
from core.frozen import replace

TEXT_LIMIT = 4096
CAPTION_LIMIT = 1024
ALERT_LIMIT = 200
# Telegram makes mentions, commands, tags and links out of plain text, but not out of code.
SELF_LINKING = re.compile(r"[@/#$]\w|\w\.\w|://")


def length(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def html(message: Message, limit: int) -> str:
    """A message as Telegram's HTML, with as many whole lines as fit, and its footer as a collapsed quote.

    Only so many mentions notify, so nobody is mentioned twice.
    """
    mentioned: set[str] = set()

    def once(span: Span) -> Span:
        if span.kind == "mention" and span.value in mentioned:
            return replace(span, kind="literal")
        mentioned.add(span.value)
        return span

    message = replace(message, lines=[list(map(once, line)) for line in message.lines])
    body, footer = (
        "\n".join("".join(map(_span, line)) for line in part)
        for part in fitted_with_footer(message, limit, lambda line: length(plain(line)))
    )
    return f"{body}\n<blockquote expandable>{footer}</blockquote>" if footer else body


def unformatted(message: Message) -> Message:
    """The same words, with no link, time, mention or quote that Telegram could refuse."""
    lines = [
        [span if span.kind in ("words", "code") else Span(span.text, "literal") for span in line]
        for line in (*message.lines, *message.footer)
    ]
    return replace(message, lines=lines, footer=())


def _span(span: Span) -> str:
    text = escape(span.text, quote=False)
    if span.kind == "code" or (span.kind == "literal" and SELF_LINKING.search(span.text)):
        return f"<code>{text}</code>" if text else ""
    if span.kind == "time":
        text = f'<tg-time unix="{span.value}" format="r">{text}</tg-time>'
    elif span.kind == "link":
        text = f'<a href="{escape(span.text)}">{text}</a>'
    elif span.kind == "mention":
        # Another handle inside the name would notify its owner too.
        text = f'<a href="tg://user?id={span.value}">{text.replace("@", "＠")}</a>'
    return f"<b>{text}</b>" if span.bold and text else text


def keyboard(message: Message) -> InlineKeyboardMarkup | None:
    rows = [list(map(_button, row)) for row in message.keys]
    return InlineKeyboardMarkup(rows) if rows else None


def _button(key: Key) -> InlineKeyboardButton:
    if key.url:
        return InlineKeyboardButton(key.label, url=key.url)
    return InlineKeyboardButton(key.label, callback_data=key.id)


def fits_alert(message: Message) -> bool:
    return not (message.keys or message.picture or message.files) and length(message.text) <= ALERT_LIMIT
