"""Text in Noto Sans: what it can show, and how to make it fit."""

import math
import re
import threading
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import fontpkg  # type: ignore[import-untyped]
from PIL import Image, ImageDraw, ImageFont, features

from bots.presentation.drawing.sketch import Colour, tint
from bots.presentation.text import Sentence, Text, Words
from core.frozen import replace

WEIGHT = 700
FULL, NARROW, NARROWEST = 100, 85, 70  # Places on the font's width axis.
LEADING = 1.1
LONGEST_NAME = 64
NEVER_A_LETTER = "\U0010ffff"
# Latin, Greek and Cyrillic letters and punctuation look the same whatever is beside them. So each is drawn
# once and then copied, which is several times quicker than FreeType, at the price of kerning.
UNSHAPED = re.compile("[ -~\xa0-\u02ff\u0370-\u0482\u1e00-\u1eff\u2010-\u2027\u202f]*")

# A FreeType face keeps the glyph it is working on, so only one thread may use the fonts at a time.
_FONT_LOCK = threading.Lock()


class Style(NamedTuple):
    size: int
    stretch: int = FULL


@cache
def _font(style: Style) -> ImageFont.FreeTypeFont:
    font = ImageFont.truetype(fontpkg.path("Noto Sans"), style.size)
    font.set_variation_by_axes([WEIGHT, style.stretch])
    return font


def _pieces(text: str) -> Sequence[str]:
    """Its letters, if they can be set one by one, or else the whole of it."""
    return text if UNSHAPED.fullmatch(text) else [text]


@lru_cache(maxsize=4096)
def _advance(piece: str, style: Style) -> float:
    with _FONT_LOCK:
        return _font(style).getlength(piece)


@lru_cache(maxsize=2048)
def _ink(piece: str, style: Style) -> tuple[Image.Image, int, int]:
    """A mask, and where its corner is from the start of its baseline."""
    with _FONT_LOCK:
        left, top, right, bottom = map(int, _font(style).getbbox(piece, anchor="ls"))
        mask = Image.new("L", (right - left, bottom - top))
        ImageDraw.Draw(mask).text((-left, -top), piece, 255, _font(style), "ls")
    return mask, left, top


def text_width(text: str, style: Style) -> float:
    return sum([_advance(piece, style) for piece in _pieces(text)])


@lru_cache(maxsize=4096)
def _widest(lines: tuple[str, ...], style: Style) -> int:
    return math.ceil(max(text_width(line, style) for line in lines))


@lru_cache(maxsize=1024)
def _render(lines: tuple[str, ...], style: Style) -> Image.Image:
    """A mask of centred lines, with the capitals in its middle and room for accents and tails."""
    step = round(style.size * LEADING)
    width = _widest(lines, style) + 4
    mask = Image.new("L", (width, step * (len(lines) - 1) + round(style.size * 1.5)))
    draw = ImageDraw.Draw(mask)
    for row, line in enumerate(lines):
        x, y = (width - text_width(line, style)) / 2, round(style.size * 1.1) + row * step
        for piece in _pieces(line):
            ink, left, top = _ink(piece, style)
            draw.bitmap((round(x) + left, y + top), ink, 255)
            x += _advance(piece, style)
    return mask


@cache
def _plain_font() -> ImageFont.FreeTypeFont:
    """The font without shaping, which would hide or replace some of the letters the font lacks."""
    return ImageFont.truetype(fontpkg.path("Noto Sans"), 24, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=4096)
def _glyph(letter: str) -> bytes:
    with _FONT_LOCK:
        return bytes(_plain_font().getmask(letter))


@lru_cache(maxsize=1024)
def can_draw(text: str) -> bool:
    """Whether all of `text` would come out right: no empty boxes, no towers of accents."""
    marks = 0
    for letter in unicodedata.normalize("NFC", text):
        category = unicodedata.category(letter)
        marks = marks + 1 if category.startswith("M") else 0
        # Only a shaping engine puts loose marks in their place.
        if marks and (marks > 2 or not features.check_feature("raqm")):
            return False
        if category in ("Cc", "Cf", "Cs", "Zl", "Zp") or _glyph(letter) == _glyph(NEVER_A_LETTER):
            return False
    return True


def drawable_name(name: str) -> str:
    """A user's name tidied for drawing, or "" if the font cannot show all of it."""
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    return name[:LONGEST_NAME] if can_draw(name) else ""


def wording(words: Words, text: Text) -> str:
    """`text` in the reader's language, or in English if the font lacks that language's script."""
    # Most of a picture's words are the same for every reader of a language, and Babel is slow.
    if isinstance(text, int):
        return _numeral(words.language, text)
    if words.currency:  # The font has no emoji.
        return _drawable(replace(words, currency=replace(words.currency, emoji="")), text)
    if isinstance(text, Sentence) and all(isinstance(value, int) for value in text.values.values()):
        return _stock_phrase(
            words.language, text.template, text.plural, text.count, text.context, **text.values
        )
    return _drawable(words, text)


@lru_cache(maxsize=1024)
def _numeral(language: str, number: int) -> str:
    return _drawable(Words(language), number)


@lru_cache(maxsize=1024)
def _stock_phrase(
    language: str, template: str, plural: str | None, count: int, context: str, /, **values: int
) -> str:
    return _drawable(Words(language), Sentence(template, values, plural, count, context))


def _drawable(words: Words, text: Text) -> str:
    worded = words.plain(text)
    return worded if can_draw(worded) else Words(names=words.names).plain(text)


def shorten(text: str, width: float, style: Style) -> str:
    """As much of `text` as fits, with an ellipsis if some is left out."""
    if text_width(text, style) <= width:
        return text
    fits, too_long = 0, len(text)
    while too_long - fits > 1:
        middle = (fits + too_long) // 2
        if text_width(text[:middle].rstrip() + "…", style) <= width:
            fits = middle
        else:
            too_long = middle
    return text[:fits].rstrip() + "…"


class Label(NamedTuple):
    lines: tuple[str, ...]
    style: Style

    @property
    def width(self) -> int:
        return _widest(self.lines, self.style)

    @property
    def height(self) -> int:
        return round(self.style.size * LEADING) * len(self.lines)

    @property
    def is_cut(self) -> bool:
        return any(line.endswith("…") for line in self.lines)

    @property
    def mask(self) -> Image.Image:
        return _render(self.lines, self.style)

    def draw(self, canvas: Image.Image, x: float, y: float, colour: Colour, *, upward: bool = False) -> None:
        """Draws the label centred on a point."""
        mask = self.mask
        if upward:
            mask = mask.transpose(Image.Transpose.ROTATE_90)
        tint(canvas, colour, mask, round(x - mask.width / 2), round(y - mask.height / 2))


def _styles(size: int, smallest: int) -> Iterator[Style]:
    """The styles to try, from best to worst. Narrow letters read better on a phone than small ones."""
    yield Style(size)
    yield Style(size, NARROW)
    for smaller in range(size, smallest, -2):
        yield Style(smaller, NARROWEST)
    yield Style(smallest, NARROWEST)


def _halves(text: str, style: Style) -> tuple[str, ...]:
    """The most even way to break `text` after a space or a hyphen."""
    breaks = [(text[: gap.end()].rstrip(), text[gap.end() :]) for gap in re.finditer("[ -](?=.)", text)]
    return min(breaks, key=lambda lines: Label(lines, style).width) if breaks else (text,)


@lru_cache(maxsize=1024)
def fit(text: str, width: float, size: int, smallest: int, *, wrap: bool = False) -> Label:
    """A label no wider than `width`: in two lines if it may `wrap`, then narrower, smaller, and cut short."""
    for style in _styles(size, smallest):
        label = Label((text,), style)
        if wrap and label.width > width:
            label = Label(_halves(text, style), style)
        if label.width <= width:
            return label
    return Label(tuple(shorten(line, width, label.style) for line in label.lines), label.style)
