"""Verifies a record from a file, however an editor or a download saved it."""

import gzip
import json
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from core.machines.machine import Registry
from core.matches.record import MOST_BYTES, MOST_NESTING, Mismatch, NotARecord, Verified, verify
from core.plain_text import NotText, decode_file

GZIP_MARK = b"\x1f\x8b"


def verify_file(path: Path, registry: Registry) -> Verified:
    """Raises `OSError`, `NotARecord` or `Mismatch`."""
    text = _text(path)
    try:
        return verify(_loaded(text, _whole_if_it_is), registry)
    except Mismatch as mismatch:
        # A game may have been given 1.0 in a move's arguments, and only the file can say so.
        try:
            return verify(_loaded(text, float), registry)
        except Mismatch:
            raise mismatch from None


def _text(path: Path) -> str:
    with path.open("rb") as file:
        # A browser may unpack a download and leave its name alone.
        opened = gzip.GzipFile(fileobj=file) if file.peek().startswith(GZIP_MARK) else file
        try:
            content = opened.read(MOST_BYTES + 1)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise NotARecord("it is gzipped, but damaged or cut short. Download it again") from None
    if len(content) > MOST_BYTES:
        raise NotARecord(f"it is over {MOST_BYTES // 2**20} MiB")
    try:
        return decode_file(content)
    except NotText:
        raise NotARecord("it is not UTF-8 or UTF-16 text. Save it as UTF-8, or download it again") from None


def _loaded(text: str, parse_float: Callable[[str], float]) -> object:
    if not text.strip():
        raise NotARecord("it is empty")
    try:
        return json.loads(text, parse_float=parse_float, object_pairs_hook=_unambiguous)
    except NotARecord:
        raise
    except RecursionError:
        raise NotARecord(f"it is nested more than {MOST_NESTING} deep") from None
    except ValueError as error:
        raise NotARecord(f"it is not JSON ({error})") from None


def _whole_if_it_is(text: str) -> float:
    number = float(text)
    return int(number) if number.is_integer() else number


def _unambiguous(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A reader would see the first value, and the check only the last."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found and found[key] != value:
            raise NotARecord(f"it gives {json.dumps(key)} twice in one object, with different values")
        found[key] = value
    return found
