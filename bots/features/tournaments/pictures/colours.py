"""The colours of tournament pictures, and the fixed palette that holds them."""

from bots.presentation.drawing.png import Palette
from bots.presentation.drawing.sketch import INK, WHITE, Colour, mix

NAVY: Colour = (20, 24, 52)
PANEL: Colour = (40, 48, 88)
LINE: Colour = (76, 88, 132)
MUTED: Colour = (144, 152, 188)
PALE: Colour = (200, 208, 232)
GOLD: Colour = (255, 208, 72)  # Kept for winners and what they win.
AMBER: Colour = (255, 148, 48)
BRONZE: Colour = (68, 56, 40)
LIVE: Colour = (72, 196, 255)
LIVE_PANEL: Colour = (16, 68, 116)
GREEN: Colour = (92, 226, 148)

BACKGROUNDS = (INK, NAVY, PANEL, LIVE_PANEL, BRONZE)
FOREGROUNDS = (WHITE, PALE, MUTED, LINE, GOLD, AMBER, LIVE, GREEN)
EDGE_STEPS = 4  # Enough for smooth letters; more would only make the file larger.

PALETTE = Palette(
    mix(background, foreground, step / EDGE_STEPS)
    for background in BACKGROUNDS
    for foreground in FOREGROUNDS
    for step in range(EDGE_STEPS + 1)
)
