"""The ball's way from the spot, by the rule book's drawing formula."""

import math
from itertools import pairwise
from typing import NamedTuple

from PIL import Image

from bots.games.shootout.pictures.camera import SCALE, WIDTH, Camera, nearness
from bots.games.shootout.pictures.pose import unit
from bots.pictures.sketch import WHITE, Colour, Point, Sketch, mix
from core.games.shootout.kick import BALL_RADIUS, SPOT_DISTANCE, Ball

STEPS = 28
EDGE = 32  # A ball that would be out of the picture stays this far inside, with room for an arrow.


class Flight(NamedTuple):
    """The path in pixels, and the way on from its end to where the ball really crossed the line."""

    path: list[Point]
    beyond: Point


def ball_at(time: float, ball: Ball) -> tuple[float, float, float]:
    """Across, up, and how far it still has to go."""
    share = time / ball.t
    x = ball.x * share + 3 * ball.cx * share * (1 - share)
    y = BALL_RADIUS + (ball.y - BALL_RADIUS) * share + 0.004905 * time * (ball.t - time)
    return x, y, SPOT_DISTANCE * (1 - share)


def flight(ball: Ball, camera: Camera) -> Flight:
    x, y = camera.see(ball.x, ball.y)
    beyond = x - min(max(x, EDGE), WIDTH - EDGE), y - max(y, EDGE)
    shown = ball._replace(x=round(ball.x - beyond[0] / SCALE), y=round(ball.y + beyond[1] / SCALE))
    return Flight([camera.see(*ball_at(ball.t * step / STEPS, shown)) for step in range(STEPS + 1)], beyond)


def draw_trail(scene: Image.Image, path: list[Point], colour: Colour) -> None:
    """A ribbon that narrows with distance and brightens towards the ball."""
    xs, ys = [x for x, _ in path], [y for _, y in path]
    left, top = math.floor(min(xs)) - 12, max(0, math.floor(min(ys)) - 12)
    sketch = Sketch(max(xs) + 12 - left, max(ys) + 12 - top, detail=2)
    places = [complex(x - left, y - top) for x, y in path]
    edges = []
    for step, place in enumerate(places):
        along = unit(places[min(step + 1, STEPS)] - places[max(step - 1, 0)])
        half = along * 3j * nearness(SPOT_DISTANCE * (1 - step / STEPS))
        edges.append([(edge.real, edge.imag) for edge in (place - half, place + half)])
    for step, (near, far) in enumerate(pairwise(edges)):
        sketch.polygon([*near, *reversed(far)], mix(colour, WHITE, 0.6 * step / STEPS))
    sprite = sketch.finish()
    scene.paste(sprite, (left, top), sprite)
