"""Files that go out with an answer. Making a large one is costly: see `Call.compute`."""

import csv
import gzip
import io
import json
from collections.abc import Iterable, Sequence

from bots.dispatch.platform import EVERYWHERE

GZIP_FROM_BYTES = EVERYWHERE.file_bytes * 3 // 4  # An old pot's record can be larger than a platform takes.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def json_bytes(data: object) -> bytes:
    """JSON for people to read. It is written piece by piece, which takes a fraction of the memory."""
    file = io.TextIOWrapper(content := io.BytesIO(), encoding="utf-8", newline="")
    json.dump(data, file, indent=1, ensure_ascii=False)
    file.flush()
    return content.getvalue()


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """A table for a spreadsheet, in which text stays text: it would run a name like `=1+1`."""
    sheet = io.StringIO()
    writer = csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell for cell in row
        )
    return sheet.getvalue().encode(
        "utf-8-sig", "replace"
    )  # The byte-order mark tells Excel that it is UTF-8.


def attachment(filename: str, content: bytes) -> tuple[str, bytes]:
    """A file's name and content, gzipped if it is large."""
    if len(content) <= GZIP_FROM_BYTES:
        return filename, content
    return f"{filename}.gz", gzip.compress(content, compresslevel=6, mtime=0)
