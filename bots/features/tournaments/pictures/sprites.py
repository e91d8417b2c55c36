"""Small shapes, so that no meaning rests on colour alone. They are cached: never draw on them."""

from functools import cache, lru_cache

from PIL import Image

from bots.features.tournaments.pictures.colours import AMBER, BRONZE, GOLD, LIVE
from bots.presentation.drawing.sketch import Colour, Sketch, ring


@cache
def tick(colour: Colour) -> Image.Image:
    sketch = Sketch(20, 20)
    sketch.line([(2.5, 11), (7.5, 16), (17.5, 4)], colour, 4)
    return sketch.finish()


@cache
def play_mark() -> Image.Image:
    sketch = Sketch(20, 20)
    sketch.polygon([(5, 3), (17, 10), (5, 17)], LIVE, 1.5)
    return sketch.finish()


@cache
def trophy(size: int) -> Image.Image:
    sketch = Sketch(100, 100, size / 100)
    sketch.line([(28, 16), (9, 16), (11, 34), (20, 45), (34, 50)], AMBER, 7)
    sketch.line([(72, 16), (91, 16), (89, 34), (80, 45), (66, 50)], AMBER, 7)
    sketch.box((44, 58, 56, 84), AMBER)
    sketch.oval((24, 12, 76, 66), GOLD)
    sketch.box((24, 5, 76, 40), GOLD, 3)
    sketch.box((28, 81, 72, 95), GOLD, 4)
    sketch.polygon(ring((50, 33), [16, 7] * 5), BRONZE)
    return sketch.finish()


@lru_cache(maxsize=64)
def rounded_box(width: int, height: int, fill: Colour, edge: Colour | None = None) -> Image.Image:
    sketch = Sketch(width, height, detail=3)
    sketch.box((0, 0, width, height), edge or fill, 9)
    if edge:
        sketch.box((3, 3, width - 3, height - 3), fill, 6)
    return sketch.finish()
