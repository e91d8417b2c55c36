"""Smooth lines and arrows, drawn straight onto a picture."""

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw

from bots.api.drawing import Colour, Point, tint
from bots.games.showdown.pictures.camera import bearing, step

DETAIL = 2
RUN = 8  # Dashes to a mask. One mask around a long slanting line would be nearly all empty.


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
    runs = [lines[first : first + RUN] for first in range(0, len(lines), RUN)]
    for ink, grown in [(rim, 2), (colour, 0)] if rim else [(colour, 0)]:
        for run in runs:
            _paint_run(canvas, run, head if run is runs[-1] else [], ink, width, grown)


def _paint_run(
    canvas: Image.Image,
    lines: Sequence[tuple[Point, Point]],
    head: Sequence[Point],
    colour: Colour,
    width: float,
    grown: float,
) -> None:
    """Paint some dashes through a mask no larger than they are, which is far quicker than a sketch."""
    xs, ys = zip(*lines[0], *lines[-1], *head, strict=True)
    room = math.ceil(width / 2 + grown) + 2
    left, top = int(min(xs)) - room, int(min(ys)) - room
    mask = Image.new("L", ((int(max(xs)) + room - left) * DETAIL, (int(max(ys)) + room - top) * DETAIL))
    draw = ImageDraw.Draw(mask)

    def scaled(points: Sequence[Point]) -> list[Point]:
        return [((x - left) * DETAIL, (y - top) * DETAIL) for x, y in points]

    def trace(points: Sequence[Point], thickness: float) -> None:
        places = scaled(points)
        if len(places) == 2 and math.dist(*places) < 0.5:
            places.pop()  # A dotted line has many of these, and one disc draws each.
        else:
            draw.line(places, 255, round(thickness * DETAIL))
        for point in places:
            draw.circle(point, thickness * DETAIL / 2 - 0.5, 255)

    for line in lines:
        trace(line, width + 2 * grown)
    if head:
        draw.polygon(scaled(head), 255)
        trace(head, 1 + 2 * grown)
    tint(canvas, colour, mask.reduce(DETAIL), left, top)
