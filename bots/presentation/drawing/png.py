"""Small PNGs, made quickly: choosing colours is the slow part, so a palette is chosen once and kept."""

import struct
import threading
import zlib
from collections.abc import Iterable
from functools import lru_cache

from PIL import Image

from bots.presentation.drawing.sketch import Colour

SIGNATURE = b"\x89PNG\r\n\x1a\n"
DEPTH, INDEXED = 8, 3
ZLIB_START, LAST_BLOCK = b"\x78\x01", b"\x03\x00"


def main_colours(sample: Image.Image, count: int) -> list[Colour]:
    """At most `count` colours that stand for all of the sample's, however little of it they cover."""
    found = sample.convert("RGB").getcolors(sample.width * sample.height) or []
    distinct = Image.new("RGB", (len(found), 1))
    distinct.putdata([colour for _, colour in found if isinstance(colour, tuple)])
    levels = distinct.quantize(count, Image.Quantize.MEDIANCUT).getpalette() or []
    return [tuple(levels[start : start + 3]) for start in range(0, len(levels), 3)][:count]


class Palette:
    """Up to 256 colours in which pictures are encoded."""

    def __init__(self, colours: Iterable[Colour]) -> None:
        self.colours = tuple(dict.fromkeys(colours))
        self._numbers = {colour: number for number, colour in enumerate(self.colours)}
        self._levels = bytes(level for colour in self.colours for level in colour)
        self._holder = Image.new("P", (1, 1))
        self._holder.putpalette(self._levels)
        # Pillow fills in a lookup table inside the palette as it goes, without holding the GIL.
        self._lock = threading.Lock()

    def number(self, colour: Colour) -> int:
        """The place of one of these colours."""
        return self._numbers[colour]

    def blank(self, size: tuple[int, int], colour: Colour) -> Image.Image:
        """A picture in mode P, filled with one of these colours."""
        picture = Image.new("P", size, self.number(colour))
        picture.putpalette(self._levels)
        return picture

    def index(self, picture: Image.Image) -> Image.Image:
        """The picture in the nearest of these colours. One in mode P is taken to be in them already."""
        if picture.mode == "P":
            return picture
        with self._lock:
            return picture.quantize(palette=self._holder, dither=Image.Dither.NONE)

    def encode(self, picture: Image.Image, familiar: Iterable[range] = ()) -> bytes:
        """`familiar` are runs of rows, from the top down, that many pictures share, so are compressed once.

        The file is written here because Pillow's writer cannot do that, and is slower even without it.
        """
        width, height = picture.size
        # Each row starts with a 0 for "no filter", which is what a crop pads with.
        rows = self.index(picture).crop((-1, 0, width, height)).tobytes()
        chunks = (
            _chunk(b"IHDR", struct.pack(">2I2B3x", width, height, DEPTH, INDEXED)),
            _chunk(b"PLTE", self._levels),
            _chunk(b"IDAT", _compress(rows, width + 1, familiar)),
            _chunk(b"IEND", b""),
        )
        return b"".join((SIGNATURE, *chunks))


def _compress(rows: bytes, stride: int, familiar: Iterable[range]) -> bytes:
    parts, done = [ZLIB_START], 0
    for run in familiar:
        start, stop = run.start * stride, run.stop * stride
        parts += _deflate(memoryview(rows)[done:start]), _deflate_once(rows[start:stop])
        done = stop
    parts += _deflate(memoryview(rows)[done:]), LAST_BLOCK, struct.pack(">I", zlib.adler32(rows))
    return b"".join(parts)


def _deflate(data: bytes | memoryview) -> bytes:
    """Blocks that refer to nothing before them and end on a byte, so that they can be joined to others."""
    deflater = zlib.compressobj(zlib.Z_BEST_SPEED, wbits=-zlib.MAX_WBITS, memLevel=7)
    return deflater.compress(data) + deflater.flush(zlib.Z_SYNC_FLUSH)


_deflate_once = lru_cache(maxsize=32)(_deflate)


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
