"""The street's colours. It is pale and quiet, so that fighters and shots stand out."""

from bots.api.drawing import INK, WHITE, Colour, mix, seat_colour

SAND: Colour = (236, 212, 166)
ROAD: Colour = (244, 226, 188)
GRID: Colour = (212, 182, 132)
ROW_NUMBER: Colour = (176, 142, 96)
SCRUB: Colour = (140, 112, 80)
SAGE: Colour = (92, 120, 76)
BARK: Colour = (72, 46, 32)
TIMBER: Colour = (116, 78, 52)
WOOD: Colour = (176, 120, 68)
PINE: Colour = (216, 168, 104)
BRICK: Colour = (184, 84, 64)
TEAL: Colour = (84, 140, 132)
WATER: Colour = (112, 184, 216)
STONE: Colour = (164, 164, 172)
SCENERY = (SAND, ROAD, GRID, ROW_NUMBER, SCRUB, SAGE, BARK, TIMBER, WOOD, PINE, BRICK, TEAL, WATER, STONE)

CREAM: Colour = (255, 248, 228)
NIGHT: Colour = (32, 24, 24)
PANEL: Colour = (56, 44, 40)
DIM: Colour = (116, 100, 92)
PALE: Colour = (212, 196, 176)
GOLD: Colour = (255, 208, 72)
RED: Colour = (208, 32, 36)
SALMON: Colour = (255, 132, 120)
GREEN: Colour = (112, 216, 120)
PANELS = (CREAM, NIGHT, PANEL, DIM, PALE, GOLD, RED, SALMON, GREEN)

DUSK: Colour = (72, 40, 104)
EMBER: Colour = (240, 96, 24)
# How far DUSK covers ground that sundown is about to take, and ground that it has taken.
FADING, DARK = 44, 104

GHOST_FADE = 0.55
ZONE_OPACITY = 112


def deep(seat: int) -> Colour:
    """The seat's colour, dark enough for a thin line on sand."""
    return mix(seat_colour(seat), INK, 0.42)


def wash(seat: int) -> Colour:
    """The seat's colour, light enough to shade hexes with."""
    return mix(seat_colour(seat), WHITE, 0.15)
