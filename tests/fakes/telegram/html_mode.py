"""Telegram's HTML parse mode, which refuses what a browser would forgive."""

import re
from dataclasses import dataclass

from .entities import VERBATIM, utf16_length
from .errors import violation

TAGS = {
    "a": "text_link",
    "b": "bold",
    "blockquote": "blockquote",
    "code": "code",
    "del": "strikethrough",
    "em": "italic",
    "i": "italic",
    "ins": "underline",
    "pre": "pre",
    "s": "strikethrough",
    "strike": "strikethrough",
    "strong": "bold",
    "tg-spoiler": "spoiler",
    "tg-time": "date_time",
    "u": "underline",
}
NAMED_CHARACTERS = {"amp": "&", "gt": ">", "lt": "<", "quot": '"'}

CHARACTER = re.compile(r"&(?:(amp|gt|lt|quot)|#([0-9]{1,7})|#x([0-9a-fA-F]{1,6}));")
ATTRIBUTE = re.compile(r"""\s+([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([\w.-]+)))?""")
TAG_NAME = re.compile(r"<([^\s>]*)")
START_TAG = re.compile(rf"<[\w-]+((?:{ATTRIBUTE.pattern})*)\s*>")
END_TAG = re.compile(r"</([^\s>]*)\s*>")
TIME_FORMAT = re.compile(r"r|w?[dD]?[tT]?")


@dataclass
class OpenTag:
    name: str
    entity: dict


def parse_html(source):
    """Return the plain text and its entities."""
    return _Parser(source).parse()


def _unescape(text):
    """Like Telegram, leave a bare `&` and names such as `&nbsp;` for the reader to see."""

    def character(match):
        name, decimal, hexadecimal = match.groups()
        if name:
            return NAMED_CHARACTERS[name]
        code = int(decimal) if decimal else int(hexadecimal, 16)
        return chr(code) if 0 < code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF else match[0]

    return CHARACTER.sub(character, text)


class _Parser:
    def __init__(self, source):
        self.source = source
        self.position = 0
        self.text = ""
        self.entities = []
        self.open_tags = []

    def parse(self):
        while (tag_start := self.source.find("<", self.position)) >= 0:
            self.text += _unescape(self.source[self.position : tag_start])
            self.position = tag_start
            if self.source.startswith("</", tag_start):
                self._close_tag()
            else:
                self._open_tag()
        self.text += _unescape(self.source[self.position :])
        if self.open_tags:
            raise self._error(f'Can\'t find end tag corresponding to start tag "{self.open_tags[-1].name}"')
        return self.text, self.entities

    def _open_tag(self):
        name = TAG_NAME.match(self.source, self.position)[1].lower()
        if name not in TAGS:
            raise self._error(f'Unsupported start tag "{name}"')
        tag = START_TAG.match(self.source, self.position)
        if not tag:
            raise self._error("Unclosed start tag")
        attributes = {key: _unescape("".join(value)) for key, *value in ATTRIBUTE.findall(tag[1])}
        entity = {"type": TAGS[name], "offset": utf16_length(self.text), **self._details(name, attributes)}

        block = next((outer.entity for outer in self.open_tags if outer.name in VERBATIM), None)
        if block is None:
            self.entities.append(entity)
        # Code holds no other formatting; a code tag inside pre only names the language.
        elif (
            block["type"] == "pre" and name == "code" and attributes.get("class", "").startswith("language-")
        ):
            block["language"] = attributes["class"].removeprefix("language-")
        self.open_tags.append(OpenTag(name, entity))
        self.position = tag.end()

    def _details(self, name, attributes):
        if name == "a":
            if not attributes.get("href"):
                raise self._error('Tag "a" must have attribute "href"')
            return {"url": attributes["href"]}
        if name == "blockquote" and "expandable" in attributes:
            return {"type": "expandable_blockquote"}
        if name == "tg-time":
            unix, time_format = attributes.get("unix", ""), attributes.get("format", "")
            if not re.fullmatch(r"[0-9]{1,10}", unix):
                raise self._error(f'Invalid Unix time "{unix}"')
            if not TIME_FORMAT.fullmatch(time_format):
                raise self._error(f'Invalid date format "{time_format}"')
            return {"unix_time": int(unix), "date_time_format": time_format}
        return {}

    def _close_tag(self):
        tag = END_TAG.match(self.source, self.position)
        if not tag or not self.open_tags:
            raise self._error("Unexpected end tag")
        opened = self.open_tags.pop()
        if tag[1].lower() != opened.name:
            raise self._error(f'Unmatched end tag, expected "</{opened.name}>", found "{tag[0]}"')
        opened.entity["length"] = utf16_length(self.text) - opened.entity["offset"]
        self.position = tag.end()

    def _error(self, reason):
        offset = len(self.source[: self.position].encode())
        nearby = self.source[max(self.position - 30, 0) : self.position + 30]
        return violation(f"can't parse entities: {reason} at byte offset {offset}", f"near {nearby!r}")
