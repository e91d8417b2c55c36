"""The part of the picture that never moves: crowd, floodlights, grass, net and frame."""

import hashlib
from functools import cache, lru_cache

from PIL import Image

from bots.api.drawing import INK, WHITE, Sketch, mix
from bots.games.shootout.pictures.camera import SCALE, WIDTH, Camera
from bots.games.shootout.pictures.collage import Backdrop
from bots.games.shootout.pictures.colours import FANS, GRASS, ICE, PALE, PANEL, STAND
from core.games.shootout.kick import BAR_HEIGHT, FRAME_THICKNESS, SPOT_DISTANCE

NET_DEPTH = 2600
MESH = 15
BOARD_HEIGHT = 44
GRASS_ENDS = -6000
STRIPE = 1500


@lru_cache(maxsize=8)
def stadium(camera: Camera, goal_width: int) -> Backdrop:
    scene = _ground(camera).copy()
    for layer in _net(camera, goal_width), _frame(camera, goal_width):
        scene.paste(layer, (0, 0), layer)
    return Backdrop(scene)


def mouth(camera: Camera, goal_width: int) -> tuple[int, int, int, int]:
    """The box inside the posts and the bar."""
    left, top = camera.see(-goal_width / 2, BAR_HEIGHT)
    return round(left), round(top), WIDTH - round(left), camera.line


@cache
def _ground(camera: Camera) -> Image.Image:
    scene = Image.new("RGB", (WIDTH, camera.height), STAND)
    for layer in _crowd(camera), _floodlights(), _pitch(camera):
        scene.paste(layer, (0, 0), layer)
    return scene


def _crowd(camera: Camera) -> Image.Image:
    sketch = Sketch(WIDTH, camera.height, detail=2)
    front = round(camera.see(0, 0, GRASS_ENDS)[1]) - BOARD_HEIGHT
    for row, y in enumerate(range(front % 22 + 12, front, 22)):
        # A hash scatters the fans, the same way every time.
        for seat, luck in enumerate(hashlib.shake_128(bytes([row])).digest(WIDTH // 20 + 1)):
            x, head = seat * 20 + row % 2 * 10 + luck % 5 - 2, y + luck // 5 % 5 - 4
            colour = FANS[luck // 25 % len(FANS)]
            sketch.box((x - 8, head + 5, x + 8, head + 22), mix(colour, INK, 0.25), 6)
            sketch.disc(x, head, 5, colour)
    sketch.box((0, front, WIDTH, front + BOARD_HEIGHT + 2), INK)
    for left in range(0, WIDTH, 120):
        sketch.box((left + 2, front + 4, left + 118, front + BOARD_HEIGHT - 3), PANEL, 3)
    return sketch.finish()


def _floodlights() -> Image.Image:
    sketch = Sketch(WIDTH, 120, detail=2)
    for x in 44, WIDTH - 44:
        for ring in range(8):
            sketch.disc(x, 22, 92 - 8 * ring, (*ICE, 8 + 2 * ring * ring))
        sketch.box((x - 27, 6, x + 27, 40), PALE, 6)
        for across in -16, 0, 16:
            for y in 15, 31:
                sketch.disc(x + across, y, 7, WHITE)
    return sketch.finish()


def _pitch(camera: Camera) -> Image.Image:
    sketch = Sketch(WIDTH, camera.height, detail=2)
    for stripe, out in enumerate(range(GRASS_ENDS, SPOT_DISTANCE + STRIPE, STRIPE)):
        sketch.box((0, round(camera.see(0, 0, out)[1]), WIDTH, camera.height + 50), GRASS[stripe % 2])
    chalk = mix(GRASS[1], WHITE, 5 / 6)
    for out in 0, 5500:
        y = round(camera.see(0, 0, out)[1])
        sketch.box((0, y - 1, WIDTH, y + 2), chalk if out == 0 else mix(GRASS[1], WHITE, 0.5))
    sketch.oval((WIDTH / 2 - 26, camera.spot - 7, WIDTH / 2 + 26, camera.spot + 7), chalk)
    return sketch.finish()


def _net(camera: Camera, goal_width: int) -> Image.Image:
    sketch = Sketch(WIDTH, camera.height, detail=2)
    left, top, right, bottom = mouth(camera, goal_width)
    far_left, far_bottom = map(round, camera.see(-goal_width / 2, 0, -NET_DEPTH))
    far_top, far_right = top + 18, WIDTH - far_left
    # The net hides the crowd, so that the keeper and the ball stand out and the file stays small.
    sketch.box((left, top, right, bottom), (*INK, 84))
    back = [(far_right, far_bottom), (far_left, far_bottom)]
    sketch.polygon([(left, bottom), (left, top), (right, top), (right, bottom), *back], (*INK, 160))
    sketch.box((left, top, right, round(camera.see(0, 0, GRASS_ENDS)[1])), mix(INK, STAND, 0.5))
    cord = mix(INK, WHITE, 1 / 4)
    columns, rows = (far_right - far_left) // MESH, (far_bottom - far_top) // MESH
    for column in range(columns + 1):
        near, far = _step(left, right, column / columns), _step(far_left, far_right, column / columns)
        sketch.line([(near, top), (far, far_top), (far, far_bottom)], cord, 1)
    for row in range(rows + 1):
        near, far = _step(top, bottom, row / rows), _step(far_top, far_bottom, row / rows)
        sketch.line([(left, near), (far_left, far), (far_right, far), (right, near)], cord, 1)
    for share in 1 / 3, 2 / 3:
        x = _step(left, far_left, share)
        high, low = _step(top, far_top, share), _step(bottom, far_bottom, share)
        sketch.line([(x, low), (x, high), (WIDTH - x, high), (WIDTH - x, low)], cord, 1)
    sketch.line([(right, bottom), *back, (left, bottom)], (*PALE, 170), 2)
    return sketch.finish()


def _step(start: float, end: float, share: float) -> float:
    """The middle of a pixel, where a thin cord stays sharp."""
    return round(start + (end - start) * share) + 0.5


def _frame(camera: Camera, goal_width: int) -> Image.Image:
    sketch = Sketch(WIDTH, camera.height, detail=2)
    left, top, right, bottom = mouth(camera, goal_width)
    thick = round(FRAME_THICKNESS * SCALE)
    corner = left - thick, top - thick
    for inset, colour in (0, PALE), (3, WHITE):
        sketch.box((*corner, right + thick, top - inset), colour, 3)
        sketch.box((*corner, left - inset, bottom + 2), colour, 3)
        sketch.box((right + inset, top - thick, right + thick, bottom + 2), colour, 3)
    return sketch.finish()
