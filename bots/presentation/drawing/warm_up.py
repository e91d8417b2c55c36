"""What makes the first picture of any kind slow: the font, the PNG encoder and each language's words."""

from collections.abc import Callable
from functools import partial

from bots.presentation.drawing.lettering import Label, Style, fit, wording
from bots.presentation.drawing.png import Palette
from bots.presentation.drawing.sheet import Sheet
from bots.presentation.drawing.sketch import INK, WHITE
from bots.presentation.locales import ENGLISH, languages
from bots.presentation.text import Words, chips

USUAL_SIZES = (20, 22, 23, 24, 26, 27, 28, 30, 32, 36, 46, 76)


def _open_font(size: int) -> object:
    """FreeType works out its hints when a font first draws a letter."""
    return Label(("Ag0",), Style(size)).mask


def _write_in(language: str) -> None:
    sheet = Sheet(Palette([INK, WHITE]), (200, 40), INK)
    sheet.write(fit(wording(Words(language), chips(1000)), 200, 26, 22), 100, 20, WHITE)
    sheet.png()


FIRST_WARM_UPS: list[Callable[[], object]] = [
    partial(_write_in, ENGLISH),
    *(partial(_open_font, size) for size in USUAL_SIZES),
]
LAST_WARM_UPS = [partial(_write_in, language) for language in languages() if language != ENGLISH]
