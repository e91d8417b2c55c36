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


class Sketch:
    """A transparent sheet, `zoom` pixels to a unit. A shape replaces what it covers, so `CLEAR` erases."""

    def __init__(self, width: float, height: float, zoom: float = 1, detail: int = 4) -> None:
        self._detail = detail
        self._scale = zoom * detail
        self._sheet = Image.new("RGBA", (round(width * zoom) * detail, round(height * zoom) * detail))
        self._draw = ImageDraw.Draw(self._sheet)

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        self.oval((x - radius, y - radius, x + radius, y + radius), colour)

    def oval(self, box: Box, colour: Colour) -> None:
        self._draw.ellipse(self._box(box), colour)

    def box(self, box: Box, colour: Colour, radius: float = 0) -> None:
        self._draw.rounded_rectangle(self._box(box), round(radius * self._scale), colour)

    def polygon(self, corners: Sequence[Point], colour: Colour, rounding: float = 0) -> None:
        """With `rounding`, the shape grows by that much and its corners soften."""
        self._draw.polygon(self._points(corners), colour)
        if rounding:
            self.line([*corners, corners[0]], colour, 2 * rounding)

    def line(self, points: Sequence[Point], colour: Colour, width: float) -> None:
        self._draw.line(self._points(points), colour, round(width * self._scale))
        for x, y in points:
            self.disc(x, y, width / 2, colour)

    def finish(self, tilt: float = 0) -> Image.Image:
        """The sprite at its true size, turned clockwise by `tilt` degrees."""
        sheet = self._sheet.rotate(-tilt, Image.Resampling.BILINEAR, expand=True) if tilt else self._sheet
        return sheet.reduce(self._detail)

    def _points(self, points: Sequence[Point]) -> list[Point]:
        return [(x * self._scale, y * self._scale) for x, y in points]

    def _box(self, box: Box) -> tuple[int, int, int, int]:
        left, top, right, bottom = (round(edge * self._scale) for edge in box)
        # Pillow counts the far edges as inside.
        return left, top, max(left, right - 1), max(top, bottom - 1)
