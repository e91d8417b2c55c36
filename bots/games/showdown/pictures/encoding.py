"""The fixed palette of every picture, and GIFs in it."""

from collections.abc import Iterable
from functools import cache

from PIL import GifImagePlugin, Image, ImageChops

from bots.api.drawing import INK, SEAT_COLOURS, WHITE, Colour, Palette, mix
from bots.games.showdown.pictures import colours as c

UNCHANGED = 255  # The one index that the palette leaves free. It is a GIF's transparent colour.
_WHERE_EQUAL = [255] + [0] * 255


def palette_colours() -> list[Colour]:
    """Every flat colour, then the blends that shading, ghosts and smooth edges make of them."""
    flat = [WHITE, INK, *SEAT_COLOURS, *c.SCENERY, *c.PANELS, mix(INK, c.SAND, c.GHOST_FADE)]
    ramps = [(c.NIGHT, colour, 4) for colour in (WHITE, c.GOLD, c.PALE, c.SALMON)]
    ramps += [(c.SAND, colour, 3) for colour in (INK, c.BARK, c.RED, c.ROW_NUMBER)]
    ramps += [(c.CREAM, INK, 4), (c.CREAM, c.BARK, 3), (c.RED, WHITE, 3), (c.RED, c.GOLD, 2)]
    ramps += [(c.BARK, colour, 2) for colour in (c.TIMBER, c.SCRUB, c.WOOD, c.PINE, c.BRICK, c.STONE)]
    ramps += [(c.PANEL, colour, 3) for colour in (WHITE, c.GOLD, c.PALE, c.SALMON)]
    ramps += [(c.SCRUB, c.SAGE, 1), (c.SAND, c.GRID, 1), (c.ROAD, c.GRID, 1), (c.GREEN, c.NIGHT, 2)]
    for seat, colour in enumerate(SEAT_COLOURS):
        grounds = (c.SAND, c.ROAD, c.GRID)
        shaded = [mix(ground, c.wash(seat), c.ZONE_OPACITY / 255) for ground in grounds]
        flat += [c.deep(seat), mix(colour, c.SAND, c.GHOST_FADE), *shaded]
        ramps += [(colour, INK, 4), (colour, c.SAND, 3), (c.deep(seat), c.SAND, 2), (colour, c.CREAM, 1)]
        ramps += [(shaded[0], INK, 3), (shaded[0], c.ROW_NUMBER, 2), (shaded[0], colour, 1)]
    lit = [
        c.SAND,
        c.ROAD,
        c.GRID,
        c.ROW_NUMBER,
        *(mix(c.SAND, c.wash(seat), c.ZONE_OPACITY / 255) for seat in range(4)),
    ]
    flat += [mix(colour, c.DUSK, c.FADING / 255) for colour in lit]
    flat += [
        c.DUSK,
        c.EMBER,
        *(mix(colour, c.DUSK, c.DARK / 255) for colour in (*lit, *c.SCENERY, c.CREAM, INK)),
    ]
    ramps += [(c.EMBER, c.CREAM, 2), (c.DUSK, WHITE, 3)]
    blends = [mix(start, end, n / (steps + 1)) for start, end, steps in ramps for n in range(1, steps + 1)]
    return list(dict.fromkeys(flat + blends))


@cache
def palette() -> Palette:
    return Palette(palette_colours())


def gif(frames: Iterable[tuple[Image.Image, int]]) -> bytes:
    """A GIF of pictures with their milliseconds, each written as only what it changes."""
    chunks: list[bytes] = []
    previous: Image.Image | None = None
    for picture, duration in frames:
        indexed = palette().index(picture)
        # As plain numbers, so that Pillow compares indices and does not look at their colours.
        current = Image.frombytes("L", indexed.size, indexed.tobytes())
        change = current.copy()
        if previous is None:
            levels = indexed.getpalette() or []
            indexed.putpalette(levels + [0] * (3 * 256 - len(levels)))
            chunks += GifImagePlugin.getheader(indexed, info={"loop": 0, "optimize": False})[0]
        else:
            change.paste(UNCHANGED, mask=ImageChops.difference(current, previous).point(_WHERE_EQUAL))
        hole = {} if previous is None else {"transparency": UNCHANGED}
        chunks += GifImagePlugin.getdata(change, (0, 0), duration=duration, disposal=1, **hole)
        previous = current
    return b"".join([*chunks, b";"])
