"""Files that go out with an answer. Making a large one is costly: see `Call.compute`."""

import gzip
import io
import json

from bots.dispatch.platform import EVERYWHERE

GZIP_FROM_BYTES = EVERYWHERE.file_bytes * 3 // 4  # An old pot's record can be larger than a platform takes.


def json_bytes(data: object) -> bytes:
    """JSON for people to read. It is written piece by piece, which takes a fraction of the memory."""
    file = io.TextIOWrapper(content := io.BytesIO(), encoding="utf-8", newline="")
    json.dump(data, file, indent=1, ensure_ascii=False)
    file.flush()
    return content.getvalue()


def attachment(filename: str, content: bytes) -> tuple[str, bytes]:
    """A file's name and content, gzipped if it is large."""
    if len(content) <= GZIP_FROM_BYTES:
        return filename, content
    return f"{filename}.gz", gzip.compress(content, compresslevel=6, mtime=0)
