"""Sprites over a backdrop. Only the part that they cover is blended and matched to the palette."""

from PIL import Image

from bots.api.drawing import Colour
from bots.games.shootout.pictures.colours import palette


class Backdrop:
    """A picture to draw over, kept both in full colour and in the palette."""

    def __init__(self, picture: Image.Image) -> None:
        self.picture, self.indexed = picture, palette().index(picture)


class Collage:
    """Gathers sprites from back to front."""

    def __init__(self, backdrop: Backdrop) -> None:
        self._backdrop = backdrop
        self._layers: list[tuple[Image.Image, int, int, Image.Image]] = []

    def lay(self, sprite: Image.Image, left: int, top: int) -> None:
        self._layers.append((sprite, left, top, sprite))

    def stamp(self, sprite: Image.Image, x: float, y: float) -> None:
        """Lay a sprite with its centre on a point."""
        self.lay(sprite, round(x - sprite.width / 2), round(y - sprite.height / 2))

    def tint(self, colour: Colour, mask: Image.Image, left: int, top: int) -> None:
        self._layers.append((Image.new("RGB", mask.size, colour), left, top, mask))

    def finish(self) -> Image.Image:
        """The whole picture, in the palette."""
        boxes = [(x, y, x + mask.width, y + mask.height) for _, x, y, mask in self._layers]
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        left, top = min(lefts), min(tops)
        patch = self._backdrop.picture.crop((left, top, max(rights), max(bottoms)))
        for source, x, y, mask in self._layers:
            patch.paste(source, (x - left, y - top), mask)
        whole = self._backdrop.indexed.copy()
        whole.paste(palette().index(patch), (left, top))
        return whole
