"""Where hexes lie in a picture, and how close the picture stands to them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from bots.api.drawing import Point, ring
from core.games.showdown.board import POINTS

WIDTH, MAP_HEIGHT = 720, 672
APOTHEM = math.sqrt(3) / 2
# Pixels to a hex's side, closest first. There are few, because each has its own backdrop and sprites.
ZOOMS = (60, 50, 40, 31)
# The hexes with the ground beyond them, in hex sides. The furthest zoom shows all of it.
WORLD = (WIDTH / ZOOMS[-1], MAP_HEIGHT / ZOOMS[-1])
# Kept clear around the action, so that a fighter on the map's edge is seen to be there.
MARGIN = 1.9


def place(name: str) -> Point:
    """A hex's centre in the world, whose middle is F6."""
    (x, y), (middle_x, middle_y) = POINTS[name], POINTS["F6"]
    return WORLD[0] / 2 + (x - middle_x) / 2, WORLD[1] / 2 + (y - middle_y) * APOTHEM


def corners(centre: Point, side: float) -> list[Point]:
    """A hex's corners. Corners `d` and `d + 1` are the ends of the side that faces direction `d`."""
    return ring(centre, [side] * 6, -30)


def step(origin: Point, degrees: float, length: float) -> Point:
    """The point that far away on a compass bearing."""
    angle = math.radians(degrees)
    return origin[0] + length * math.sin(angle), origin[1] - length * math.cos(angle)


def bearing(origin: Point, target: Point) -> float:
    return math.degrees(math.atan2(target[0] - origin[0], origin[1] - target[1]))


@dataclass(frozen=True, slots=True)
class Camera:
    """The part of the map that a picture shows."""

    zoom: int
    left: int
    top: int

    @property
    def window(self) -> tuple[int, int, int, int]:
        """The part of this zoom's backdrop that is in view."""
        return self.left, self.top, self.left + WIDTH, self.top + MAP_HEIGHT

    def project(self, point: Point) -> Point:
        return point[0] * self.zoom - self.left, point[1] * self.zoom - self.top

    def centre(self, name: str) -> Point:
        return self.project(place(name))

    def shows(self, name: str) -> bool:
        x, y = self.centre(name)
        return self.zoom <= x <= WIDTH - self.zoom and self.zoom <= y <= MAP_HEIGHT - self.zoom

    @classmethod
    def on(cls, hexes: Iterable[str], closest: int = ZOOMS[0]) -> "Camera":
        """The closest view of all these hexes, or the whole map if there are none."""
        points = [place(name) for name in hexes if name in POINTS]
        if not points:
            return cls(ZOOMS[-1], 0, 0)
        xs, ys = zip(*points, strict=True)
        width, height = max(xs) - min(xs) + 2 * MARGIN, max(ys) - min(ys) + 2 * MARGIN
        most = min(closest, WIDTH / width, MAP_HEIGHT / height)
        zoom = next((zoom for zoom in ZOOMS if zoom <= most), ZOOMS[-1])
        return cls(zoom, _start(xs, zoom, WIDTH, WORLD[0]), _start(ys, zoom, MAP_HEIGHT, WORLD[1]))


def _start(places: tuple[float, ...], zoom: int, window: int, world: float) -> int:
    centred = round((min(places) + max(places)) / 2 * zoom - window / 2)
    return max(0, min(centred, round(world * zoom) - window))
