"""The empty street, drawn once for each zoom."""

from collections.abc import Collection, Iterator
from functools import cache
from statistics import fmean

from PIL import Image

from bots.games.showdown.pictures.camera import WORLD, corners, place
from bots.games.showdown.pictures.colours import BARK, GRID, PINE, ROAD, ROW_NUMBER, SAND, SCRUB, TIMBER, WOOD
from bots.games.showdown.pictures.props import prop
from bots.pictures.lettering import Label, Style
from bots.pictures.sketch import Point, Sketch, stamp
from core.games.showdown.board import FENCES, OBSTACLES, POINTS, WALLS, neighbour

BUILDINGS = {building: [name for name in WALLS if WALLS[name] == building] for building in WALLS.values()}
FRONTS: dict[str, Point] = {
    building: (fmean(place(name)[0] for name in hexes), fmean(place(name)[1] for name in hexes))
    for building, hexes in BUILDINGS.items()
}
CACTI = ((1.6, 3), (1.2, 10.2), (1.9, 17.6), (21.7, 4.8), (21.4, 12.4), (22, 19))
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
    sketch = Sketch(*WORLD, zoom, detail=2)
    sketch.box((0, 0, *WORLD), SCRUB)
    for name, (_, level) in POINTS.items():
        sketch.polygon(corners(place(name), 1.02), GRID)
        sketch.polygon(corners(place(name), 0.975), ROAD if level in ROAD_ROWS else SAND)
    for side in outline(POINTS):
        sketch.line(side, BARK, 0.14)
    for hexes in BUILDINGS.values():
        _draw_footprint(sketch, hexes)
    _draw_fences(sketch)

    street = sketch.finish().convert("RGB")
    things = [*FRONTS.items(), *((thing, place(name)) for name, thing in OBSTACLES.items())]
    for thing, (x, y) in (*things, *(("cactus", spot) for spot in CACTI)):
        stamp(street, prop(thing, zoom), x * zoom, y * zoom)
    style = Style(round(9 + zoom / 4))
    for name in POINTS:
        if name not in WALLS and name not in OBSTACLES:
            x, y = place(name)
            Label((name[1:],), style).draw(street, x * zoom, y * zoom, ROW_NUMBER)
    return street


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
    for colour, width in ((BARK, 0.12), (WOOD, 0.06)):
        for side in sides:
            for rise in (0.16, -0.06):
                sketch.line([(x, y - rise) for x, y in side], colour, width)
    for (from_x, from_y), (to_x, to_y) in sides:
        for share in (0, 0.5, 1):
            x, y = from_x + (to_x - from_x) * share, from_y + (to_y - from_y) * share
            sketch.line([(x, y - 0.28), (x, y + 0.17)], BARK, 0.16)
            sketch.line([(x, y - 0.28), (x, y + 0.17)], PINE, 0.085)
