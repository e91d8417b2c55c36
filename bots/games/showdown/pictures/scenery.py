"""The empty street, drawn once for each zoom."""

from collections.abc import Callable, Collection, Iterator
from functools import cache
from statistics import fmean

from PIL import Image, ImageChops

from bots.api.drawing import Label, Point, Sketch, Style, stamp
from bots.games.showdown.pictures.camera import WORLD, corners, place
from bots.games.showdown.pictures.colours import (
    BARK,
    GRID,
    PINE,
    ROAD,
    ROW_NUMBER,
    SAND,
    SCRUB,
    TIMBER,
    WOOD,
    ZONE_OPACITY,
    wash,
)
from bots.games.showdown.pictures.encoding import palette
from bots.games.showdown.pictures.props import prop
from core.games.showdown.board import FENCES, OBSTACLES, POINTS, WALLS, neighbour

BUILDINGS = {building: [name for name in WALLS if WALLS[name] == building] for building in WALLS.values()}
FRONTS: dict[str, Point] = {
    building: (fmean(place(name)[0] for name in hexes), fmean(place(name)[1] for name in hexes))
    for building, hexes in BUILDINGS.items()
}
CACTI = ((1.6, 3), (1.2, 10.2), (1.9, 17.6), (21.7, 4.8), (21.4, 12.4), (22, 19))
STRIP_ROWS = 128
ROAD_ROWS = range(10, 17)  # In the board's own y.


def outline(hexes: Collection[str]) -> Iterator[tuple[Point, Point]]:
    """The sides that part these hexes from all else."""
    for name in hexes:
        for direction in range(6):
            if neighbour(name, direction) not in hexes:
                yield _side(name, direction)


def _side(name: str, direction: int) -> tuple[Point, Point]:
    around = corners(place(name), 1)
    return around[direction], around[(direction + 1) % 6]


@cache
def backdrop(zoom: int) -> Image.Image:
    street, furniture = _in_strips(zoom, _draw_street, "RGB"), _props_layer(zoom)
    street.paste(furniture, mask=furniture)
    return street


def _in_strips(zoom: int, draw: Callable[[Sketch], None], mode: str) -> Image.Image:
    """A drawing of the whole world. As one sketch it would take 40 MB, which the process would keep."""
    whole = Image.new(mode, (round(WORLD[0] * zoom), round(WORLD[1] * zoom)))
    lead = 3 * zoom  # Pillow rounds differently a shape that starts above its sheet.
    for top in range(0, whole.height, STRIP_ROWS):
        sketch = Sketch(WORLD[0], (lead + STRIP_ROWS) / zoom, zoom, detail=2, top=top - lead)
        draw(sketch)
        whole.paste(sketch.finish().crop((0, lead, whole.width, lead + STRIP_ROWS)).convert(mode), (0, top))
    return whole


def _draw_street(sketch: Sketch) -> None:
    sketch.box((0, 0, *WORLD), SCRUB)
    for name, (_, level) in POINTS.items():
        sketch.polygon(corners(place(name), 1.02), GRID)
        sketch.polygon(corners(place(name), 0.975), ROAD if level in ROAD_ROWS else SAND)
    for side in outline(POINTS):
        sketch.line(side, BARK, 0.14)
    for hexes in BUILDINGS.values():
        _draw_footprint(sketch, hexes)


@cache
def washed(zoom: int, seat: int) -> Image.Image:
    """The backdrop with its bare ground in the seat's colour. It is kept in the palette to save memory."""
    street, bare = backdrop(zoom).copy(), _bare_ground(zoom)
    street.paste(wash(seat), mask=bare.point(lambda level: min(level, ZONE_OPACITY)))
    return palette().index(street)


@cache
def _bare_ground(zoom: int) -> Image.Image:
    """A mask of where nothing stands or is written."""
    return ImageChops.invert(_props_layer(zoom).getchannel("A"))


def _props_layer(zoom: int) -> Image.Image:
    layer = _in_strips(zoom, _draw_fences, "RGBA")
    things = [*FRONTS.items(), *((thing, place(name)) for name, thing in OBSTACLES.items())]
    for thing, (x, y) in (*things, *(("cactus", spot) for spot in CACTI)):
        stamp(layer, prop(thing, zoom), x * zoom, y * zoom)
    style = Style(round(9 + zoom / 4))
    for name in POINTS:
        if name not in WALLS and name not in OBSTACLES:
            x, y = place(name)
            Label((name[1:],), style).draw(layer, x * zoom, y * zoom, ROW_NUMBER)
    return layer


def _draw_footprint(sketch: Sketch, hexes: list[str]) -> None:
    """Planks over every hex of a building, since the front alone would not show which are solid."""
    for name in hexes:
        sketch.polygon(corners(place(name), 1.02), TIMBER)
    for name in hexes:
        x, y = place(name)
        for rise in (-0.866, -0.433, 0, 0.433):
            reach = 1 - abs(rise) / 1.732
            sketch.line([(x - reach, y + rise), (x + reach, y + rise)], BARK, 0.025)
    for side in outline(hexes):
        sketch.line(side, BARK, 0.09)


def _draw_fences(sketch: Sketch) -> None:
    sides = [
        _side(first, direction)
        for first, second in sorted(map(sorted, FENCES))
        for direction in range(6)
        if neighbour(first, direction) == second
    ]
    for side in sides:
        for rise in (0.2, -0.04):
            rail = [(x, y - rise) for x, y in side]
            sketch.line(rail, BARK, 0.13)
            sketch.line(rail, PINE, 0.065)
    for x, y in sorted({(round(x, 3), round(y, 3)) for side in sides for x, y in side}):
        sketch.box((x - 0.11, y - 0.38, x + 0.11, y + 0.2), BARK, 0.05)
        sketch.box((x - 0.07, y - 0.34, x + 0.07, y + 0.16), WOOD, 0.02)
