"""The image that a tournament's picture is drawn on."""

from typing import Literal

from PIL import Image

from bots.features.tournaments.pictures.colours import MUTED, NAVY, PALETTE
from bots.features.tournaments.pictures.sprites import rounded_box
from bots.presentation.drawing.lettering import fit, wording
from bots.presentation.drawing.sketch import Colour, stamp
from bots.presentation.text import Text, Words

WIDTH = 720
TALLEST = 1400
MARGIN = 12
INNER = WIDTH - 2 * MARGIN
SMALLEST = 22  # A phone shows the picture at half its size.
SHIFTS = {"left": 0.5, "centre": 0.0, "right": -0.5}


class Poster:
    """An image that is filled from the top down, and cut off where the drawing stopped."""

    def __init__(self, words: Words) -> None:
        self.canvas = Image.new("RGB", (WIDTH, TALLEST), NAVY)
        self.y = 0
        self._words = words

    def reserve(self, height: int) -> int:
        """Sets aside the next strip, and returns its top."""
        self.y += height
        return self.y - height

    def write(
        self,
        text: Text,
        x: float,
        y: float,
        colour: Colour,
        size: int = 24,
        room: float = INNER,
        align: Literal["left", "centre", "right"] = "left",
    ) -> int:
        """Writes one line with its middle at height `y`, and returns its width."""
        worded = text if isinstance(text, str) else wording(self._words, text)
        label = fit(worded, room, size, max(SMALLEST, size * 3 // 4))
        label.draw(self.canvas, x + label.width * SHIFTS[align], y, colour)
        return label.width

    def note(self, text: Text) -> None:
        """Writes a small centred line below what is drawn."""
        self.write(text, WIDTH / 2, self.reserve(32) + 18, MUTED, align="centre")

    def stamp(self, sprite: Image.Image, x: float, y: float) -> None:
        stamp(self.canvas, sprite, x, y)

    def panel(
        self, x: int, y: int, width: int, height: int, fill: Colour, edge: Colour | None = None
    ) -> None:
        sprite = rounded_box(width, height, fill, edge)
        self.canvas.paste(sprite, (x, y), sprite)

    def line(self, start: tuple[int, int], end: tuple[int, int], colour: Colour) -> None:
        """Draws a level or upright line, two pixels thick."""
        (left, right), (top, bottom) = sorted((start[0], end[0])), sorted((start[1], end[1]))
        self.canvas.paste(colour, (left - 1, top - 1, right + 1, bottom + 1))

    def encode(self) -> bytes:
        return PALETTE.encode(self.canvas.crop((0, 0, WIDTH, self.y + MARGIN)))
