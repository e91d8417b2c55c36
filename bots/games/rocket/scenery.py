"""The backdrop of a race: the sky from the ground up to orbit, in the mission's weather."""

import hashlib
import math
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from PIL import Image

from bots.api.drawing import CLEAR, INK, WHITE, Colour, Sketch, mix, ring, stamp
from bots.games.rocket.sprites import CREAM, PALE, STEEL

WIDTH, HEIGHT = 720, 1000
HEADER = 124
ORBIT = 376  # The line between stage 3 and orbit.
STAGE_HEIGHT = 160
GROUND = 892
SPACE: Colour = (16, 18, 48)
LIGHTNING: Colour = (255, 236, 128)

CLEAR_SKY, CLOUDY, RAINY, STORMY, THUNDER, TORNADO = range(6)


class Climate(NamedTuple):
    """How one weather is drawn: the sky's colours, and how much cloud and rain it has."""

    high: Colour
    horizon: Colour
    cloud: Colour
    clouds: int = 0
    drops: int = 0
    slant: float = 0


CLIMATES = (
    Climate((28, 52, 128), (64, 152, 200), (148, 176, 220)),
    Climate((40, 52, 112), (124, 124, 176), (148, 156, 200), clouds=9),
    Climate((28, 52, 96), (56, 108, 144), (100, 128, 164), clouds=6, drops=130, slant=0.15),
    Climate((32, 44, 72), (64, 88, 108), (84, 100, 128), clouds=9, drops=170, slant=0.8),
    Climate((48, 32, 96), (112, 68, 148), (104, 84, 152), clouds=9, drops=70, slant=0.35),
    Climate((32, 52, 68), (116, 124, 84), (84, 108, 108), clouds=9, drops=40, slant=1.6),
)
# Across, down and zoom. Lighter weather uses only the first few.
CLOUDS = (
    (90, 650, 1.2),
    (380, 640, 1.4),
    (650, 655, 1.2),
    (235, 668, 1.1),
    (520, 672, 1.1),
    (730, 680, 0.9),
    (0, 676, 0.9),
    (250, 572, 0.7),
    (570, 560, 0.8),
)


def stage_top(stage: int) -> int:
    return ORBIT + (3 - stage) * STAGE_HEIGHT


def _scatter(seed: str, count: int) -> Iterator[tuple[float, float, float]]:
    """Triples from 0 to 1 that look scattered but are always the same."""
    for index in range(count):
        a, b, c = hashlib.sha256(f"{seed} {index}".encode()).digest()[:3]
        yield a / 255, b / 255, c / 255


def gradient(size: tuple[int, int], stops: list[tuple[int, Colour]]) -> Image.Image:
    """Colours that blend downwards between the given heights."""
    column = Image.new("RGBA", (1, size[1]), stops[-1][1])
    for (top, start), (bottom, end) in pairwise(stops):
        for y in range(top, bottom):
            column.putpixel((0, y), mix(start, end, (y - top) / (bottom - top)))
    return column.resize(size, Image.Resampling.NEAREST)


def _cloud(colour: Colour, zoom: float) -> Image.Image:
    sketch = Sketch(160, 70, zoom)
    for drop, paint in ((0, mix(colour, WHITE, 0.16)), (5, colour)):
        sketch.box((2, 36 + drop, 158, 68), paint, 14)
        for x, y, radius in ((42, 37, 21), (78, 29, 28), (114, 39, 20)):
            sketch.disc(x + drop / 3, y + drop, radius, paint)
    return sketch.finish()


def _bolt(zoom: float) -> Image.Image:
    sketch = Sketch(64, 160, zoom)
    corners = [(26, 2), (52, 2), (38, 46), (58, 44), (36, 96), (50, 94), (16, 158), (26, 108), (10, 111)]
    sketch.polygon([*corners, (27, 62), (8, 65)], LIGHTNING, 1)
    return sketch.finish()


def _funnel(zoom: float) -> Image.Image:
    sketch = Sketch(140, 210, zoom)
    for level in range(16, -1, -1):
        x, y, reach = 70 + 11 * math.sin(level / 2.4), 14 + level * 11.6, 5 + 60 * (1 - level / 17) ** 1.9
        sketch.oval((x - reach, y - 10, x + reach, y + 10), mix(PALE, STEEL, 0.2 if level % 2 else 0.9))
    for across, down, turn in _scatter("debris", 10):
        sketch.polygon(ring((30 + across * 80, 100 + down * 100), [4, 2.5, 4, 3], turn * 90), INK)
    return sketch.finish()


def _moon(zoom: float) -> Image.Image:
    sketch = Sketch(64, 64, zoom)
    sketch.disc(32, 32, 30, CREAM)
    sketch.disc(45, 23, 25, CLEAR)
    return sketch.finish()


def _gust(zoom: float) -> Image.Image:
    sketch = Sketch(80, 64, zoom)
    for left, x, y, radius, side in ((4, 42, 24, 8, -1), (10, 66, 34, 9, -1), (4, 46, 44, 7, 1)):
        turns = (step / 4 for step in range(18))
        curl = [(x + radius * math.sin(turn), y + side * radius * (1 - math.cos(turn))) for turn in turns]
        sketch.line([(left, y), *curl], PALE, 4)
    return sketch.finish()


@cache
def landmark(weather: int) -> tuple[Image.Image, int] | None:
    """The weather's showpiece and the height of its middle. It goes between lanes, where nothing hides it."""
    if weather == CLEAR_SKY:
        return _moon(0.9), 736
    if weather == STORMY:
        return _gust(0.9), 816
    if weather == THUNDER:
        return _bolt(1.05), 786
    if weather == TORNADO:
        return _funnel(1.08), 772
    return None


@cache
def weather_icon(weather: int) -> Image.Image:
    if weather == CLEAR_SKY:
        return _moon(0.48)
    if weather == STORMY:
        return _gust(0.52)
    if weather == TORNADO:
        return _funnel(0.17).resize((36, 34))
    sketch = Sketch(44, 40)
    if weather == RAINY:
        for x in (13, 23, 33):
            sketch.line([(x, 28), (x - 3, 36)], PALE, 3)
    icon = sketch.finish()
    if weather == THUNDER:
        stamp(icon, _bolt(0.25).resize((22, 30)), 22, 25)
    stamp(icon, _cloud(PALE, 0.27), 22, 20 if weather == CLOUDY else 13)
    return icon


def _stars_and_rain(weather: int) -> Image.Image:
    climate = CLIMATES[weather]
    sketch = Sketch(WIDTH, HEIGHT, detail=3)
    lowest_star = GROUND - 90 if weather == CLEAR_SKY else stage_top(2)
    highest_star = HEADER + 122  # Below the scores, where a star could pass for punctuation.
    for across, down, size in _scatter("stars", (lowest_star - highest_star) // 4):
        x, y = 44 + across * (WIDTH - 44), highest_star + down * (lowest_star - highest_star)
        if size > 0.92:
            sketch.polygon(ring((x, y), [6, 1.6] * 4), PALE)
        else:
            sketch.disc(x, y, 0.8 + size, PALE if size > 0.5 else STEEL)
    for across, down, size in _scatter("rain", climate.drops):
        x, y, fall = across * (WIDTH + 20), 690 + down * 180, (16 + 14 * size) / math.hypot(1, climate.slant)
        sketch.line([(x, y), (x - fall * climate.slant, y + fall)], mix(climate.horizon, PALE, 0.45), 2)
    return sketch.finish()


def _land_and_bands(climate: Climate) -> Image.Image:
    sketch = Sketch(WIDTH, HEIGHT, detail=3)
    for rise, phase, shade in ((30, 0, 0.45), (12, 2, 0.72)):
        ridge = [
            (x, GROUND - rise - 10 * math.sin(x / 67 + phase) - 4 * math.sin(x / 23 + 2 * phase))
            for x in range(0, WIDTH + 1, 4)
        ]
        sketch.polygon([*ridge, (WIDTH, GROUND), (0, GROUND)], mix(climate.horizon, INK, shade))
    sketch.box((0, 0, WIDTH, HEADER), INK)
    sketch.box((0, GROUND, WIDTH, HEIGHT), INK)
    sketch.box((0, ORBIT - 1, WIDTH, ORBIT + 2), (*PALE, 200))
    for stage in (1, 2):
        for x in range(4, WIDTH, 20):
            sketch.box((x, stage_top(stage) - 1, x + 11, stage_top(stage) + 1), (*PALE, 130))
    return sketch.finish()


def sky(weather: int) -> Image.Image:
    climate = CLIMATES[weather]
    stops = [
        (0, SPACE),
        (ORBIT - 80, SPACE),
        (stage_top(2) + 50, climate.high),
        (GROUND - 20, climate.horizon),
    ]
    picture = gradient((WIDTH, HEIGHT), stops)
    picture.alpha_composite(_stars_and_rain(weather))
    for index, (x, y, zoom) in enumerate(CLOUDS[: climate.clouds]):
        distance = 0.45 if zoom < 0.9 or index < 3 else 0
        stamp(picture, _cloud(mix(climate.cloud, climate.high, distance), zoom), x, y)
    # A darker margin keeps the stages' names readable over any cloud.
    picture.alpha_composite(Image.new("RGBA", (40, HEIGHT - ORBIT), (*INK, 120)), (0, ORBIT))
    picture.alpha_composite(_land_and_bands(climate))
    return picture.convert("RGB")
