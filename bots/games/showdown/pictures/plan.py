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
from bots.games.showdown.pictures.painter import MapPainter, Spot
from bots.games.showdown.pictures.strokes import stroke
from bots.games.showdown.pictures.sundown import draw_sundown, ring_in_view
from bots.games.showdown.pictures.tokens import seat_badge
from core.games.showdown import board, sundown
from core.games.showdown.preview import Preview, PreviewedAction
from core.games.showdown.sheets import CharacterSheet, Street
from core.games.showdown.views import FightView


def draw_plan(view: FightView, seat: int, preview: Preview, words: Words) -> bytes:
    """The map and the five time slots, as a PNG."""
    street = Street.from_view(view)
    start, end = street.sheets[seat], preview.sheet
    painter = MapPainter(_camera(street, preview, view["turn"]), street.with_sheet(seat, end).sheets, words)
    if end.is_alive:
        painter.shade(hexes_covered(end), seat)
    draw_sundown(painter, view["turn"])
    if start.hex != end.hex:
        painter.draw_ghost(seat, start)
    painter.draw_aims(but=seat, tagged=False)
    draw_moves(painter, preview.events)
    if end.aim and not any(previewed.event["kind"] == "aim" for previewed in preview.actions):
        target = painter.spot(end.aim_hex or painter.sheets[end.aim_at].hex, end.aim_at)
        painter.draw_aim(seat, painter.spot(end.hex, seat), target)
    lines = _lines_of_fire(painter, seat, start.hex, preview.actions)
    for previewed, origin, target in lines:
        if previewed.percent is None:
            painter.draw_aim(seat, origin, target)
    here = painter.spot(end.hex, seat)
    if end.is_alive:
        you = msg("You") if start.hex == end.hex else msg("You end here")
        painter.tags.add(you, here.at, here.radius)
    painter.draw_fighters()
    painter.draw_ground(street.ground)
    for previewed, origin, target in lines:
        _draw_outcome(painter, previewed, origin, target)

    page = Page(painter, strip.HEIGHT, words)
    page.head(msg("Your plan"), captions.turn_count(view["turn"], view["maxTurns"]), seat_badge(seat, 44))
    is_caught = bool(sundown.steps_outside(end.hex, street.safe_range))
    strip.draw_strip(page, seat, preview, starts_down=start.down, is_caught=is_caught)
    return page.sheet.png()


def hexes_covered(sheet: CharacterSheet) -> list[str]:
    """The open hexes of the aim zone that are in sight."""
    return [
        name
        for name in board.POINTS
        if board.is_open(name)
        and board.in_aim_zone(sheet.hex, sheet.facing, name)
        and not board.blocker(sheet.hex, name, origin_down=sheet.down)
    ]


def _camera(street: Street, preview: Preview, turn: int) -> Camera:
    """The camera for a plan. It holds still while the plan is built, unless that reaches out of view."""
    present = [*hexes_in_play(street), *ring_in_view(street, turn)]
    reached = [event["to"] for event in preview.events if event["kind"] == "move"]
    reached += [
        previewed.action.target for previewed in preview.actions if isinstance(previewed.action.target, str)
    ]
    camera = Camera.on(present, ZOOMS[1])
    return camera if all(map(camera.shows, reached)) else Camera.on([*present, *reached], ZOOMS[1])


def _lines_of_fire(
    painter: MapPainter, seat: int, here: str, actions: Sequence[PreviewedAction]
) -> list[tuple[PreviewedAction, Spot, Spot]]:
    """Each aim and attack, from where the fighter stands at that moment."""
    lines = []
    for previewed in actions:
        target = previewed.action.target
        if previewed.event["kind"] == "move":
            here = previewed.event["to"]
        elif target is not None:
            spot = (
                painter.spot(target)
                if isinstance(target, str)
                else painter.spot(painter.sheets[target].hex, target)
            )
            lines.append((previewed, painter.spot(here, seat), spot))
    return lines


def _draw_outcome(painter: MapPainter, previewed: PreviewedAction, origin: Spot, target: Spot) -> None:
    ends = painter.sight_line(origin, target)
    if previewed.percent is not None:
        if ends:
            stroke(painter.canvas, ends, RED, 2 + painter.zoom / 14, rim=CREAM, arrow=True)
            painter.tags.avoid_line(ends)
        chance = msg("{chance} to hit", chance=Percent(previewed.percent / 100))
        painter.tags.add(chance, target.at, target.radius, fill=RED, ink=WHITE)
    elif previewed.fails:
        (from_x, from_y), (to_x, to_y) = ends or (origin.at, target.at)
        middle = (from_x + to_x) / 2, (from_y + to_y) / 2
        stamp(painter.canvas, icon("cross", 30), *middle)
        painter.tags.avoid(middle, 15, weight=10)
