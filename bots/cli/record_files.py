"""Verifies a record from a file, however an editor or a download saved it."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from core.machines.machine import Registry
from core.matches.record import (
    MOST_BYTES,
    MOST_KEYS,
    MOST_NESTING,
    MOST_VALUES,
    Mismatch,
    NotARecord,
    Verified,
    verify,
)
from core.plain_text import NotText, decode_file
from core.unpacking import DAMAGED_GZIP, GZIP_MARK, TooLarge, count_values, unpacked


def verify_file(path: Path, registry: Registry) -> Verified:
    """Raises `OSError`, `NotARecord` or `Mismatch`."""
    text = _text(path)
    try:
        return verify(_loaded(text, _whole_if_it_is), registry)
    except Mismatch as mismatch:
        first = str(mismatch)  # Its traceback would keep the whole first reading in memory.
    # A game may have been given 1.0 in a move's arguments, and only the file can say so.
    try:
        return verify(_loaded(text, float), registry)
    except Mismatch:
        raise Mismatch(first) from None


def _text(path: Path) -> str:
    with path.open("rb") as file:
        # A browser may unpack a download and leave its name alone.
        opened = unpacked(file) if file.peek().startswith(GZIP_MARK) else file
        try:
            content = opened.read(MOST_BYTES + 1)
        except TooLarge as error:
            raise NotARecord(str(error)) from None
        except DAMAGED_GZIP:
            raise NotARecord("it is gzipped, but damaged or cut short. Download it again") from None
    if len(content) > MOST_BYTES:
        raise NotARecord(f"it is over {MOST_BYTES // 2**20} MiB")
    if count_values(content) > MOST_VALUES:
        raise NotARecord(f"it has over {MOST_VALUES:,} values")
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
    if len(pairs) > MOST_KEYS:  # Each wrong one would get an error of its own.
        raise NotARecord(f"it has an object with over {MOST_KEYS:,} keys")
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found and found[key] != value:
            raise NotARecord(f"it gives {json.dumps(key)} twice in one object, with different values")
        found[key] = value
    return found
