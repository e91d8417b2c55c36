"""A fighter as it stands, lies or rests on the map."""

from functools import lru_cache

from PIL import Image

from bots.api.drawing import INK, WHITE, Label, Point, Sketch, Style, badge, stamp
from bots.games.showdown.pictures.camera import step
from bots.games.showdown.pictures.colours import CREAM, DIM, GHOST_FADE, SAGE, SAND, STONE
from bots.games.showdown.pictures.icons import icon, revolver
from core.games.showdown.sheets import CharacterSheet

RADIUS = 0.62  # Of the disc, in hex sides.
_UNITS, _SHEET = 20, 56  # To a hex's side, and across the sprite.
_MIDDLE: Point = (_SHEET / 2, _SHEET / 2)
_DISC = RADIUS * _UNITS
_GUN_ANGLE, _GUN_REACH = 66, 16.5


def seat_badge(seat: int, size: int) -> Image.Image:
    """A seat's bare shape. A number on it would be taken for the map's."""
    return badge(seat, size, "")


def token(seat: int, sheet: CharacterSheet, zoom: int, *, faint: bool = False) -> Image.Image:
    if not sheet.is_alive:
        return _fallen(seat, sheet.status, zoom)
    armed = _is_armed(sheet) and not faint
    return _fighter(seat, sheet.facing, zoom, down=sheet.down, armed=armed, faint=faint)


def _pin(sprite: Image.Image, seat: int, x: float, y: float, size: float) -> None:
    """Lays the badge on a sprite. A triangle's weight is low, so it is raised to look centred."""
    scale = sprite.width / _SHEET
    rise = size * 0.1 if seat % 4 == 3 else 0
    stamp(sprite, seat_badge(seat, round(size * scale)), x * scale, (y - rise) * scale)


def _faded(sprite: Image.Image) -> Image.Image:
    """A sprite made pale but solid, so that a row number does not show through the seat's."""
    faded = Image.blend(sprite, Image.new("RGBA", sprite.size, SAND), GHOST_FADE)
    faded.putalpha(sprite.getchannel("A"))
    return faded


def _gun_bearing(facing: int) -> int:
    """Where a drawn gun goes: on the side where its grip hangs away from the disc."""
    return 60 * facing + (-_GUN_ANGLE if facing > 3 else _GUN_ANGLE)


def limbs(sheet: CharacterSheet, at: Point, zoom: int) -> list[Point]:
    """Where the pointer and a drawn gun reach out from the disc."""
    if not sheet.is_alive:
        return []
    bearings = [60 * sheet.facing, *([_gun_bearing(sheet.facing)] if _is_armed(sheet) else [])]
    return [step(at, degrees, zoom * _GUN_REACH / _UNITS) for degrees in bearings]


def _is_armed(sheet: CharacterSheet) -> bool:
    return any(gun.location != "holstered" for gun in sheet.guns)


@lru_cache(maxsize=512)
def _fighter(seat: int, facing: int, zoom: int, *, down: bool, armed: bool, faint: bool) -> Image.Image:
    """A living fighter's token.

    The badge sits on a disc with one sharp nose, since its own corners would pass for pointers.
    """
    sketch, degrees = Sketch(_SHEET, _SHEET, zoom / _UNITS, detail=3), 60 * facing

    def ahead(forward: float, sideways: float = 0) -> Point:
        return step(step(_MIDDLE, degrees, forward), degrees + 90, sideways)

    sketch.polygon([ahead(6.4, -9.8), ahead(22.5), ahead(6.4, 9.8)], INK, 0.8)
    sketch.disc(*_MIDDLE, _DISC, INK)
    sketch.polygon([ahead(12, -4.8), ahead(20.2), ahead(12, 4.8), ahead(13.4)], WHITE)
    if down:
        sketch.disc(*_MIDDLE, _DISC - 1.2, CREAM)
    sprite = sketch.finish()
    _pin(sprite, seat, *_MIDDLE, 17.5 if down else (20, 19.5, 22, 20)[seat % 4])
    if armed:
        x, y = step(_MIDDLE, _gun_bearing(facing), _GUN_REACH)
        stamp(sprite, revolver(round(zoom * 0.95), degrees), x * zoom / _UNITS, y * zoom / _UNITS)
    return _faded(sprite) if faint else sprite


@lru_cache(maxsize=128)
def _fallen(seat: int, status: str, zoom: int) -> Image.Image:
    """A headstone, a sleeper, a white flag or a cloud of dust. None of them faces anywhere."""
    scale = zoom / _UNITS
    sketch = Sketch(_SHEET, _SHEET, scale, detail=3)
    if status == "killed":
        for colour, grown in ((INK, 1.1), (STONE, 0)):
            sketch.box((17.5 - grown, 12 - grown, 38.5 + grown, 38), colour, 10)
            sketch.box((17.5 - grown, 26, 38.5 + grown, 41), colour)
        sketch.line([(28, 14.8), (28, 21.5)], INK, 1.5)
        sketch.line([(25.3, 17.2), (30.7, 17.2)], INK, 1.5)
        sketch.line([(16, 41.5), (40, 41.5)], SAGE, 3)
    elif status != "ran_away":
        sketch.disc(28, 31, 11, DIM)
        sketch.disc(28, 31, 10, STONE)
    if status == "out":
        sketch.line([(35, 24), (35, 10)], INK, 1.2)
        sketch.polygon([(35, 10), (47, 11), (44, 14.5), (47, 19), (35, 18)], INK, 0.7)
        sketch.polygon([(35, 10), (47, 11), (44, 14.5), (47, 19), (35, 18)], WHITE)
    sprite = sketch.finish()
    if status == "passed_out":
        for x, y, size in ((36, 19, 8), (42, 14, 11)):
            Label(("Z",), Style(round(size * scale))).draw(sprite, x * scale, y * scale, INK)
    if status == "ran_away":
        for x, y, size in ((17, 37, 11), (39, 37, 9), (28, 29, 27)):
            stamp(sprite, icon("puff", round(size * scale)), x * scale, y * scale)
    _pin(sprite, seat, 28, 29 if status == "ran_away" else 31.5, 16)
    return sprite
