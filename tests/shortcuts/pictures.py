"""Draws a picture only when a test looks at it.

A message gets a placeholder: a PNG of one pixel, followed by all that is needed to draw the real picture.
The first picture of each kind and language is drawn all the same, so that none goes untried.
"""

import io
import pickle
from dataclasses import replace
from functools import cache, lru_cache, partial

from PIL import Image

from bots.presentation.wording import Wording

_tried = set()


def install(patch):
    """The web site's pictures do not pass this way, and are always drawn."""
    finish = Wording.finish

    def finish_undrawn(wording, card, *args, **named):
        picture = card.picture and partial(_placeholder, card.picture)
        return finish(wording, replace(card, picture=picture), *args, **named)

    patch.setattr(Wording, "finish", finish_undrawn)


@lru_cache(32)
def drawn(picture):
    """The real picture for a placeholder. Anything else stays as it is."""
    if not picture or not picture.startswith(_one_pixel()):
        return picture
    draw, words = pickle.loads(picture.removeprefix(_one_pixel()))
    return draw(words)


def _placeholder(draw, words):
    try:
        recipe = pickle.dumps((draw, replace(words, names=dict(sorted(words.names.items())), accounts={})))
    except (pickle.PicklingError, AttributeError, TypeError):
        return draw(words)
    if (kind := (getattr(draw, "func", draw), words.language)) not in _tried:
        draw(words)
        _tried.add(kind)
    return _one_pixel() + recipe


@cache
def _one_pixel():
    png = io.BytesIO()
    Image.new("1", (1, 1)).save(png, "PNG")
    return png.getvalue()
