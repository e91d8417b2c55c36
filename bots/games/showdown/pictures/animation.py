"""The whole fight as a looping GIF."""

from collections.abc import Iterator, Sequence

from PIL import Image

from bots.api import Words
from bots.games.showdown.pictures import captions
from bots.games.showdown.pictures.action import ATTACKS, hexes_touched, is_thwarted
from bots.games.showdown.pictures.board import hexes_in_play, paint_board
from bots.games.showdown.pictures.camera import WIDTH, Camera
from bots.games.showdown.pictures.colours import DIM, GOLD
from bots.games.showdown.pictures.encoding import gif
from bots.games.showdown.pictures.icons import plate
from bots.games.showdown.pictures.page import EDGE, HEADING
from bots.games.showdown.pictures.replay import Moment, segments, whole_turn
from bots.games.showdown.pictures.sundown import ring_in_view
from bots.games.showdown.pictures.turn import paint_moment
from core.games.showdown.events import TurnResolved
from core.games.showdown.sheets import Street
from core.games.showdown.turn import SEGMENTS
from core.games.showdown.views import FightView

# How long frames are shown, in milliseconds.
OPENING, ROUTINE, EVENTFUL, ENDING = 1000, 600, 1400, 4000
_EVENTFUL_KINDS = {*ATTACKS, "wound", "lose_heart", "wild_shot", "pass_out", "run_away"}
_UNSEEN_KINDS = {"cancel", "nothing", "delay", "vp", "serious_check", "move_gun"}


def animate(played: Sequence[TurnResolved], view: FightView, words: Words) -> bytes:
    turns = [(resolved["record"]["turn"], whole_turn(resolved)) for resolved in played]
    hexes = [name for _, turn in turns for name in hexes_touched(turn)]
    street = Street.from_view(view)
    camera = Camera.on([*(hexes or hexes_in_play(street)), *ring_in_view(street, 1)])
    return gif(_frames(turns, camera, view, words))


def _frames(
    turns: Sequence[tuple[int, Moment]], camera: Camera, view: FightView, words: Words
) -> Iterator[tuple[Image.Image, int]]:
    def frame(number: int, segment: int, moment: Moment) -> Image.Image:
        page = paint_moment(moment, camera, view, words, number)
        page.head(captions.turn_count(number, view["maxTurns"]))
        for slot in range(1, SEGMENTS + 1):
            x = WIDTH - EDGE - 16 - 38 * (SEGMENTS - slot)
            page.sheet.stamp(plate(32, 24, GOLD if slot <= segment else DIM), x, HEADING / 2)
        return page.sheet.canvas

    if turns:
        number, first = turns[0]
        yield frame(number, 0, Moment(first.before, [], first.before)), OPENING
    for number, turn in turns:
        for segment, moment in segments(turn):
            kinds = {event["kind"] for event in moment.events}
            if kinds - _UNSEEN_KINDS or any(map(is_thwarted, moment.events)):
                yield frame(number, segment, moment), EVENTFUL if kinds & _EVENTFUL_KINDS else ROUTINE
    if view["phase"] == "finished" or not turns:
        # From the view, since a surrender or a timeout ends a fight after its last turn.
        yield paint_board(view, camera, words).sheet.canvas, ENDING
    else:
        number, last = turns[-1]
        yield frame(number, SEGMENTS, Moment(last.after, [], last.after)), ENDING
