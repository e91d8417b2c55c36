"""Reads gzipped JSON that anyone may have made, and refuses what would take too much memory or time."""

import gzip
import io
import zlib
from typing import BinaryIO

MOST_RATIO = 100  # Ours are full of hashes, and pack a few times. gzip can reach 1,000.
FREE_BYTES = 2 * 2**20  # This much may be unpacked at any ratio.
CHUNK_BYTES = 2**16
GZIP_MARK = b"\x1f\x8b"
DAMAGED_GZIP = (gzip.BadGzipFile, EOFError, zlib.error)


class TooLarge(Exception):
    """The message states the limit, as a clause that starts with "it"."""


def unpacked(file: BinaryIO) -> BinaryIO:
    """What a gzip file or pipe holds. Reading it may raise `TooLarge`, or one of `DAMAGED_GZIP`."""
    return io.BufferedReader(_Unpacking(file), CHUNK_BYTES)


def count_values(content: bytes) -> int:
    """No fewer than the values in this JSON, each of which takes far more memory parsed than written."""
    return 1 + sum(map(content.count, (b",", b"[", b"{")))


class _Counting:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.count = 0

    def read(self, size: int) -> bytes:
        content = self._file.read(size)
        self.count += len(content)
        return content

    def seek(self, offset: int) -> int:
        raise io.UnsupportedOperation("seek")


class _Unpacking(io.RawIOBase):
    def __init__(self, file: BinaryIO) -> None:
        self._packed = _Counting(file)
        self._gzip = gzip.GzipFile(fileobj=self._packed, mode="rb")
        self._count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        count = self._gzip.readinto(buffer[:CHUNK_BYTES])
        self._count += count
        if self._count > FREE_BYTES + MOST_RATIO * self._packed.count:
            raise TooLarge(f"it unpacks to over {MOST_RATIO} times its size")
        return count
