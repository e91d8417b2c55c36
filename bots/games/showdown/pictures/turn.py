"""One resolved turn in one picture."""

from bots.api import Words, msg
from bots.games.showdown.pictures import captions, roster
from bots.games.showdown.pictures.action import draw_moment, hexes_touched
from bots.games.showdown.pictures.camera import Camera
from bots.games.showdown.pictures.page import Page
from bots.games.showdown.pictures.replay import Moment, whole_turn
from core.games.showdown.events import TurnResolved
from core.games.showdown.views import FightView


def draw_turn(resolved: TurnResolved, view: FightView, words: Words) -> bytes:
    """A played turn as a PNG. `view` may be of a later turn: it gives only the players and the turn limit."""
    moment = whole_turn(resolved)
    page = paint_moment(moment, Camera.on(hexes_touched(moment)), view, words)
    page.head(captions.turn_count(resolved["record"]["turn"], view["maxTurns"]), msg("What happened"))
    return page.sheet.png()


def paint_moment(moment: Moment, camera: Camera, view: FightView, words: Words) -> Page:
    """A page with the map and the roster, but no heading yet."""
    page = Page(draw_moment(moment, camera, words), roster.height(len(moment.after.sheets)), words)
    roster.draw_roster(page, view, moment.after.sheets)
    return page
