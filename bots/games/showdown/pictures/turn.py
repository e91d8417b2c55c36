"""One resolved turn in one picture."""

from bots.api import Words, msg
from bots.games.showdown.pictures import captions, roster
from bots.games.showdown.pictures.action import draw_moment, hexes_touched
from bots.games.showdown.pictures.camera import Camera
from bots.games.showdown.pictures.page import Page
from bots.games.showdown.pictures.replay import Moment, whole_turn
from bots.games.showdown.pictures.sundown import ring_in_view
from core.games.showdown.events import TurnResolved
from core.games.showdown.views import FightView


def draw_turn(resolved: TurnResolved, view: FightView, words: Words) -> bytes:
    """A played turn as a PNG. `view` may be of a later turn: it gives only the players and the turn limit."""
    moment, number = whole_turn(resolved), resolved["record"]["turn"]
    # The next turn is planned from this picture, so it has that turn's ring, if there is one.
    ring_turn = number + (len(moment.after.alive) > 1 and number < view["maxTurns"])
    camera = Camera.on([*hexes_touched(moment), *ring_in_view(moment.after, ring_turn)])
    page = paint_moment(moment, camera, view, words, ring_turn)
    page.head(captions.turn_count(number, view["maxTurns"]), msg("What happened"))
    return page.sheet.png()


def paint_moment(moment: Moment, camera: Camera, view: FightView, words: Words, ring_turn: int) -> Page:
    """A page with the map and the roster, but no heading yet."""
    page = Page(draw_moment(moment, camera, words, ring_turn), roster.height(len(moment.after.sheets)), words)
    roster.draw_roster(page, view, moment.after.sheets)
    return page
