"""Where a place on the pitch, in mm, falls in a picture."""

from typing import NamedTuple

from bots.api.drawing import Point
from core.games.shootout.kick import SPOT_DISTANCE

WIDTH = 720
SCALE = 0.086  # Pixels to a mm on the goal line.
DISTANCE = 2 * SPOT_DISTANCE  # A long lens keeps the goal large and the spot in view.


class Camera(NamedTuple):
    """A scene's height and the rows of its goal line and its spot, in pixels."""

    height: int
    line: int
    spot: int

    def see(self, x: float, y: float, out: float = 0) -> Point:
        """The pixel at which a point appears, if it is `out` mm in front of the goal line."""
        zoom = nearness(out)
        grass = self.line + (self.spot - self.line) * (zoom - 1) / (nearness(SPOT_DISTANCE) - 1)
        return WIDTH / 2 + x * SCALE * zoom, grass - y * SCALE * zoom


def nearness(out: float) -> float:
    """How many times larger a thing looks than it would on the goal line."""
    return DISTANCE / (DISTANCE - out)


TALL = Camera(height=460, line=304, spot=432)
SHORT = Camera(height=362, line=278, spot=346)
