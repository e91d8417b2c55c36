"""Smooth lines and arrows, drawn straight onto a picture."""

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw

from bots.games.showdown.pictures.camera import bearing, step
from bots.pictures.sketch import Colour, Point, tint

DETAIL = 2


def stroke(
    canvas: Image.Image,
    ends: tuple[Point, Point],
    colour: Colour,
    width: float,
    *,
    rim: Colour | None = None,
    dash: float = 0,
    arrow: bool = False,
) -> None:
    start, end = ends
    degrees, length = bearing(start, end), math.dist(start, end)
    head: list[Point] = []
    if arrow:
        size = min(length, 2.2 * width + 4)
        length -= size
        neck = step(start, degrees, length)
        head = [end, step(neck, degrees + 90, size * 0.65), step(neck, degrees - 90, size * 0.65), end]
    pieces = [(0.0, length)]
    if dash:
        period = dash + 2 * width
        pieces = [(n * period, min(length, n * period + dash)) for n in range(int(length / period) + 1)]
    lines = [(step(start, degrees, near), step(start, degrees, far)) for near, far in pieces]
    if rim:
        _ink(canvas, lines, head, rim, width, 2)
    _ink(canvas, lines, head, colour, width, 0)


def _ink(
    canvas: Image.Image,
    lines: Sequence[tuple[Point, Point]],
    head: Sequence[Point],
    colour: Colour,
    width: float,
    grown: float,
) -> None:
    """Through a mask no larger than the stroke, which is far quicker than a sketch in full colour."""
    xs, ys = zip(*lines[0], *lines[-1], *head, strict=True)
    room = math.ceil(width / 2 + grown) + 2
    left, top = int(min(xs)) - room, int(min(ys)) - room
    mask = Image.new("L", ((int(max(xs)) + room - left) * DETAIL, (int(max(ys)) + room - top) * DETAIL))
    draw = ImageDraw.Draw(mask)

    def scaled(points: Sequence[Point]) -> list[Point]:
        return [((x - left) * DETAIL, (y - top) * DETAIL) for x, y in points]

    def trace(points: Sequence[Point], thickness: float) -> None:
        draw.line(scaled(points), 255, round(thickness * DETAIL))
        for point in scaled(points):
            draw.circle(point, thickness * DETAIL / 2 - 0.5, 255)

    for line in lines:
        trace(line, width + 2 * grown)
    if head:
        draw.polygon(scaled(head), 255)
        trace(head, 1 + 2 * grown)
    tint(canvas, colour, mask.reduce(DETAIL), left, top)
