"""The colours of a night match, and the fixed palette that is mixed from them."""

from functools import cache

from bots.api.drawing import INK, WHITE, Colour, Palette, mix, seat_colour

GOLD: Colour = (255, 208, 72)
ORANGE: Colour = (255, 146, 48)
RED: Colour = (255, 92, 92)
GREEN: Colour = (92, 226, 148)
ICE: Colour = (140, 232, 255)
PALE: Colour = (200, 208, 232)
MUTED: Colour = (120, 130, 168)
SKIN: Colour = (226, 164, 120)
LIME: Colour = (212, 255, 56)  # Gloves, which must not merge with the ball they hold.
PANEL: Colour = (28, 32, 64)
STAND: Colour = (20, 24, 56)
FANS: tuple[Colour, ...] = ((40, 48, 92), (56, 48, 96), (36, 60, 100), (68, 72, 116))
GRASS: tuple[Colour, Colour] = ((32, 124, 68), (44, 144, 76))
KITS = seat_colour(0), seat_colour(1)


def shaded(colour: Colour) -> Colour:
    return mix(colour, INK, 1 / 3)


@cache
def palette() -> Palette:
    """Each flat colour, and the steps between those that meet at an edge or show through each other."""
    blends = [(INK, colour, 6) for colour in (GOLD, ORANGE, RED, GREEN, ICE, PALE, SKIN, LIME, *KITS)]
    blends += [(INK, WHITE, 12), (STAND, ICE, 12), (STAND, GOLD, 8), (INK, GRASS[0], 6), (INK, GRASS[1], 6)]
    blends += [(grass, colour, 6) for grass in GRASS for colour in (WHITE, GOLD)]
    blends += [(ground, kit, 7) for ground in (STAND, shaded(GRASS[0]), FANS[3]) for kit in KITS]
    blends += [(WHITE, colour, 3) for colour in (GOLD, ORANGE)] + [(WHITE, kit, 10) for kit in KITS]
    blends += [(ground, colour, 4) for ground in (STAND, GRASS[0]) for colour in (RED, ORANGE, ICE)]
    blends += [(INK, fan, 4) for fan in FANS]
    steps = [mix(start, end, step / count) for start, end, count in blends for step in range(count + 1)]
    return Palette([PANEL, MUTED, *steps])
