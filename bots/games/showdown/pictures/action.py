"""What happened, drawn on the map: moves, shots, throws and mishaps."""

from collections.abc import Iterator, Sequence

from bots.api import Text, Words, msg
from bots.api.drawing import WHITE, Point, stamp
from bots.games.showdown.pictures import captions
from bots.games.showdown.pictures.camera import APOTHEM, Camera, bearing, step
from bots.games.showdown.pictures.colours import BARK, CREAM, DUSK, RED
from bots.games.showdown.pictures.icons import icon, revolver
from bots.games.showdown.pictures.painter import MapPainter, Spot
from bots.games.showdown.pictures.replay import Moment
from bots.games.showdown.pictures.strokes import stroke
from bots.games.showdown.pictures.sundown import draw_sundown
from core.games.showdown.deck import MISS
from core.games.showdown.records import LogEntry

ATTACKS = ("shot", "throw")
_ACTION_TAGS = {
    "draw": msg("Draws gun"),
    "cock": msg("Cocks"),
    "uncock": msg("Uncocks"),
    "load": msg("Loads"),
}
_MISHAPS = {"misfire": msg("Misfire"), "jams": msg("Gun jams"), "explodes": msg("Gun explodes")}


def hexes_touched(moment: Moment) -> list[str]:
    return [
        *(sheet.hex for sheet in moment.before.sheets),
        *(sheet.aim_hex for sheet in moment.after.sheets if sheet.aim_hex),
        *(event["to"] for event in moment.events if event["kind"] in ("move", "drop_gun", "aim")),
    ]


def is_thwarted(event: LogEntry) -> bool:
    """Whether an action came to nothing for a reason other than time."""
    return event["kind"] in ("cancel", "nothing") and event["reason"] in captions.FAILURES


def draw_moment(moment: Moment, camera: Camera, words: Words, ring_turn: int) -> MapPainter:
    """The map after a moment. In Hearts, it has the ring of turn `ring_turn`."""
    painter = MapPainter(camera, moment.after.sheets, words)
    draw_sundown(painter, ring_turn)
    for seat, (before, after) in enumerate(zip(moment.before.sheets, painter.sheets, strict=True)):
        if before.hex != after.hex:
            painter.draw_ghost(seat, before)
    painter.draw_aims(tagged=False)
    draw_moves(painter, moment.events)
    attacks = [(event, spot) for event, spot in _located(painter, moment) if event["kind"] in ATTACKS]
    for event, origin in attacks:
        _draw_attack(painter, event, origin)
    painter.draw_fighters()
    painter.draw_ground(moment.after.ground)
    for event, origin in attacks:
        if event["hit"] != MISS:
            _draw_impact(painter, event, origin)
    _tag_actions(painter, moment)
    for event, spot in _located(painter, moment):
        if event["reason"] == "sundown":
            painter.tags.add(
                msg("Sundown: −1 heart"), spot.at, spot.radius, seat=event["p"], fill=DUSK, ink=WHITE
            )
    return painter


def draw_moves(painter: MapPainter, events: Sequence[LogEntry]) -> None:
    for event in events:
        seat = event["p"]
        if event["kind"] == "move":
            origin, target = painter.camera.centre(event["from"]), painter.spot(event["to"], seat).at
            painter.draw_step(seat, origin, target, forced=event["reason"] == "stagger")
        elif event["kind"] == "run_away":
            origin = painter.spot(event["from"], seat).at
            painter.draw_step(seat, origin, step(origin, 60 * event["facing"], 2.6 * APOTHEM * painter.zoom))


def _located(painter: MapPainter, moment: Moment) -> Iterator[tuple[LogEntry, Spot]]:
    """Each event, with where its fighter was just then."""
    hexes = [sheet.hex for sheet in moment.before.sheets]
    for event in moment.events:
        seat = event["p"]
        if event["kind"] == "move":
            hexes[seat] = event["to"]
        yield event, painter.spot(hexes[seat], seat)


def _draw_attack(painter: MapPainter, event: LogEntry, origin: Spot) -> None:
    if event["reason"] == "misfire":
        return
    seat, target, thrown = event["p"], painter.spot(event["to"], event["target"]), event["kind"] == "throw"
    ends = painter.sight_line(origin, target)
    if event["hit"] != MISS:
        if ends:
            stroke(painter.canvas, ends, RED, 2 + painter.zoom / 12, rim=CREAM)
        painter.tags.add(
            captions.HITS[event["hit"]], target.at, target.radius, seat=seat, fill=RED, ink=WHITE
        )
    else:
        ends = _wide_of(origin, target)
        stroke(painter.canvas, ends, BARK, 1.5 + painter.zoom / 25, dash=painter.zoom / 5)
        stamp(painter.canvas, icon("puff", round(painter.zoom * 0.5)), *ends[1])
        painter.tags.avoid(ends[1], painter.zoom / 4, weight=3)
        painter.tags.add(msg("Misses"), ends[1], painter.zoom / 4, seat=seat)
    if ends:
        painter.tags.avoid_line(ends)
        if thrown:
            (from_x, from_y), (to_x, to_y) = ends
            stamp(
                painter.canvas,
                revolver(round(painter.zoom * 0.8), 45),
                (from_x + to_x) / 2,
                (from_y + to_y) / 2,
            )


def _wide_of(origin: Spot, target: Spot) -> tuple[Point, Point]:
    """A line that passes beside the target and ends in the dust beyond it."""
    beside = step(target.at, bearing(origin.at, target.at) + 90, target.zoom * 0.85)
    degrees = bearing(origin.at, beside)
    return step(origin.at, degrees, origin.radius), step(beside, degrees, target.zoom * 0.75)


def _draw_impact(painter: MapPainter, event: LogEntry, origin: Spot) -> None:
    """Draw a hit on the victim's rim, where it leaves the badge clear."""
    target = painter.spot(event["to"], event["target"])
    at = step(target.at, bearing(origin.at, target.at) + 166, target.radius * 1.15)
    stamp(painter.canvas, icon("burst", round(target.zoom * 0.85)), *at)
    painter.tags.avoid(at, target.zoom * 0.35, weight=5)


def _tag_actions(painter: MapPainter, moment: Moment) -> None:
    for seat, text in action_tags(moment).items():
        spot = painter.spot(painter.sheets[seat].hex, seat)
        painter.tags.add(text, spot.at, spot.radius, seat=seat)


def action_tags(moment: Moment) -> dict[int, Text]:
    """By seat, each fighter's mishap, or else its last action that is not drawn.

    One tag a fighter at most, or a busy turn would be all tags.
    """
    actions: dict[int, Text] = {}
    mishaps: dict[int, Text] = {}
    for event in moment.events:
        seat, kind = event["p"], event["kind"]
        if kind in _ACTION_TAGS:
            actions[seat] = _ACTION_TAGS[kind]
        elif kind == "turn" and moment.before.sheets[seat].hex == moment.after.sheets[seat].hex:
            # One who also moved has a ghost to show how it faced before.
            actions.setdefault(seat, msg("Turns"))
        elif kind == "aim":
            actions[seat] = msg("Aim +{points}", points=event["n"])
        elif kind in ATTACKS:
            actions.pop(seat, None)
        elif is_thwarted(event):
            actions[seat] = captions.FAILURES[event["reason"]]
        elif kind == "wild_shot":
            mishaps[seat] = msg("Gun goes off")
        elif kind == "malfunction" and event["result"] in _MISHAPS:
            mishaps[seat] = _MISHAPS[event["result"]]
    sheets = moment.after.sheets
    return {
        seat: text
        for seat, text in (actions | mishaps).items()
        if sheets[seat].is_alive and (seat in mishaps or not sheets[seat].down)
    }
