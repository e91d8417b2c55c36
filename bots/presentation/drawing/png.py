"""Small PNGs, made quickly: choosing colours is the slow part, so a palette is chosen once and kept."""

import io
import threading
import zlib
from collections.abc import Iterable

from PIL import Image

from bots.presentation.drawing.sketch import Colour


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
        file = io.BytesIO()
        self.index(picture).save(file, "PNG", compress_level=zlib.Z_BEST_SPEED)
        return file.getvalue()
