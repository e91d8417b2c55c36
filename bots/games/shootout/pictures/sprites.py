"""Small drawings that are made once: the ball, what it does on arrival, and the scoreboard's marks."""

import cmath
import math
from functools import cache

from PIL import Image, ImageChops, ImageDraw

from bots.api.drawing import CLEAR, INK, WHITE, Colour, Sketch, mix, ring
from bots.games.shootout.pictures.colours import GOLD, GREEN, MUTED, RED

BULGE = 66


@cache
def football(radius: float) -> Image.Image:
    sketch = Sketch(24, 24, radius / 10)
    sketch.disc(12, 12, 11.5, INK)
    sketch.disc(12, 12, 10, WHITE)
    sketch.polygon(ring((12, 12), [4] * 5), INK)
    for patch in ring((12, 12), [9.2] * 5):
        sketch.line([(12, 12), patch], INK, 0.6)
        sketch.polygon(ring(patch, [2.4] * 5, 36), INK)
    return sketch.finish()


@cache
def faded_football(radius: float) -> Image.Image:
    sprite = football(radius).copy()
    sprite.putalpha(sprite.getchannel("A").point(lambda level: level // 2))
    return sprite


@cache
def burst(colour: Colour, radius: int) -> Image.Image:
    sketch = Sketch(40, 40, radius / 20)
    sketch.polygon(ring((20, 20), [20, 9, 15, 9] * 5, 12), colour)
    sketch.polygon(ring((20, 20), [13, 7] * 5, 12), mix(colour, WHITE, 2 / 3))
    return sketch.finish()


@cache
def halo(colour: Colour) -> Image.Image:
    """Rays, open in the middle so that a glove shows through."""
    sketch = Sketch(76, 76)
    for inner, outer in zip(ring((38, 38), [26] * 10), ring((38, 38), [36, 32] * 5), strict=True):
        sketch.line([inner, outer], colour, 3.5)
    return sketch.finish()


@cache
def target(colour: Colour) -> Image.Image:
    sketch = Sketch(40, 40)
    sketch.disc(20, 20, 18, colour)
    sketch.disc(20, 20, 14, INK)
    return sketch.finish()


@cache
def arrow(degrees: int) -> Image.Image:
    """An arrow that sits beside a ball, and points that many degrees clockwise from the top."""
    sketch = Sketch(68, 68)
    sketch.polygon([(34, 4), (44, 14), (24, 14)], INK, 3)
    sketch.polygon([(34, 4), (44, 14), (24, 14)], RED, 1)
    return sketch.finish(degrees)


@cache
def bulge() -> Image.Image:
    """A lit pocket of net, its cords dragged in towards the ball."""
    sketch = Sketch(2 * BULGE, 2 * BULGE)
    for step in range(8):
        sketch.disc(BULGE, BULGE, BULGE * (1 - step / 9), mix(INK, GOLD, (step + 1) / 12))
    for across in range(-5, 6):
        for turn in 1, 1j:
            cord = [_dragged(complex(across / 5.5, along / 16) * turn) for along in range(-16, 17)]
            sketch.line([(BULGE * (1 + at.real), BULGE * (1 + at.imag)) for at in cord], WHITE, 1.5)
    sprite = sketch.finish()
    fade = Image.new("L", sprite.size)
    for inset in range(BULGE):
        far = 2 * BULGE - 1 - inset
        ImageDraw.Draw(fade).ellipse((inset, inset, far, far), min(255, inset * 10))
    sprite.putalpha(ImageChops.multiply(sprite.getchannel("A"), fade))
    return sprite.convert("RGBa")  # It is large, and pastes quicker so.


def _dragged(place: complex) -> complex:
    radius, angle = cmath.polar(place)
    return cmath.rect(radius - 0.2 * math.sin(math.pi * min(radius, 1)), angle)


@cache
def mark(scored: bool | None) -> Image.Image:
    """A tick on a disc for a goal, a cross for a miss, and a small ring for a kick to come."""
    sketch = Sketch(40, 40)
    if scored is None:
        sketch.disc(20, 20, 12, MUTED)
        sketch.disc(20, 20, 9, CLEAR)
    elif scored:
        sketch.disc(20, 20, 18, GREEN)
        sketch.line([(11, 21), (17, 27), (29, 14)], INK, 5)
    else:
        sketch.line([(9, 9), (31, 31)], RED, 7)
        sketch.line([(31, 9), (9, 31)], RED, 7)
    return sketch.finish()
