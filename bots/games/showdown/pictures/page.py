"""A whole picture: a heading, the column letters, the map and a panel below it."""

from PIL import Image

from bots.api import Text, Words
from bots.api.drawing import WHITE, Colour, Label, Sheet, Style, fit, wording
from bots.games.showdown.pictures.camera import MAP_HEIGHT, WIDTH
from bots.games.showdown.pictures.colours import GOLD, NIGHT, PALE, PANEL
from bots.games.showdown.pictures.encoding import palette
from bots.games.showdown.pictures.painter import MapPainter
from core.games.showdown.board import POINTS

HEADING, LETTERS, EDGE = 64, 32, 16
MAP_TOP = HEADING + LETTERS
PANEL_TOP = MAP_TOP + MAP_HEIGHT
COLUMNS = sorted({name[0] for name in POINTS})


class Page:
    def __init__(self, painter: MapPainter, panel_height: int, words: Words) -> None:
        self.words = words
        self.sheet = Sheet(palette(), (WIDTH, PANEL_TOP + panel_height), NIGHT)
        self.sheet.show(painter.finish(), MAP_TOP)
        self.sheet.fill(PANEL, (0, HEADING, WIDTH, MAP_TOP))
        for letter in COLUMNS:
            x, _ = painter.camera.centre(f"{letter}1")
            if 8 < x < WIDTH - 8:
                self.sheet.write(Label((letter,), Style(24)), x, HEADING + LETTERS / 2, PALE)

    def write(
        self, text: Text, x: float, y: float, width: float, size: int, colour: Colour, *, align: int = 0
    ) -> int:
        """Text that starts at `x` (`align` -1), is centred on it (0) or ends at it (1). Returns its width."""
        label = fit(wording(self.words, text), width, size, min(size - 2, 22))
        self.sheet.write(label, x - align * label.width / 2, y, colour)
        return label.width

    def head(self, title: Text, note: Text = "", *signs: Image.Image, colour: Colour = WHITE) -> None:
        """Write the heading: the signs, then the title, with a note at the far end."""
        left, y = EDGE, HEADING / 2
        for sign in signs:
            self.sheet.stamp(sign, left + sign.width / 2, y)
            left += sign.width + 10
        used = self.write(note, WIDTH - EDGE, y + 2, 270, 26, PALE if colour == GOLD else GOLD, align=1)
        self.write(title, left, y, WIDTH - 2 * EDGE - used - left, 36, colour, align=-1)
