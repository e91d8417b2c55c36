"""Small line charts, one under another, each named so that no colour has to be told from another."""

from collections.abc import Sequence
from functools import cache

from babel.numbers import format_compact_decimal
from PIL import Image

from bots.presentation.drawing.lettering import Label, Style, fit, wording
from bots.presentation.drawing.png import Palette
from bots.presentation.drawing.seats import SEAT_COLOURS, seat_colour
from bots.presentation.drawing.sketch import INK, WHITE, Colour, Sketch, mix
from bots.presentation.locales import spoken
from bots.presentation.text import Text, Words

WIDTH, PANEL, MARGIN = 720, 200, 28
LEFT, RIGHT, TOP, BOTTOM = 130, WIDTH - MARGIN - 10, 78, PANEL - 24
SHADES = 32
SHORTENED_FROM = 100_000
FAINT, GRID = mix(INK, WHITE, 0.7), mix(INK, WHITE, 0.2)


def draw_charts(series: Sequence[tuple[Text, Sequence[int]]], words: Words) -> bytes:
    """Draw line charts as one PNG. Each series is a title and at least two values, oldest first."""
    picture = Image.new("RGB", (WIDTH, PANEL * len(series)))
    for index, (title, values) in enumerate(series):
        picture.paste(_panel(title, values, seat_colour(index), words), (0, PANEL * index))
    return _palette().encode(picture)


def _panel(title: Text, values: Sequence[int], colour: Colour, words: Words) -> Image.Image:
    panel, sketch = Image.new("RGB", (WIDTH, PANEL), INK), Sketch(WIDTH, PANEL, detail=2)
    low, high = min(values), max(values)

    def height(value: int) -> float:
        return BOTTOM - (BOTTOM - TOP) * ((value - low) / (high - low) if high > low else 0.5)

    for level in {low, high}:
        sketch.line([(LEFT, height(level)), (RIGHT, height(level))], GRID, 2)
        label = Label((_short(level, words),), Style(26))
        label.draw(panel, LEFT - 18 - label.width / 2, height(level), FAINT)
    step = (RIGHT - LEFT) / (len(values) - 1)
    points = [(LEFT + step * index, height(value)) for index, value in enumerate(values)]
    sketch.line(points, colour, 5)
    sketch.disc(*points[-1], 10, colour)
    lines = sketch.finish()
    panel.paste(lines, mask=lines)
    heading = fit(wording(words, title), WIDTH - 2 * MARGIN, 32, 24)
    heading.draw(panel, MARGIN + heading.width / 2, 34, WHITE)
    return panel


def _short(value: int, words: Words) -> str:
    """A number that fits beside the chart, such as 1.2M."""
    if value < SHORTENED_FROM:
        return words.plain(value)
    digits = 1 if len(str(value)) % 3 == 1 else 0
    return format_compact_decimal(value, fraction_digits=digits, locale=spoken(words.language))


@cache
def _palette() -> Palette:
    return Palette(
        mix(INK, colour, shade / SHADES) for colour in (WHITE, *SEAT_COLOURS) for shade in range(SHADES + 1)
    )
