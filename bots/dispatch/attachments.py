"""Files that go out with an answer."""

import asyncio
import gzip

from bots.dispatch.platform import EVERYWHERE

GZIP_FROM_BYTES = EVERYWHERE.file_bytes * 3 // 4  # An old pot's record can be larger than a platform takes.


async def attachment(filename: str, text: str) -> tuple[str, bytes]:
    """A file's name and content, gzipped if it is large."""
    content = text.encode()
    if len(content) <= GZIP_FROM_BYTES:
        return filename, content
    return f"{filename}.gz", await asyncio.to_thread(gzip.compress, content, mtime=0)
