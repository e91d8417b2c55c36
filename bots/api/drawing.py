"""What a game needs to draw its pictures with Pillow: lettering, seat colours, smooth shapes and PNGs."""

from bots.presentation.drawing.lettering import (
    NARROW,
    NARROWEST,
    Label,
    Style,
    drawable_name,
    fit,
    shorten,
    wording,
)
from bots.presentation.drawing.png import Palette, main_colours
from bots.presentation.drawing.seats import SEAT_COLOURS, badge, seat_colour, shape_name
from bots.presentation.drawing.sheet import Sheet
from bots.presentation.drawing.sketch import (
    CLEAR,
    INK,
    WHITE,
    Box,
    Colour,
    Point,
    Sketch,
    mix,
    ring,
    stamp,
    tint,
)

__all__ = [
    "CLEAR",
    "INK",
    "NARROW",
    "NARROWEST",
    "SEAT_COLOURS",
    "WHITE",
    "Box",
    "Colour",
    "Label",
    "Palette",
    "Point",
    "Sheet",
    "Sketch",
    "Style",
    "badge",
    "drawable_name",
    "fit",
    "main_colours",
    "mix",
    "ring",
    "seat_colour",
    "shape_name",
    "shorten",
    "stamp",
    "tint",
    "wording",
]
