"""Each seat has a shape as well as a colour, so that nobody has to tell colours apart."""

from functools import cache

from PIL import Image

from bots.presentation.drawing.lettering import Label, Style
from bots.presentation.drawing.sketch import INK, Colour, Sketch, ring
from bots.presentation.text import Text, msg

# None is yellow: gold is kept for winners.
SEAT_COLOURS: tuple[Colour, ...] = ((72, 196, 255), (255, 122, 168), (92, 226, 148), (186, 152, 255))


def shape_name(seat: int) -> Text:
    """What a picture can call a player whose name it cannot draw."""
    return (msg("Circle"), msg("Square"), msg("Diamond"), msg("Triangle"))[seat % 4]


def seat_colour(seat: int) -> Colour:
    return SEAT_COLOURS[seat % len(SEAT_COLOURS)]


@cache
def badge(seat: int, size: int, label: str | None = None) -> Image.Image:
    """Draw a seat's badge: `label`, or else the seat's number counted from 1, on a circle, a square, a
    diamond or a triangle.
    """
    sketch = Sketch(40, 40, size / 40)
    colour = seat_colour(seat)
    middle = 20
    match seat % 4:
        case 0:
            sketch.disc(20, 20, 18, colour)
        case 1:
            sketch.box((3.5, 3.5, 36.5, 36.5), colour, 5)
        case 2:
            sketch.polygon(ring((20, 20), [18] * 4), colour, 2)
        case _:
            sketch.polygon([(20, 3), (38, 35), (2, 35)], colour, 2)
            middle = 24
    sprite = sketch.finish()
    number = Label((str(seat + 1) if label is None else label,), Style(round(size * 0.6)))
    number.draw(sprite, size / 2, size * middle / 40, INK)
    return sprite
