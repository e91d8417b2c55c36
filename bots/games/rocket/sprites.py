"""Rockets, wrecks and icons. Each is drawn once and kept."""

from functools import cache, lru_cache

from PIL import Image, ImageChops

from bots.api.drawing import CLEAR, INK, WHITE, Colour, Point, Sketch, mix, ring, seat_colour, stamp

GOLD: Colour = (255, 208, 72)
ORANGE: Colour = (255, 146, 48)
RED: Colour = (236, 68, 68)
CREAM: Colour = (255, 246, 208)
PALE: Colour = (200, 208, 232)
STEEL: Colour = (124, 134, 168)
SLATE: Colour = (56, 62, 96)
AQUA: Colour = (112, 228, 236)
WOOD: Colour = (220, 168, 108)
BARK: Colour = (132, 88, 52)
ROCK: Colour = (168, 148, 140)

WRECK_SIZE = 156, 108
TRAIL_CORE = 0.7  # How much whiter than its edges the middle of a trail is.


@lru_cache(maxsize=128)
def plate(
    width: int, height: int, radius: int, fill: Colour, edge: Colour | None = None, border: int = 2
) -> Image.Image:
    """A rounded panel. Only the corners are drawn smooth, so a plate of a new size costs little."""
    side = 2 * radius + 1
    sketch = Sketch(side, side)
    sketch.box((0, 0, side, side), edge or fill, radius)
    sketch.box((border, border, side - border, side - border), fill, radius - border)
    wide = _stretch(sketch.finish(), width).transpose(Image.Transpose.TRANSPOSE)
    return _stretch(wide, height)


@cache
def frame_ends(width: int, radius: int, border: int) -> tuple[Image.Image, Image.Image]:
    """The top and the bottom of the winner's frame."""
    ends = plate(width, 2 * radius + 2, radius, CLEAR, GOLD, border)
    return ends.crop((0, 0, width, radius)), ends.crop((0, radius + 2, *ends.size))


def _stretch(sprite: Image.Image, height: int) -> Image.Image:
    """Makes a sprite taller by repeating its middle row."""
    middle = sprite.height // 2
    row = sprite.crop((0, middle, sprite.width, middle + 1))
    tall = row.resize((sprite.width, height), Image.Resampling.NEAREST)
    tall.paste(sprite.crop((0, 0, sprite.width, middle)))
    tall.paste(sprite.crop((0, middle + 1, sprite.width, sprite.height)), (0, height - middle))
    return tall


def _hull(top: int, bottom: int, side: int) -> list[Point]:
    """One side of the hull's outline between two heights: a pointed nose, then a slight waist."""
    return [
        (32 + side * 16 * (1 - ((y - 48) / (46 if y < 48 else 58)) ** 2), y) for y in range(top, bottom + 1)
    ]


def _rocket(seat: int, zoom: float, *, burning: bool = False, top: int = 2, bottom: int = 80) -> Sketch:
    """A rocket on a 64 by 120 sheet, or the piece of it between two heights."""
    sketch = Sketch(64, 120, zoom)
    colour = seat_colour(seat)
    if burning:
        for radius, tip, heat in ((11, 119, ORANGE), (7.5, 110, GOLD), (4, 100, CREAM)):
            sketch.disc(32, 91, radius, heat)
            sketch.polygon([(32 - radius * 0.93, 94), (32 + radius * 0.93, 94), (32, tip)], heat)
    if bottom == 80:
        sketch.polygon([(25, 78), (39, 78), (42, 87), (22, 87)], STEEL)
        for side in (-1, 1):
            fin = [(13, 54), (25, 70), (26, 89), (11, 76)]
            sketch.polygon([(32 + side * reach, y) for reach, y in fin], colour, 1.5)
    for start, end, paint in ((2, 22, colour), (22, 68, WHITE), (68, 74, colour), (74, 80, WHITE)):
        start, end = max(start, top), min(end, bottom)
        if start < end:
            right = _hull(start, end, 1)
            sketch.polygon(_hull(start, end, -1) + right[::-1], paint)
            sketch.polygon(right + [(32 + (x - 32) / 2, y) for x, y in right[::-1]], mix(paint, SLATE, 0.22))
    if top < 30:
        sketch.disc(32, 39, 9, SLATE)
        sketch.disc(32, 39, 6.2, AQUA)
        sketch.disc(30, 37, 2, WHITE)
    return sketch


@cache
def rocket(seat: int, *, burning: bool) -> Image.Image:
    return _rocket(seat, 1, burning=burning).finish()


@lru_cache(maxsize=64)
def trail(seat: int, length: int) -> Image.Image:
    """Exhaust that widens towards the ground."""
    sketch = Sketch(24, length)
    colour = seat_colour(seat)
    for top, bottom, paint in ((4, 11, colour), (1.2, 4, mix(colour, WHITE, TRAIL_CORE))):
        sketch.polygon([(12 - top, 0), (12 + top, 0), (12 + bottom, length), (12 - bottom, length)], paint)
    return sketch.finish()


@cache
def smoke() -> Image.Image:
    sketch = Sketch(104, 24)
    for x, rise, radius in ((13, 2, 10), (30, 6, 14), (74, 6, 15), (92, 1, 10), (52, 8, 15)):
        sketch.disc(x, 24 - rise, radius, PALE)
    for x, rise, radius in ((24, -2, 10), (42, 1, 13), (62, 2, 12), (80, -3, 10)):
        sketch.disc(x, 24 - rise, radius, WHITE)
    return sketch.finish()


@cache
def pad() -> Image.Image:
    sketch = Sketch(124, 16)
    sketch.polygon([(7, 0), (117, 0), (124, 16), (0, 16)], SLATE)
    sketch.box((5, 0, 119, 5), STEEL, 2)
    for x in range(16, 108, 16):
        sketch.polygon([(x + 4, 8), (x + 12, 8), (x + 8, 14), (x, 14)], GOLD)
    return sketch.finish()


@cache
def halo() -> Image.Image:
    """Rays and sparkles for behind the winner's rocket."""
    sketch = Sketch(156, 136)
    sketch.box((0, 0, 156, 136), (*ORANGE, 110))
    tips = ring((78, 68), [90] * 24, 7.5)
    for first in range(0, 24, 2):
        sketch.polygon([(78, 68), tips[first - 1], tips[first]], GOLD)
    rays = sketch.finish()
    fade = Image.radial_gradient("L").resize(rays.size).point(lambda far: min(255, max(0, 2 * (180 - far))))
    rays.putalpha(ImageChops.multiply(rays.getchannel("A"), fade))
    sparkles = Sketch(156, 136)
    for x, y, size in ((16, 26, 11), (140, 32, 8), (136, 106, 11), (20, 102, 7)):
        sparkles.polygon(ring((x, y), [size, size * 0.3] * 4), CREAM)
    return Image.alpha_composite(rays, sparkles.finish())


def _burst(zoom: float) -> Image.Image:
    sketch = Sketch(100, 100, zoom)
    spikes = [49, 29, 41, 27, 48, 30, 39, 28, 50, 29, 42, 26, 47, 30, 40, 28, 49, 27, 43, 30]
    for share, turn, heat in ((1, 0, RED), (0.8, 4, ORANGE), (0.58, 20, GOLD), (0.32, 2, CREAM)):
        sketch.polygon(ring((50, 50), [spike * share for spike in spikes], turn), heat)
    return sketch.finish()


def _sputter() -> Image.Image:
    sketch = Sketch(48, 48)
    for x, y, radius, colour in (
        (26, 42, 5, STEEL),
        (18, 29, 7, STEEL),
        (27, 13, 10, PALE),
        (15, 15, 7, PALE),
    ):
        sketch.disc(x, y, radius, colour)
    return sketch.finish()


@cache
def wreck(seat: int, cause: str) -> Image.Image:
    """A lost rocket with the sign of its cause. The trail meets it at the middle of the lower edge."""
    scene = Image.new("RGBA", WRECK_SIZE)
    if cause == "fuel_shortage":
        stamp(scene, _sputter(), 78, 76)
        stamp(scene, _rocket(seat, 0.8).finish(-66), 54, 48)
    elif cause == "engine_failure":
        stamp(scene, _burst(0.66), 78, 70)
        stamp(scene, _rocket(seat, 0.74).finish(-56), 58, 54)
    elif cause == "separation_failure":
        stamp(scene, _burst(0.66), 66, 56)
        stamp(scene, _rocket(seat, 0.76, bottom=52).finish(-52), 54, 48)
        stamp(scene, _rocket(seat, 0.76, top=54).finish(-14), 77, 76)
    else:
        stamp(scene, _burst(0.9), 74, 60)
        stamp(scene, _rocket(seat, 0.7, bottom=52).finish(-42), 54, 52)
        stamp(scene, _rocket(seat, 0.62, top=56).finish(38), 42, 72)
    stamp(scene, hazard_sign(cause), 128, 46)
    return scene


def _drop(sketch: Sketch, colour: Colour) -> None:
    sketch.disc(20, 25, 12, colour)
    sketch.polygon([(20, 2), (30.3, 18.8), (9.7, 18.8)], colour)


def _crate(sketch: Sketch) -> None:
    sketch.box((5, 5, 35, 35), WOOD, 3)
    sketch.box((9.5, 9.5, 30.5, 30.5), BARK)
    sketch.line([(10, 10), (30, 30)], WOOD, 4.5)
    sketch.line([(10, 30), (30, 10)], WOOD, 4.5)


def _exclamation(sketch: Sketch, top: float) -> None:
    sketch.line([(20, top), (20, 24)], INK, 4.5)
    sketch.disc(20, 31, 2.6, INK)


@cache
def icon(name: str, size: int) -> Image.Image:
    """A hazard's icon, or "fuel", "payload", "warning", "crown" or "flag"."""
    sketch = Sketch(40, 40, size / 40)
    match name:
        case "fuel":
            _drop(sketch, AQUA)
        case "fuel_shortage":
            _drop(sketch, AQUA)
            sketch.line([(6, 35), (34, 9)], INK, 10)
            sketch.line([(6, 35), (34, 9)], WHITE, 4)
        case "fuel_overload":
            _drop(sketch, AQUA)
            _exclamation(sketch, 15)
        case "payload" | "payload_overload":
            _crate(sketch)
        case "engine_failure":
            sketch.polygon(ring((20, 20), [18.5, 18.5, 13, 13] * 8, -5.6), PALE)
            sketch.disc(20, 20, 6, CLEAR)
        case "separation_failure":
            sketch.polygon(
                [(20, 1), (27, 7), (30, 14), (30, 30), (36, 37), (4, 37), (10, 30), (10, 14), (13, 7)], PALE
            )
            sketch.line([(5, 22), (14, 17), (20, 24), (26, 17), (35, 22)], CLEAR, 5)
        case "asteroid_collision":
            sketch.polygon([(7, 15), (27, 2), (25, 9), (37, 3), (31, 15), (38, 13), (25, 33)], ORANGE)
            sketch.polygon(ring((16, 24), [13, 11.5, 13, 12, 13, 11, 13, 12]), ROCK, 1)
            for x, y, radius in ((12, 21, 3.4), (21, 27, 2.8), (13, 30, 1.8)):
                sketch.disc(x, y, radius, BARK)
        case "warning":
            sketch.polygon([(20, 5), (37, 35), (3, 35)], ORANGE, 2.5)
            _exclamation(sketch, 14)
        case "crown":
            peaks = [(4, 13), (20, 7), (36, 13)]
            sketch.polygon([(7, 31), peaks[0], (13, 21), peaks[1], (27, 21), peaks[2], (33, 31)], GOLD, 1)
            sketch.box((6, 30, 34, 36), ORANGE, 2)
            for x, y in peaks:
                sketch.disc(x, y, 3.4, CREAM)
        case "flag":
            sketch.box((4, 4, 36, 36), WHITE)
            for row in range(4):
                for column in range(row % 2, 4, 2):
                    left, top = 6 + 7 * column, 6 + 7 * row
                    sketch.box((left, top, left + 7, top + 7), INK)
        case _:
            raise KeyError(name)
    return sketch.finish()


@cache
def hazard_sign(cause: str) -> Image.Image:
    sketch = Sketch(52, 52)
    sketch.disc(26, 26, 26, RED)
    sketch.disc(26, 26, 23, INK)
    sign = sketch.finish()
    stamp(sign, icon(cause, 34), 26, 26)
    return sign
