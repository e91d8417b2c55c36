import io
import random

import pytest
from PIL import Image, ImageDraw

from bots.presentation.drawing import lettering
from bots.presentation.drawing.lettering import Label, Style, wording
from bots.presentation.drawing.png import Palette
from bots.presentation.drawing.seats import badge
from bots.presentation.drawing.sheet import Sheet
from bots.presentation.drawing.sketch import INK, WHITE, mix, stamp
from bots.presentation.text import Words, msg, nmsg

PALETTE = Palette(mix(INK, WHITE, step / 8) for step in range(9))


def opened(png):
    Image.open(io.BytesIO(png)).verify()
    return Image.open(io.BytesIO(png))


def test_a_png_holds_its_own_pixels_in_the_palette():
    picture = PALETTE.blank((31, 40), INK)
    picture.putdata(random.Random(1).choices(range(9), k=31 * 40))
    result = opened(PALETTE.encode(picture))
    assert (result.mode, result.convert("RGB").tobytes()) == ("P", picture.convert("RGB").tobytes())


def test_a_sheet_looks_like_a_picture_drawn_in_full_colour():
    sheet, full = Sheet(PALETTE, (200, 120), INK), Image.new("RGB", (200, 120), INK)
    sheet.fill(WHITE, (100, 0, 200, 120))
    full.paste(WHITE, (100, 0, 200, 120))
    label, grey = Label(("Zoë",), Style(30)), PALETTE.colours[4]
    for x in 50, 150:
        sheet.write(label, x, 25, grey)
        label.draw(full, x, 25, grey)
        sheet.stamp(badge(0, 40), x, 85)
        stamp(full, badge(0, 40), x, 85)
    sheet.blend(badge(2, 40), 100, 85)
    stamp(full, badge(2, 40), 100, 85)
    assert sheet.png() == PALETTE.encode(full)


@pytest.mark.parametrize("text", [1500, msg("{count} km/h", count=1500), nmsg("{n} cat", "{n} cats", 1500)])
def test_remembered_wording_is_kept_apart_by_language(text):
    for words in Words("en"), Words("de"), Words("en"):
        assert wording(words, text) == words.plain(text)


@pytest.mark.parametrize("text", ["Zoë wins!", "1\u202f000 · Ёж", "jÅ…"])
def test_letters_set_one_by_one_have_the_ink_and_width_of_a_whole_line(text):
    font = lettering._font(Style(30))
    whole = Image.new("L", (400, 80))
    ImageDraw.Draw(whole).text((10, 10), text, 255, font)
    label = Label((text,), Style(30))
    assert sum(label.mask.tobytes()) == pytest.approx(sum(whole.tobytes()), rel=0.02)
    assert label.width == pytest.approx(font.getlength(text), abs=4)
