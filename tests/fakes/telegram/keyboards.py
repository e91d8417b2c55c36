"""Limits on reply markup and on the links that buttons and answers open."""

import re

from .errors import violation

BUTTONS_IN_ROW = 8
BUTTONS_IN_ALL = 100
CALLBACK_DATA_BYTES = 64
PLACEHOLDER_LENGTH = 64
BUTTON_STYLES = ("danger", "primary", "success")
APPEARANCE = {"text", "style", "icon_custom_emoji_id"}


def start_payload(url, bot_username):
    """The payload of a valid `t.me/BOT?start=PAYLOAD` link to this bot, else None."""
    pattern = rf"(?:https?://)?t\.me/(?i:{re.escape(bot_username)})\?start=([A-Za-z0-9_-]{{1,64}})"
    match = re.fullmatch(pattern, url)
    return match[1] if match else None


def checked_markup(markup):
    """The markup as a message keeps it: an empty keyboard is no keyboard."""
    if not markup:
        return {}
    if "inline_keyboard" not in markup:
        if len(markup.get("input_field_placeholder", "")) > PLACEHOLDER_LENGTH:
            raise violation("REPLY_MARKUP_INVALID", "the placeholder is too long")
        return markup
    rows = [row for row in markup["inline_keyboard"] if row]
    if sum(map(len, rows)) > BUTTONS_IN_ALL:
        raise violation("reply markup is too long", f"more than {BUTTONS_IN_ALL} buttons")
    for row in rows:
        if len(row) > BUTTONS_IN_ROW:
            raise violation("reply markup is too long", f"{len(row)} buttons in a row")
        for button in row:
            _check_button(button)
    return {**markup, "inline_keyboard": rows} if rows else {}


def _check_button(button):
    if not button["text"].strip():
        raise violation("BUTTON_TEXT_INVALID", repr(button))
    if len(button.keys() - APPEARANCE) != 1:
        raise violation("an inline keyboard button needs exactly one action", repr(button))
    if "callback_data" in button and not 1 <= len(button["callback_data"].encode()) <= CALLBACK_DATA_BYTES:
        raise violation("BUTTON_DATA_INVALID", repr(button))
    if "url" in button and not re.fullmatch(r"(?:(?:https?|tg)://|t\.me/)\S+", button["url"]):
        raise violation("BUTTON_URL_INVALID", repr(button))
    if "style" in button and button["style"] not in BUTTON_STYLES:
        raise violation("invalid button style specified", repr(button))
