"""Small PNGs, made quickly: choosing colours is the slow part, so a palette is chosen once and kept."""

import struct
import threading
from collections.abc import Iterable

from isal import isal_zlib
from PIL import Image

from bots.presentation.drawing.sketch import Colour

SIGNATURE, PALETTED = b"\x89PNG\r\n\x1a\n", 3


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

    def encode(self, picture: Image.Image) -> bytes:
        """The picture as a PNG file, in these colours."""
        # Pillow's own writer takes six times as long, as it cannot use this compressor.
        header = struct.pack("!IIBBBBB", *picture.size, 8, PALETTED, 0, 0, 0)
        rows = self.index(picture).crop((-1, 0, *picture.size)).tobytes()  # Each starts with 0: no filter.
        chunks = {b"IHDR": header, b"PLTE": self._levels, b"IDAT": isal_zlib.compress(rows), b"IEND": b""}
        return SIGNATURE + b"".join(_chunk(name + data) for name, data in chunks.items())


def _chunk(named: bytes) -> bytes:
    return struct.pack("!I", len(named) - 4) + named + struct.pack("!I", isal_zlib.crc32(named))
