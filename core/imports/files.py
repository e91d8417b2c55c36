"""Reads a file of balances, telling its format from what is in it."""

import io
import re

from core.imports.balances import MOST_BYTES, MOST_ROWS, Balances, Terms, bad_file, too_many_rows
from core.imports.bot_files import read_bot_file
from core.imports.sheets import read_sheet
from core.machines.refusals import Refusal
from core.plain_text import NotText, decode_file
from core.unpacking import DAMAGED_GZIP, GZIP_MARK, TooLarge, count_values, unpacked

MOST_VALUES = 10 * MOST_ROWS
FENCED = re.compile(r"(\s*)```[a-z]*(.*)```\s*", re.DOTALL)  # As copied from a chat's code block.
# A comment before JSON is reported as a fault in it. A sheet's title may be in brackets.
JSON_START = re.compile(r'\s*+(?:(?://|/\*|#).*+\s*+)*+(?:\{\s*(?:["}]|$)|\[\s*(?:[\[\]{]|$))')
BINARY = {b"PK\x03\x04": "workbook", b"\xd0\xcf\x11\xe0": "workbook", b"SQLite format 3": "database"}


def too_large() -> Refusal:
    return Refusal("too_long", "file", most=MOST_BYTES // 2**20)


def read_balances(content: bytes, terms: Terms) -> Balances:
    """What a file says, or a `Refusal` that names the line and the cause."""
    if content.startswith(GZIP_MARK):  # As a large export is.
        try:
            content = unpacked(io.BytesIO(content)).read(MOST_BYTES + 1)
        except TooLarge:
            raise too_large() from None
        except DAMAGED_GZIP:
            raise bad_file("damaged") from None
    if len(content) > MOST_BYTES:
        raise too_large()
    for mark, kind in BINARY.items():
        if content.startswith(mark):
            raise bad_file(kind)
    try:
        text = decode_file(content, guess_code_page=True)
    except NotText as error:
        raise bad_file("not_text", line=error.line) from None
    if fenced := FENCED.fullmatch(text):
        text = fenced[1] + fenced[2]
    if not text.strip():
        raise bad_file("no_rows")
    if not JSON_START.match(text):
        return read_sheet(text, terms)
    if count_values(content) > MOST_VALUES:
        raise too_many_rows()
    return read_bot_file(text, terms)
