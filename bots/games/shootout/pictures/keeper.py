"""The keeper: a figure in a pose, the ellipse it covers, and faint figures for where it has been."""

import cmath
import math
from functools import cache, lru_cache
from typing import NamedTuple

from PIL import Image, ImageOps

from bots.api.drawing import INK, WHITE, Colour, Sketch
from bots.games.shootout.pictures.camera import SCALE, Camera
from bots.games.shootout.pictures.collage import Collage
from bots.games.shootout.pictures.colours import LIME, SKIN, shaded
from bots.games.shootout.pictures.pose import FULL_LEAN, GLOVE, Pose, pose, unit
from core.games.shootout.kick import Keeper

HEAD = 142
OUTLINE = 20
ANGLES = 36  # The head and the gloves are sprites, which face one of this many ways.

Stroke = tuple[list[complex], float, Colour]  # Places, width in mm, colour.


class Figure(NamedTuple):
    """A sprite, and its corner in pixels from the place that is 0 to its strokes."""

    sprite: Image.Image
    left: int
    top: int


def draw_reach(scene: Collage, camera: Camera, keeper: Keeper, kit: Colour) -> None:
    """The ellipse, as far as it is above the grass, and the keeper's shadow."""
    left, top = map(round, camera.see(keeper.kx - keeper.rx, keeper.ky + keeper.ry))
    width, height = round(2 * keeper.rx * SCALE), round(2 * keeper.ry * SCALE)
    scene.lay(_ellipse(width, height, kit).crop((0, 0, width, min(height, camera.line - top))), left, top)
    scene.lay(_shadow(width), left, camera.line - 2)


def draw_keeper(scene: Collage, camera: Camera, pose: Pose, kit: Colour) -> None:
    stripe = [pose.chest + pose.up * (-130 + 150j * out) for out in (-1, 1)]
    body = _paint([*_outlined(_body(pose, kit)), (stripe, 60, WHITE)], detail=2)
    parts = [(body, 0j), (_turned_head(_angle(pose.up)), pose.head)]
    parts += [(_turned_glove(_angle(hand - elbow)), hand) for _, elbow, hand in pose.arms]
    for (sprite, left, top), place in parts:
        x, y = camera.see(place.real, place.imag)
        scene.lay(sprite, round(x) + left, round(y) + top)


def draw_ghost(scene: Collage, camera: Camera, keeper: Keeper, mode: str, kit: Colour, opacity: int) -> None:
    """Draw where the keeper was a moment before.

    It is so faint that the nearest of a few poses will do, each made once for a dive to the right.
    """
    lean = _nearest(min(abs(keeper.kx), FULL_LEAN), 200)
    alike = Keeper(lean, _nearest(keeper.ky, 100), _nearest(keeper.rx, 100), _nearest(keeper.ry, 100))
    sprite, left, top = _silhouette(alike, "star" if mode == "star" else "dive", (*kit, opacity))
    left -= round(lean * SCALE)
    if keeper.kx < 0:
        sprite, left = ImageOps.mirror(sprite), -left - sprite.width
    x, y = camera.see(keeper.kx, 0)
    scene.lay(sprite, round(x) + left, round(y) + top)


def _nearest(value: int, step: int) -> int:
    return step * round(value / step)


def _angle(direction: complex) -> int:
    return round(cmath.phase(direction) / math.tau * ANGLES) % ANGLES


@lru_cache(maxsize=64)
def _ellipse(width: int, height: int, kit: Colour) -> Image.Image:
    sketch = Sketch(width, height, detail=2)
    sketch.oval((0, 0, width, height), (*kit, 130))
    sketch.oval((1.5, 1.5, width - 1.5, height - 1.5), (*kit, 40))
    return sketch.finish_premultiplied()


@lru_cache(maxsize=128)
def _shadow(width: int) -> Image.Image:
    sketch = Sketch(width, 11, detail=2)
    sketch.oval((width * 0.12, 0, width * 0.88, 11), (*INK, 90))
    return sketch.finish_premultiplied()


@lru_cache(maxsize=256)
def _silhouette(keeper: Keeper, mode: str, colour: Colour) -> Figure:
    figure = pose(keeper, mode)
    strokes = _body(figure, WHITE) + _head(figure.head, figure.up)
    for _, elbow, hand in figure.arms:
        strokes += _glove(hand, unit(hand - elbow))
    return _paint([(places, width, colour) for places, width, _ in strokes], detail=2)


@cache
def _turned_head(angle: int) -> Figure:
    return _paint(_outlined(_head(0, cmath.rect(1, math.tau * angle / ANGLES))), detail=3)


@cache
def _turned_glove(angle: int) -> Figure:
    return _paint(_outlined(_glove(0, cmath.rect(1, math.tau * angle / ANGLES))), detail=3)


def _body(pose: Pose, kit: Colour) -> list[Stroke]:
    """The strokes of the legs, trunk and arms, from back to front."""
    up, right = pose.up, pose.up * -1j
    body: list[Stroke] = []
    shorts = shaded(kit)
    for (hip, knee, foot), out in zip(pose.legs, (-1, 1), strict=True):
        shin = unit(foot - knee)
        body += [
            ([hip, knee], 150, SKIN),
            ([knee + 70 * shin, foot - 40 * shin], 130, kit),
            ([foot - 40 * shin, foot + shin * (10 + 85j * out)], 125, WHITE),
            ([hip, hip + (knee - hip) * 0.5], 205, shorts),
        ]
    for out in -1, 1:
        body.append(
            ([pose.chest + 85 * out * right - 30 * up, pose.hips + 55 * out * right + 90 * up], 250, kit)
        )
    body += [(list(arm), 130, kit) for arm in pose.arms]
    return body


def _head(head: complex, up: complex) -> list[Stroke]:
    face = head - 22 * up
    eyes: list[Stroke] = [([face + 48j * out * up], 40, INK) for out in (-1, 1)]
    return [([head + 10 * up], 2 * HEAD, shaded(shaded(SKIN))), ([face], 1.75 * HEAD, SKIN), *eyes]


def _glove(hand: complex, along: complex) -> list[Stroke]:
    tips = 10 + 110j, 90 + 55j, 108, 90 - 55j
    fingers: list[Stroke] = [([hand, hand + along * tip], 64, LIME) for tip in tips]
    return [([hand - 15 * along], 1.75 * GLOVE, LIME), *fingers]


def _outlined(part: list[Stroke]) -> list[Stroke]:
    return [(places, width + 2 * OUTLINE, INK) for places, width, _ in part] + part


def _paint(strokes: list[Stroke], detail: int) -> Figure:
    """Make a sprite of strokes, on a sheet no larger than the figure, which keeps it quick."""
    ends = [(place * SCALE, width * SCALE / 2 + 1) for places, width, _ in strokes for place in places]
    left = math.floor(min(end.real - room for end, room in ends))
    top = math.floor(min(-end.imag - room for end, room in ends))
    right = max(end.real + room for end, room in ends)
    bottom = max(-end.imag + room for end, room in ends)
    sketch = Sketch(right - left, bottom - top, detail=detail)
    for places, width, colour in strokes:
        points = [(place.real * SCALE - left, -place.imag * SCALE - top) for place in places]
        if len(points) == 1:
            sketch.disc(*points[0], width * SCALE / 2, colour)
        else:
            sketch.line(points, colour, width * SCALE)
    return Figure(sketch.finish_premultiplied(), left, top)
