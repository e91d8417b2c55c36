"""Sundown on the map: the ground that it has taken, and the ring that the coming turn must end in."""

from PIL import Image, ImageDraw

from bots.games.showdown.pictures.camera import corners
from bots.games.showdown.pictures.colours import CREAM, DARK, DUSK, EMBER, FADING
from bots.games.showdown.pictures.painter import MapPainter
from bots.games.showdown.pictures.scenery import outline
from bots.games.showdown.pictures.strokes import stroke
from core.games.showdown import board, sundown
from core.games.showdown.sheets import Street

WIDEST_IN_VIEW = 3  # To fit a wider ring, the camera would stand too far off.


def safe_hexes(safe: int) -> list[str]:
    return [name for name in board.POINTS if board.is_open(name) and not sundown.steps_outside(name, safe)]


def ring_in_view(street: Street, turn: int) -> list[str]:
    """The hexes that a camera should take in to show a turn's ring. Classic has none."""
    if not street.is_hearts:
        return []
    return safe_hexes(min(WIDEST_IN_VIEW, sundown.safe_range(turn, len(street.sheets))))


def draw_sundown(painter: MapPainter, turn: int) -> None:
    """Darken what was unsafe before this turn, and draw this turn's ring. Do it before the fighters."""
    if painter.sheets[0].hearts is None:
        return
    before, now = (safe_hexes(sundown.safe_range(each, len(painter.sheets))) for each in (turn - 1, turn))
    mask = Image.new("L", painter.canvas.size, DARK)
    draw = ImageDraw.Draw(mask)
    for hexes, level in ((before, FADING), (now, 0)):
        for name in hexes:
            draw.polygon(corners(painter.camera.centre(name), painter.zoom * 1.02), level)
    painter.canvas.paste(DUSK, mask=mask)
    sides = [(painter.camera.project(start), painter.camera.project(end)) for start, end in outline(set(now))]
    for colour, rim in ((CREAM, 4), (EMBER, 0)):
        for side in sides:
            stroke(painter.canvas, side, colour, 2 + painter.zoom / 16 + rim)
