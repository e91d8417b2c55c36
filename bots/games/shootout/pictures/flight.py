"""The ball's way from the spot. It is only drawn: the rules know just where it crosses the line."""

import math
from typing import NamedTuple

from PIL import Image, ImageDraw

from bots.api.drawing import WHITE, Colour, Point, mix
from bots.games.shootout.pictures.camera import SCALE, WIDTH, Camera, nearness
from bots.games.shootout.pictures.collage import Collage
from bots.games.shootout.pictures.pose import unit
from core.games.shootout.kick import BALL_RADIUS, SPOT_DISTANCE, Ball

STEPS = 28
SHADES = 7  # Of the trail. The palette has no more between a kit and white.
HALF_WIDTHS = [3 * nearness(SPOT_DISTANCE * (1 - step / STEPS)) for step in range(STEPS + 1)]
EDGE = 32  # A ball that would be out of the picture stays this far inside, with room for an arrow.


class Flight(NamedTuple):
    """The path in pixels, and the way on from its end to where the ball really crossed the line."""

    path: list[Point]
    beyond: Point


def ball_at(time: float, ball: Ball) -> tuple[float, float, float]:
    """Where the ball is at a time, in mm: across, up, and how far it still has to go."""
    share = time / ball.t
    x = ball.x * share + 3 * ball.cx * share * (1 - share)
    y = BALL_RADIUS + (ball.y - BALL_RADIUS) * share + 0.004905 * time * (ball.t - time)
    return x, y, SPOT_DISTANCE * (1 - share)


def flight(ball: Ball, camera: Camera) -> Flight:
    x, y = camera.see(ball.x, ball.y)
    beyond = x - min(max(x, EDGE), WIDTH - EDGE), y - max(y, EDGE)
    shown = ball._replace(x=round(ball.x - beyond[0] / SCALE), y=round(ball.y + beyond[1] / SCALE))
    return Flight([camera.see(*ball_at(ball.t * step / STEPS, shown)) for step in range(STEPS + 1)], beyond)


def draw_trail(scene: Collage, path: list[Point], colour: Colour) -> None:
    """A ribbon that narrows with distance and brightens towards the ball."""
    places = [complex(x, y) for x, y in path]
    behind, ahead = [places[0], *places[:-1]], [*places[1:], places[-1]]
    edges = []
    for before, place, after, half_width in zip(behind, places, ahead, HALF_WIDTHS, strict=True):
        half = unit(after - before) * 1j * half_width
        edges.append((place - half, place + half))
    length = STEPS // SHADES
    for shade in range(SHADES):
        # Pieces overlap by a step, so that no seam shows.
        piece = edges[shade * length : (shade + 1) * length + 2]
        outline = [near for near, _ in piece] + [far for _, far in reversed(piece)]
        _fill(scene, outline, mix(colour, WHITE, shade / 10))


def _fill(scene: Collage, corners: list[complex], colour: Colour) -> None:
    """Fill a polygon, through a mask no larger than it that is drawn at twice the size to smooth it."""
    xs, ys = [corner.real for corner in corners], [corner.imag for corner in corners]
    left, top = math.floor(min(xs)), math.floor(min(ys))
    mask = Image.new("L", (2 * (math.ceil(max(xs)) + 1 - left), 2 * (math.ceil(max(ys)) + 1 - top)))
    ImageDraw.Draw(mask).polygon([(2 * (x - left), 2 * (y - top)) for x, y in zip(xs, ys, strict=True)], 255)
    scene.tint(colour, mask.reduce(2), left, top)
