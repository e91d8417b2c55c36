"""Small signs and plates."""

from functools import cache, lru_cache

from PIL import Image

from bots.api.drawing import CLEAR, INK, WHITE, Colour, Sketch, ring
from bots.games.showdown.pictures.camera import step
from bots.games.showdown.pictures.colours import (
    CREAM,
    DIM,
    GOLD,
    GREEN,
    NIGHT,
    PALE,
    RED,
    SALMON,
    STONE,
    WOOD,
)


@cache
def icon(name: str, size: int) -> Image.Image:
    sketch = Sketch(40, 40, size / 40)
    match name:
        case "heart" | "lost_heart":
            colour = SALMON if name == "heart" else DIM
            sketch.disc(12, 15, 9.5, colour)
            sketch.disc(28, 15, 9.5, colour)
            sketch.polygon([(4.6, 21), (20, 14), (35.4, 21), (20, 37)], colour)
        case "hourglass":
            sketch.polygon([(10, 6), (30, 6), (22, 20), (30, 34), (10, 34), (18, 20)], GOLD, 1)
            sketch.line([(8, 4), (32, 4)], PALE, 4)
            sketch.line([(8, 36), (32, 36)], PALE, 4)
        case "shell" | "spent":
            sketch.box((15, 5, 25, 30), GOLD if name == "shell" else DIM, 5)
            sketch.box((14.5, 17, 25.5, 35), GOLD if name == "shell" else DIM, 1)
        case "sealed":
            sketch.disc(20, 20, 19, GREEN)
            sketch.line([(11, 21), (17.5, 27.5), (29, 13.5)], NIGHT, 5)
        case "thinking":
            for x in (8.0, 20.0, 32.0):
                sketch.disc(x, 20, 3.6, PALE)
        case "crown":
            sketch.polygon([(3, 11), (12, 20), (20, 6), (28, 20), (37, 11), (33, 33), (7, 33)], GOLD, 1.5)
        case "cross":
            sketch.disc(20, 20, 19.5, WHITE)
            sketch.disc(20, 20, 17, RED)
            sketch.line([(13, 13), (27, 27)], WHITE, 4.5)
            sketch.line([(27, 13), (13, 27)], WHITE, 4.5)
        case "burst":
            sketch.polygon(ring((20, 20), [20, 12] * 10), RED)
            sketch.polygon(ring((20, 20), [13, 7.5] * 10), GOLD)
            sketch.disc(20, 20, 4.5, WHITE)
        case "puff":
            for colour, radius in ((DIM, 10), (CREAM, 8.4)):
                for x, y in ring((20, 20), [9.5] * 5):
                    sketch.disc(x, y, radius, colour)
            sketch.disc(20, 20, 8, CREAM)
        case _:
            raise ValueError(f"There is no icon called {name!r}")
    return sketch.finish()


@cache
def shells(loaded: int, capacity: int) -> Image.Image:
    """A row with a place for each chamber."""
    row = Image.new("RGBA", (30 + 12 * (capacity - 1), 30))
    for slot in range(capacity):
        row.alpha_composite(icon("shell" if slot < loaded else "spent", 30), (12 * slot, 0))
    return row


@cache
def hearts(left: int, most: int) -> Image.Image:
    """A row with a place for each heart."""
    row = Image.new("RGBA", (30 * most, 30))
    for place in range(most):
        row.alpha_composite(icon("heart" if place < left else "lost_heart", 30), (30 * place, 0))
    return row


@cache
def sights(size: int, colour: Colour) -> Image.Image:
    sketch = Sketch(40, 40, size / 40)
    sketch.disc(20, 20, 17, colour)
    sketch.disc(20, 20, 15.2, CLEAR)
    for degrees in range(45, 360, 90):
        sketch.line([step((20, 20), degrees, 13.5), step((20, 20), degrees, 20)], colour, 2.2)
    return sketch.finish()


@cache
def revolver(size: int, degrees: int = 90) -> Image.Image:
    """A revolver whose barrel points along a compass bearing."""
    sketch = Sketch(40, 40, size / 40)
    westward = degrees % 360 > 180

    def upright(*points: tuple[float, float]) -> list[tuple[float, float]]:
        return [(40 - x if westward else x, y) for x, y in points]

    barrel, drum = upright((14, 14), (35, 14)), upright((13, 12), (21, 12), (21, 18), (13, 18))
    grip = upright((12, 15), (13, 19), (10, 22), (9.5, 28), (5, 28), (6, 20))
    hammer, guard = upright((12, 13), (8.5, 9.5)), upright((13, 23), (17, 23), (19, 19))
    for colour, grown in ((CREAM, 3), (INK, 1.7)):
        sketch.line(barrel, colour, 2 + 2 * grown)
        sketch.line(hammer, colour, 2 * grown)
        sketch.line(guard, colour, 2 * grown - 1.4)
        sketch.polygon(drum, colour, grown)
        sketch.polygon(grip, colour, grown)
    sketch.line(barrel, STONE, 2)
    sketch.polygon(grip, WOOD)
    sketch.polygon(drum, STONE)
    return sketch.finish(degrees - (270 if westward else 90))


@lru_cache(maxsize=256)
def plate(width: int, height: int, colour: Colour, rim: Colour | None = None) -> Image.Image:
    sketch = Sketch(width, height, detail=3)
    sketch.box((0, 0, width, height), rim or colour, 11)
    sketch.box((2, 2, width - 2, height - 2), colour, 9)
    return sketch.finish()
