"""The plan builder's private picture: what a plan would do if everyone else stood still."""

from collections.abc import Sequence

from bots.api import Percent, Words, msg
from bots.api.drawing import WHITE, stamp
from bots.games.showdown.pictures import captions, strip
from bots.games.showdown.pictures.action import draw_moves
from bots.games.showdown.pictures.board import hexes_in_play
from bots.games.showdown.pictures.camera import ZOOMS, Camera
from bots.games.showdown.pictures.colours import CREAM, RED
from bots.games.showdown.pictures.icons import icon
from bots.games.showdown.pictures.page import Page
from bots.games.showdown.pictures.stage import Spot, Stage
from bots.games.showdown.pictures.strokes import stroke
from bots.games.showdown.pictures.tokens import seat_badge
from core.games.showdown import board
from core.games.showdown.rehearsal import Beat, Rehearsal
from core.games.showdown.sheets import Sheet, Street
from core.games.showdown.views import FightView


def draw_plan(view: FightView, seat: int, rehearsal: Rehearsal, words: Words) -> bytes:
    """The map and the five time slots, as a PNG."""
    street = Street.seen_in(view)
    start, end = street.sheets[seat], rehearsal.sheet
    stage = Stage(_camera(street, rehearsal), street.with_sheet(seat, end).sheets, words)
    if end.is_alive:
        stage.shade(hexes_covered(end), seat)
    if start.hex != end.hex:
        stage.draw_ghost(seat, start)
    stage.draw_aims(but=seat, tagged=False)
    draw_moves(stage, rehearsal.events)
    if end.aim and not any(beat.event["kind"] == "aim" for beat in rehearsal.beats):
        target = stage.spot(end.aim_hex or stage.sheets[end.aim_at].hex, end.aim_at)
        stage.draw_aim(seat, stage.spot(end.hex, seat), target)
    lines = _lines_of_fire(stage, seat, start.hex, rehearsal.beats)
    for beat, origin, target in lines:
        if beat.percent is None:
            stage.draw_aim(seat, origin, target)
    here = stage.spot(end.hex, seat)
    if end.is_alive:
        you = msg("You") if start.hex == end.hex else msg("You end here")
        stage.tags.add(you, here.at, here.radius)
    stage.draw_fighters()
    stage.draw_ground(street.ground)
    for beat, origin, target in lines:
        _draw_outcome(stage, beat, origin, target)

    page = Page(stage, strip.HEIGHT, words)
    page.head(msg("Your plan"), captions.turn_count(view["turn"], view["maxTurns"]), seat_badge(seat, 44))
    strip.draw_strip(page, seat, rehearsal, starts_down=start.down)
    return page.sheet.png()


def hexes_covered(sheet: Sheet) -> list[str]:
    """The open hexes of the aim zone that are in sight."""
    return [
        name
        for name in board.POINTS
        if board.is_open(name)
        and board.in_aim_zone(sheet.hex, sheet.facing, name)
        and not board.blocker(sheet.hex, name, origin_down=sheet.down)
    ]


def _camera(street: Street, rehearsal: Rehearsal) -> Camera:
    """It holds still while the plan is built, unless the plan reaches out of view."""
    present = hexes_in_play(street)
    reached = [event["to"] for event in rehearsal.events if event["kind"] == "move"]
    reached += [beat.action.target for beat in rehearsal.beats if isinstance(beat.action.target, str)]
    camera = Camera.on(present, ZOOMS[1])
    return camera if all(map(camera.shows, reached)) else Camera.on([*present, *reached], ZOOMS[1])


def _lines_of_fire(
    stage: Stage, seat: int, here: str, beats: Sequence[Beat]
) -> list[tuple[Beat, Spot, Spot]]:
    """Each aim and attack, from where the fighter stands at that moment."""
    lines = []
    for beat in beats:
        target = beat.action.target
        if beat.event["kind"] == "move":
            here = beat.event["to"]
        elif target is not None:
            spot = (
                stage.spot(target)
                if isinstance(target, str)
                else stage.spot(stage.sheets[target].hex, target)
            )
            lines.append((beat, stage.spot(here, seat), spot))
    return lines


def _draw_outcome(stage: Stage, beat: Beat, origin: Spot, target: Spot) -> None:
    ends = stage.sight_line(origin, target)
    if beat.percent is not None:
        if ends:
            stroke(stage.canvas, ends, RED, 2 + stage.zoom / 14, rim=CREAM, arrow=True)
            stage.tags.avoid_line(ends)
        chance = msg("{chance} to hit", chance=Percent(beat.percent / 100))
        stage.tags.add(chance, target.at, target.radius, fill=RED, ink=WHITE)
    elif beat.fails:
        (from_x, from_y), (to_x, to_y) = ends or (origin.at, target.at)
        middle = (from_x + to_x) / 2, (from_y + to_y) / 2
        stamp(stage.canvas, icon("cross", 30), *middle)
        stage.tags.avoid(middle, 15, weight=10)
