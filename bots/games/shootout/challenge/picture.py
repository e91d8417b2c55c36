"""The keeper or the last kick at him, above his report: a lane for each side, and a column for each kick."""

from collections.abc import Sequence
from functools import cache

from PIL import Image

from bots.api import Words, msg
from bots.api.drawing import INK, WHITE, Point, Sheet, Sketch, fit, mix, stamp, wording
from bots.games.shootout.challenge.words import KEEPERS, SIDES
from bots.games.shootout.pictures import sprites
from bots.games.shootout.pictures.camera import SHORT, WIDTH
from bots.games.shootout.pictures.colours import GOLD, LIME, MUTED, PALE, PANEL, palette
from bots.games.shootout.pictures.pages import HEADING, HEADLINES, MARGIN
from bots.games.shootout.pictures.scene import OUTCOME_COLOURS, kick_scene, waiting_scene
from core.games.shootout.challenge.keeper import CONFIG
from core.games.shootout.challenge.views import DayView, KickView
from core.games.shootout.records import KickRecord

NUMBERS, LANE, LEGEND = 48, 64, 56
HEIGHT = NUMBERS + len(SIDES) * LANE + LEGEND
EDGE, LABELS = 10, 118
PATH = mix(INK, LIME, 1 / 2)


def draw_challenge(view: DayView, last: KickRecord | None, words: Words) -> bytes:
    """A PNG of the keeper waiting, or of the `last` kick, above the report and the viewer's own kicks."""
    page = Sheet(palette(), (WIDTH, HEADING + SHORT.height + HEIGHT), INK)
    outcome = last["result"]["outcome"] if last else None
    headline = HEADLINES[outcome] if outcome else KEEPERS[view["keeper"]]
    label = fit(wording(words, headline), WIDTH - 2 * MARGIN, 64, 36)
    page.write(label, WIDTH / 2, HEADING / 2, OUTCOME_COLOURS[outcome] if outcome else GOLD)
    page.show(kick_scene(last, 0, SHORT, CONFIG) if last else waiting_scene(SHORT, CONFIG), HEADING)
    _draw_report(page, HEADING + SHORT.height, view["report"], view["own"], words)
    return page.png()


def _draw_report(
    page: Sheet, top: int, report: Sequence[KickView], own: Sequence[KickView], words: Words
) -> None:
    """The report's kicks, numbered, and then the player's own, each under its tick or cross."""
    kicks = [*report, *own]
    pitch = (WIDTH - EDGE - LABELS) / len(kicks)
    columns = [LABELS + pitch * (number + 0.5) for number in range(len(kicks))]
    page.show(_lanes(kicks, columns, LABELS + pitch * len(report) if own else None), top)
    for side, name in SIDES.items():
        label = fit(wording(words, name), LABELS - EDGE - 14, 28, 20)
        page.write(label, EDGE + 10 + label.width / 2, top + _middle_of(side), WHITE)
    for number, x in enumerate(columns[: len(report)], 1):
        page.write(fit(wording(words, number), pitch, 24, 20), x, top + NUMBERS / 2, MUTED)
    for kick, x in zip(own, columns[len(report) :], strict=True):
        page.stamp(sprites.mark(kick["outcome"] == "goal"), x, top + NUMBERS / 2)
    y = top + HEIGHT - LEGEND / 2
    for sprite, text, x in ((_glove(), msg("His dive"), 150), (sprites.football(13), msg("The kick"), 430)):
        label = fit(wording(words, text), 220, 28, 22)
        page.stamp(sprite, x, y)
        page.write(label, x + 30 + label.width / 2, y, PALE)


def _lanes(kicks: Sequence[KickView], columns: Sequence[float], own_from: float | None) -> Image.Image:
    sketch = Sketch(WIDTH, HEIGHT, detail=2)
    for middle in map(_middle_of, SIDES):
        sketch.box((EDGE, middle - LANE / 2 + 2, WIDTH - EDGE, middle + LANE / 2 - 2), PANEL)
    if own_from:
        sketch.line([(own_from, 8), (own_from, HEIGHT - LEGEND)], GOLD, 2)
    dives = [(x, _middle_of(kick["dive"])) for kick, x in zip(kicks, columns, strict=True)]
    sketch.line(dives, PATH, 4)
    chart = Image.new("RGB", (WIDTH, HEIGHT), INK)
    stamp(chart, sketch.finish(), WIDTH / 2, HEIGHT / 2)
    for kick, (x, y) in zip(kicks, dives, strict=True):
        is_met = kick["side"] == kick["dive"]  # Then the two share a place, and both must show.
        stamp(chart, _glove(), x, y - 8 * is_met)
        stamp(chart, sprites.football(13), x, _middle_of(kick["side"]) + 14 * is_met)
    return chart


def _middle_of(side: str) -> float:
    return NUMBERS + LANE * (list(SIDES).index(side) + 0.5)


@cache
def _glove() -> Image.Image:
    sketch = Sketch(42, 46)
    strokes: list[tuple[list[Point], float]]
    strokes = [([(15 + 5.5 * n, 24), (13 + 7 * n, tip)], 6) for n, tip in enumerate((9, 6, 7, 11))]
    strokes += [([(15, 32), (6, 23)], 6.5), ([(22, 28), (24, 28)], 21), ([(18, 39), (28, 39)], 7)]
    for colour, extra in ((INK, 4), (LIME, 0)):
        for points, width in strokes:
            sketch.line(points, colour, width + extra)
    return sketch.finish()
