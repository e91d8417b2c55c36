"""A page that is in its palette from the start, so that little of it is ever matched to the palette."""

from dataclasses import field
from functools import lru_cache

from PIL import Image

from bots.presentation.drawing.lettering import Label
from bots.presentation.drawing.png import Palette
from bots.presentation.drawing.sketch import Colour, stamp
from core.frozen import frozen


@frozen
class _Sprite:
    """An image as a cache key. Holding it keeps its id from being reused."""

    id: int
    image: Image.Image = field(compare=False)


class Sheet:
    """Words and sprites are blended once with the flat colour under their middle, and then only copied."""

    def __init__(self, palette: Palette, size: tuple[int, int], ground: Colour) -> None:
        self._palette = palette
        self.canvas = palette.blank(size, ground)

    def fill(self, colour: Colour, box: tuple[int, int, int, int]) -> None:
        self.canvas.paste(self._palette.number(colour), box)

    def show(self, picture: Image.Image, top: int) -> None:
        """Add a picture that is as wide as the sheet."""
        self.canvas.paste(self._palette.index(picture), (0, top))

    def write(self, label: Label, x: float, y: float, colour: Colour, *, upward: bool = False) -> None:
        """Centred on a point."""
        self._copy(*_lettered(self._palette, label, colour, self._ground(x, y), upward), x, y)

    def stamp(self, sprite: Image.Image, x: float, y: float, ground: Colour | None = None) -> None:
        """Centred on a point. The sprite should come from a cache: it is known again by its identity.

        Give the `ground` if its edges lie over another colour than its middle does.
        """
        self._copy(*_stamped(self._palette, _Sprite(id(sprite), sprite), ground or self._ground(x, y)), x, y)

    def blend(self, sprite: Image.Image, x: float, y: float) -> None:
        """A slower `stamp`, for a sprite that lies over more than one colour."""
        left, top = round(x - sprite.width / 2), round(y - sprite.height / 2)
        patch = self.canvas.crop((left, top, left + sprite.width, top + sprite.height)).convert("RGB")
        stamp(patch, sprite, sprite.width / 2, sprite.height / 2)
        self.canvas.paste(self._palette.index(patch), (left, top))

    def png(self) -> bytes:
        return self._palette.encode(self.canvas)

    def _ground(self, x: float, y: float) -> Colour:
        number = self.canvas.getpixel((int(x), int(y)))
        assert isinstance(number, int)
        return self._palette.colours[number]

    def _copy(self, picture: Image.Image, shape: Image.Image, x: float, y: float) -> None:
        self.canvas.paste(picture, (round(x - picture.width / 2), round(y - picture.height / 2)), shape)


@lru_cache(maxsize=1024)
def _lettered(
    palette: Palette, label: Label, colour: Colour, ground: Colour, upward: bool
) -> tuple[Image.Image, Image.Image]:
    mask = label.mask.transpose(Image.Transpose.ROTATE_90) if upward else label.mask
    return _cut_out(palette, colour, mask, ground)


@lru_cache(maxsize=768)
def _stamped(palette: Palette, sprite: _Sprite, ground: Colour) -> tuple[Image.Image, Image.Image]:
    return _cut_out(palette, sprite.image, sprite.image.getchannel("A"), ground)


def _cut_out(
    palette: Palette, source: Image.Image | Colour, mask: Image.Image, ground: Colour
) -> tuple[Image.Image, Image.Image]:
    """The picture in the palette, and which of its pixels to copy: those with any ink."""
    picture = Image.new("RGB", mask.size, ground)
    picture.paste(source, mask=mask)
    return palette.index(picture), Image.frombytes("1", mask.size, mask.tobytes(), "raw", "1;8")
