"""Small PNGs, made quickly: choosing colours is the slow part, so a palette is chosen once and kept."""

import io
import threading
from collections.abc import Iterable

from PIL import Image

from bots.pictures.sketch import Colour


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
        self._holder = Image.new("P", (1, 1))
        self._holder.putpalette([level for colour in dict.fromkeys(colours) for level in colour])
        # Pillow fills in a lookup table inside the palette as it goes, without holding the GIL.
        self._lock = threading.Lock()

    def encode(self, picture: Image.Image) -> bytes:
        with self._lock:
            indexed = picture.quantize(palette=self._holder, dither=Image.Dither.NONE)
        png = io.BytesIO()
        indexed.save(png, "PNG", compress_level=2)
        return png.getvalue()
