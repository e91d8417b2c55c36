"""Smooth shapes. Pillow draws jagged ones, so they are drawn large and then scaled down."""

import math
from collections.abc import Sequence
from typing import TypeAlias

from PIL import Image, ImageDraw

Colour: TypeAlias = tuple[int, ...]  # Red, green, blue and perhaps opacity, each 0 to 255.
Point: TypeAlias = tuple[float, float]
Box: TypeAlias = tuple[float, float, float, float]  # Left, top, right, bottom.

WHITE: Colour = (255, 255, 255)
INK: Colour = (12, 14, 36)
CLEAR: Colour = (0, 0, 0, 0)


def mix(start: Colour, end: Colour, share: float) -> Colour:
    return tuple(round(a + (b - a) * share) for a, b in zip(start, end, strict=True))


def ring(centre: Point, radii: Sequence[float], turn: float = 0) -> list[Point]:
    """One corner for each radius, evenly spread clockwise from the top: a polygon, a star or a cog."""
    angles = (math.radians(turn + 360 * corner / len(radii)) for corner in range(len(radii)))
    return [
        (centre[0] + radius * math.sin(angle), centre[1] - radius * math.cos(angle))
        for radius, angle in zip(radii, angles, strict=True)
    ]


def stamp(canvas: Image.Image, sprite: Image.Image, x: float, y: float) -> None:
    """Lays a sprite on the canvas, centred on a point."""
    corner = round(x - sprite.width / 2), round(y - sprite.height / 2)
    if canvas.mode == "RGBA":
        canvas.alpha_composite(sprite, corner)
    else:
        canvas.paste(sprite, corner, sprite)


def tint(canvas: Image.Image, colour: Colour, mask: Image.Image, left: int, top: int) -> None:
    """Paints through a mask. Pillow pastes a picture of one colour nearly twice as fast as the colour."""
    source = Image.new("RGB", mask.size, colour) if canvas.mode == "RGB" else colour
    canvas.paste(source, (left, top), mask)


def _premultiplied(colour: Colour) -> Colour:
    if len(colour) == 3:
        return colour
    red, green, blue, opacity = colour
    return round(red * opacity / 255), round(green * opacity / 255), round(blue * opacity / 255), opacity


class Sketch:
    """A transparent sheet, `zoom` pixels to a unit. A shape replaces what it covers, so `CLEAR` erases.

    To draw something large in strips, give each the pixel row of the whole that is its `top`.
    """

    def __init__(self, width: float, height: float, zoom: float = 1, detail: int = 4, top: int = 0) -> None:
        self._top = top * detail
        self._detail = detail
        self._scale = zoom * detail
        # Premultiplied, or Pillow would convert the whole sheet before it could scale it down.
        self._sheet = Image.new("RGBa", (round(width * zoom) * detail, round(height * zoom) * detail))
        self._draw = ImageDraw.Draw(self._sheet)

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        self.oval((x - radius, y - radius, x + radius, y + radius), colour)

    def oval(self, box: Box, colour: Colour) -> None:
        self._draw.ellipse(self._box(box), _premultiplied(colour))

    def box(self, box: Box, colour: Colour, radius: float = 0) -> None:
        self._draw.rounded_rectangle(self._box(box), round(radius * self._scale), _premultiplied(colour))

    def polygon(self, corners: Sequence[Point], colour: Colour, rounding: float = 0) -> None:
        """Fill a polygon. With `rounding`, the shape grows by that much and its corners soften."""
        self._draw.polygon(self._points(corners), _premultiplied(colour))
        if rounding:
            self.line([*corners, corners[0]], colour, 2 * rounding)

    def line(self, points: Sequence[Point], colour: Colour, width: float) -> None:
        # The commonest shape, so it draws its round ends itself rather than through `disc`.
        scaled, ink, radius = self._points(points), _premultiplied(colour), width * self._scale / 2
        self._draw.line(scaled, ink, round(2 * radius))
        for x, y in scaled:
            left, top = round(x - radius), round(y - radius)
            right, bottom = max(left, round(x + radius) - 1), max(top, round(y + radius) - 1)
            self._draw.ellipse((left, top, right, bottom), ink)

    def finish(self, tilt: float = 0) -> Image.Image:
        """The sprite at its true size, turned clockwise by `tilt` degrees."""
        sheet = self._sheet.rotate(-tilt, Image.Resampling.BILINEAR, expand=True) if tilt else self._sheet
        return sheet.reduce(self._detail).convert("RGBA")

    def finish_premultiplied(self) -> Image.Image:
        """A sprite in mode RGBa, which can only be pasted on RGB, but in under half the time."""
        return self._sheet.reduce(self._detail)

    def _points(self, points: Sequence[Point]) -> list[Point]:
        return [(x * self._scale, y * self._scale - self._top) for x, y in points]

    def _box(self, box: Box) -> tuple[int, int, int, int]:
        scale = self._scale
        left, top = round(box[0] * scale), round(box[1] * scale) - self._top
        # Pillow counts the far edges as inside.
        return (
            left,
            top,
            max(left, round(box[2] * scale) - 1),
            max(top, round(box[3] * scale) - self._top - 1),
        )
