"""Build a message's content from the parameters of a send or an edit."""

import re

from .entities import end_of, finish, utf16_length
from .errors import violation
from .html_mode import parse_html
from .keyboards import checked_markup
from .messages import Content

TEXT_LENGTH = 4096
CAPTION_LENGTH = 1024
USER_LINK = re.compile(r"tg://user\?id=([0-9]+)")


def text_content(params, users):
    source = params.get("text", "")
    text, entities = _format(source, params.get("parse_mode"), params.get("entities", []), users)
    if not text:
        raise violation("message text is empty")
    if utf16_length(text) > TEXT_LENGTH:
        raise violation("message is too long", f"{utf16_length(text)} UTF-16 units")
    return Content(text, entities, source, markup=checked_markup(params.get("reply_markup")))


def media_content(file, params, users):
    source = params.get("caption", "")
    text, entities = _format(source, params.get("parse_mode"), params.get("caption_entities", []), users)
    if utf16_length(text) > CAPTION_LENGTH:
        raise violation("message caption is too long", f"{utf16_length(text)} UTF-16 units")
    return Content(text, entities, source, file, checked_markup(params.get("reply_markup")))


def _format(text, parse_mode, entities, users):
    if parse_mode:
        if parse_mode.upper() != "HTML":
            raise violation("unsupported parse_mode", "this server parses only HTML")
        text, entities = parse_html(text)
    elif any(end_of(entity) > utf16_length(text) for entity in entities):
        raise violation("can't parse entities: an entity ends after the end of the text")
    return finish(text, _resolve_user_links(entities, users))


def _resolve_user_links(entities, users):
    for entity in entities:
        link = USER_LINK.fullmatch(entity.get("url", ""))
        if not link:
            yield entity
        # A link to nobody is left as plain text.
        elif user := users.get(int(link[1])):
            span = {"offset": entity["offset"], "length": entity["length"]}
            yield {"type": "text_mention", **span, "user": user.to_json()}
