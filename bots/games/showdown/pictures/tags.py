"""Short labels on the map, each put where it hides the least."""

import math
from dataclasses import dataclass

from PIL import Image

from bots.api import Text, Words
from bots.api.drawing import INK, Box, Colour, Label, Point, fit, stamp, wording
from bots.games.showdown.pictures.camera import MAP_HEIGHT, WIDTH, bearing, step
from bots.games.showdown.pictures.colours import CREAM
from bots.games.showdown.pictures.icons import plate
from bots.games.showdown.pictures.strokes import stroke
from bots.games.showdown.pictures.tokens import seat_badge

HEIGHT, BADGE, PADDING = 36, 28, 9
# In order of preference.
GAPS = (8, 26, 50, 90)
BEARINGS = (180, 0, 90, 270, 135, 225, 45, 315)


@dataclass(frozen=True, slots=True)
class _Tag:
    label: Label
    anchor: Point
    radius: float
    seat: int | None
    fill: Colour
    ink: Colour

    @property
    def width(self) -> int:
        return self.label.width + 2 * PADDING + (0 if self.seat is None else BADGE)


class Tags:
    """Gathers tags, and draws them last, when all that they should avoid is known."""

    def __init__(self, words: Words) -> None:
        self._words = words
        self._tags: list[_Tag] = []
        self._taken: list[tuple[Box, float]] = []

    def add(
        self,
        text: Text,
        anchor: Point,
        radius: float,
        *,
        seat: int | None = None,
        fill: Colour = CREAM,
        ink: Colour = INK,
    ) -> None:
        """A tag beside something round. `seat` puts that seat's badge on it."""
        tag = _Tag(fit(wording(self._words, text), 190, 23, 18), anchor, radius, seat, fill, ink)
        if tag not in self._tags:
            self._tags.append(tag)

    def avoid(self, centre: Point, radius: float, weight: float = 1) -> None:
        x, y = centre
        self._taken.append(((x - radius, y - radius, x + radius, y + radius), weight))

    def avoid_line(self, ends: tuple[Point, Point]) -> None:
        degrees = bearing(*ends)
        for along in range(10, round(math.dist(*ends)), 28):
            self.avoid(step(ends[0], degrees, along), 11, weight=2)

    def draw(self, canvas: Image.Image) -> None:
        boxes = [self._settle(tag) for tag in self._tags]
        for tag, (left, top, right, bottom) in zip(self._tags, boxes, strict=True):
            x, y = tag.anchor
            nearest = min(max(x, left + 8), right - 8), min(max(y, top + 8), bottom - 8)
            tail = step(tag.anchor, bearing(tag.anchor, nearest), tag.radius)
            stroke(canvas, (tail, nearest), INK, 2)
        for tag, (left, top, right, _) in zip(self._tags, boxes, strict=True):
            y = top + HEIGHT / 2
            stamp(canvas, plate(tag.width, HEIGHT, tag.fill, INK), (left + right) / 2, y)
            if tag.seat is not None:
                stamp(canvas, seat_badge(tag.seat, BADGE), left + 5 + BADGE / 2, y)
            tag.label.draw(canvas, right - PADDING - tag.label.width / 2, y, tag.ink)

    def _settle(self, tag: _Tag) -> Box:
        best, least = (0.0, 0.0, 0.0, 0.0), math.inf
        for gap in GAPS:
            for degrees in BEARINGS:
                cost = 9.0 * gap
                if cost < least:
                    box = _beside(tag, degrees, gap)
                    if (cost := cost + self._hidden_by(box)) < least:
                        best, least = box, cost
        self._taken.append((best, 20))
        return best

    def _hidden_by(self, box: Box) -> float:
        left, top, right, bottom = box
        return sum(
            (min(right, east) - max(left, west)) * (min(bottom, south) - max(top, north)) * weight
            for (west, north, east, south), weight in self._taken
            if west < right and east > left and north < bottom and south > top
        )


def _beside(tag: _Tag, degrees: int, gap: int) -> Box:
    x, y = step(tag.anchor, degrees, tag.radius + gap)
    across, down = (round(part) for part in step((0, 0), degrees, 1))
    left = min(max(x + (across - 1) * tag.width / 2, 4), WIDTH - 4 - tag.width)
    top = min(max(y + (down - 1) * HEIGHT / 2, 4), MAP_HEIGHT - 4 - HEIGHT)
    return left, top, left + tag.width, top + HEIGHT
