"""What stands in the street. Every sprite is drawn on a grid of 20 units to a hex's side."""

from collections.abc import Callable
from functools import cache

from PIL import Image

from bots.api.drawing import Box, Colour, Sketch
from bots.games.showdown.pictures.camera import step
from bots.games.showdown.pictures.colours import (
    BARK,
    BRICK,
    CREAM,
    GOLD,
    GRID,
    PALE,
    PINE,
    SAGE,
    STONE,
    TEAL,
    TIMBER,
    WATER,
    WOOD,
)

# A front's signboard, in hex sides: how wide its words may be, and how far above the centre they stand.
SIGN_WIDTH, SIGN_RISE = 1.85, 0.5


def _framed(sketch: Sketch, box: Box, colour: Colour, radius: float = 0) -> None:
    left, top, right, bottom = box
    sketch.box((left - 0.8, top - 0.8, right + 0.8, bottom + 0.8), BARK, radius + 0.8)
    sketch.box(box, colour, radius)


def _front(sketch: Sketch, paint: Colour) -> None:
    """A false front with a blank signboard, over a boardwalk."""
    _framed(sketch, (15, 3, 33, 10), paint, 2)
    _framed(sketch, (4, 7, 44, 41), paint)
    _framed(sketch, (4.5, 8.5, 43.5, 19.5), CREAM)
    _framed(sketch, (2.5, 41, 45.5, 43), PINE)


def _windows(sketch: Sketch, glass: Colour) -> None:
    for left in (7.5, 34.5):
        _framed(sketch, (left, 27, left + 6, 35), glass)
        sketch.line([(left + 3, 27), (left + 3, 35)], BARK, 0.7)
        sketch.line([(left, 31), (left + 6, 31)], BARK, 0.7)


def _saloon(sketch: Sketch) -> None:
    _front(sketch, BRICK)
    _windows(sketch, GOLD)
    sketch.box((17, 24, 31, 41), BARK, 1)
    sketch.polygon([(18, 27), (23.5, 30), (23.5, 37), (18, 38)], PINE)
    sketch.polygon([(30, 27), (24.5, 30), (24.5, 37), (30, 38)], PINE)


def _jail(sketch: Sketch) -> None:
    _front(sketch, STONE)
    _framed(sketch, (9, 25, 18, 40.2), TIMBER)
    sketch.box((23, 24.5, 40, 36), BARK, 1)
    for x in (26.4, 29.8, 33.2, 36.6):
        sketch.line([(x, 25.2), (x, 35.3)], CREAM, 1)


def _store(sketch: Sketch) -> None:
    _front(sketch, TEAL)
    _windows(sketch, WATER)
    _framed(sketch, (20, 27, 28, 40.2), WOOD)
    for stripe in range(9):
        left = 3.3 + 4.6 * stripe
        sketch.box((left, 21, left + 4.6, 27.5), CREAM if stripe % 2 else BRICK, 1.5)


def _bank(sketch: Sketch) -> None:
    _front(sketch, PINE)
    sketch.box((20, 26, 28, 41), BARK, 1)
    for left in (7, 13.5, 31.5, 38):
        _framed(sketch, (left, 24, left + 3, 40.2), CREAM)
    _framed(sketch, (5, 22, 43, 23.6), CREAM)


def _trough(sketch: Sketch) -> None:
    sketch.oval((9, 30, 39, 36), GRID)
    for left in (13, 32):
        sketch.box((left, 30, left + 3, 34.5), BARK)
    sketch.polygon([(13, 17), (35, 17), (38, 24), (36, 31), (12, 31), (10, 24)], BARK, 0.9)
    sketch.polygon([(13, 17), (35, 17), (38, 24), (10, 24)], PINE)
    sketch.polygon([(14.2, 18.4), (33.8, 18.4), (35.8, 23), (12.2, 23)], WATER)
    sketch.polygon([(10.2, 24.8), (37.8, 24.8), (36, 31), (12, 31)], WOOD)
    sketch.line([(11.4, 28), (36.6, 28)], TIMBER, 0.6)
    sketch.line([(17, 20), (22, 20)], CREAM, 0.7)
    sketch.line([(26, 21.4), (31, 21.4)], CREAM, 0.7)


def _barrels(sketch: Sketch) -> None:
    sketch.oval((10, 31, 38, 38), GRID)
    for x, y in ((24, 19), (17.5, 28), (30.5, 28)):
        _framed(sketch, (x - 5.6, y - 7, x + 5.6, y + 7.5), WOOD, 4)
        for across in (-2, 2):
            sketch.line([(x + across, y - 4), (x + across, y + 7)], TIMBER, 0.5)
        for down in (-1.5, 4):
            sketch.line([(x - 5.4, y + down), (x, y + down + 0.8), (x + 5.4, y + down)], BARK, 1.1)
        sketch.oval((x - 5, y - 8.2, x + 5, y - 3.2), BARK)
        sketch.oval((x - 4.2, y - 7.4, x + 4.2, y - 4), PINE)


def _wagon(sketch: Sketch) -> None:
    sketch.oval((9, 33, 39, 39), GRID)
    sketch.line([(35, 28), (41, 31)], BARK, 1.2)
    _framed(sketch, (12, 13, 36, 27), CREAM, 4.5)
    for x in (18, 24, 30):
        sketch.line([(x, 13.6), (x, 24)], PALE, 0.9)
    _framed(sketch, (11.5, 24, 36.5, 29), WOOD)
    for hub in ((16.5, 31.5), (31.5, 31.5)):
        sketch.disc(*hub, 5.4, BARK)
        sketch.disc(*hub, 4.1, PINE)
        for degrees in range(0, 180, 45):
            sketch.line([step(hub, degrees, 4.2), step(hub, degrees, -4.2)], BARK, 0.7)


def _cactus(sketch: Sketch) -> None:
    sketch.line([(24, 13), (24, 35)], SAGE, 5)
    sketch.line([(16.5, 19), (16.5, 26), (24, 27)], SAGE, 3.6)
    sketch.line([(31.5, 16), (31.5, 22), (24, 23)], SAGE, 3.6)
    sketch.line([(18, 37), (30, 37)], TIMBER, 1.6)


_PAINTERS: dict[str, Callable[[Sketch], None]] = {
    "saloon": _saloon,
    "jail": _jail,
    "store": _store,
    "bank": _bank,
    "trough": _trough,
    "barrels": _barrels,
    "wagon": _wagon,
    "cactus": _cactus,
}


@cache
def prop(name: str, zoom: int) -> Image.Image:
    sketch = Sketch(48, 48, zoom / 20)
    _PAINTERS[name](sketch)
    return sketch.finish()
