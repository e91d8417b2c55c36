"""What happened, drawn on the map: moves, shots, throws and mishaps."""

from collections.abc import Iterator, Sequence

from bots.api import Text, Words, msg
from bots.api.drawing import WHITE, Point, stamp
from bots.games.showdown.pictures import captions
from bots.games.showdown.pictures.camera import APOTHEM, Camera, bearing, step
from bots.games.showdown.pictures.colours import BARK, CREAM, RED
from bots.games.showdown.pictures.icons import icon, revolver
from bots.games.showdown.pictures.replay import Moment
from bots.games.showdown.pictures.stage import Spot, Stage
from bots.games.showdown.pictures.strokes import stroke
from core.games.showdown.deck import MISS
from core.games.showdown.records import LogEntry

ATTACKS = ("shot", "throw")
_DEEDS = {
    "draw": msg("Draws"),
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


def stage_moment(moment: Moment, camera: Camera, words: Words) -> Stage:
    stage = Stage(camera, moment.after.sheets, words)
    for seat, (before, after) in enumerate(zip(moment.before.sheets, stage.sheets, strict=True)):
        if before.hex != after.hex:
            stage.draw_ghost(seat, before)
    stage.draw_aims(tagged=False)
    draw_moves(stage, moment.events)
    attacks = [(event, spot) for event, spot in _located(stage, moment) if event["kind"] in ATTACKS]
    for event, origin in attacks:
        _draw_attack(stage, event, origin)
    stage.draw_fighters()
    stage.draw_ground(moment.after.ground)
    for event, origin in attacks:
        if event["hit"] != MISS:
            _draw_impact(stage, event, origin)
    _tag_deeds(stage, moment)
    return stage


def draw_moves(stage: Stage, events: Sequence[LogEntry]) -> None:
    for event in events:
        seat = event["p"]
        if event["kind"] == "move":
            origin, target = stage.camera.centre(event["from"]), stage.spot(event["to"], seat).at
            stage.draw_step(seat, origin, target, forced=event["reason"] == "stagger")
        elif event["kind"] == "run_away":
            origin = stage.spot(event["from"], seat).at
            stage.draw_step(seat, origin, step(origin, 60 * event["facing"], 2.6 * APOTHEM * stage.zoom))


def _located(stage: Stage, moment: Moment) -> Iterator[tuple[LogEntry, Spot]]:
    """Each event, with where its fighter was just then."""
    hexes = [sheet.hex for sheet in moment.before.sheets]
    for event in moment.events:
        seat = event["p"]
        if event["kind"] == "move":
            hexes[seat] = event["to"]
        yield event, stage.spot(hexes[seat], seat)


def _draw_attack(stage: Stage, event: LogEntry, origin: Spot) -> None:
    if event["reason"] == "misfire":
        return
    seat, target, thrown = event["p"], stage.spot(event["to"], event["target"]), event["kind"] == "throw"
    ends = stage.sight_line(origin, target)
    if event["hit"] != MISS:
        if ends:
            stroke(stage.canvas, ends, RED, 2 + stage.zoom / 12, rim=CREAM)
        stage.tags.add(captions.HITS[event["hit"]], target.at, target.radius, seat=seat, fill=RED, ink=WHITE)
    else:
        ends = _wide_of(origin, target)
        stroke(stage.canvas, ends, BARK, 1.5 + stage.zoom / 25, dash=stage.zoom / 5)
        stamp(stage.canvas, icon("puff", round(stage.zoom * 0.5)), *ends[1])
        stage.tags.avoid(ends[1], stage.zoom / 4, weight=3)
        stage.tags.add(msg("Misses"), ends[1], stage.zoom / 4, seat=seat)
    if ends:
        stage.tags.avoid_line(ends)
        if thrown:
            (from_x, from_y), (to_x, to_y) = ends
            stamp(
                stage.canvas, revolver(round(stage.zoom * 0.8), 45), (from_x + to_x) / 2, (from_y + to_y) / 2
            )


def _wide_of(origin: Spot, target: Spot) -> tuple[Point, Point]:
    """A line that passes beside the target and ends in the dust beyond it."""
    beside = step(target.at, bearing(origin.at, target.at) + 90, target.zoom * 0.85)
    degrees = bearing(origin.at, beside)
    return step(origin.at, degrees, origin.radius), step(beside, degrees, target.zoom * 0.75)


def _draw_impact(stage: Stage, event: LogEntry, origin: Spot) -> None:
    """On the victim's rim, where it leaves the badge clear."""
    target = stage.spot(event["to"], event["target"])
    at = step(target.at, bearing(origin.at, target.at) + 166, target.radius * 1.15)
    stamp(stage.canvas, icon("burst", round(target.zoom * 0.85)), *at)
    stage.tags.avoid(at, target.zoom * 0.35, weight=5)


def _tag_deeds(stage: Stage, moment: Moment) -> None:
    """One tag a fighter at most, or a busy turn would be all tags: a mishap, or else its last quiet deed."""
    deeds: dict[int, Text] = {}
    mishaps: dict[int, Text] = {}
    for event in moment.events:
        seat, kind = event["p"], event["kind"]
        if kind in _DEEDS:
            deeds[seat] = _DEEDS[kind]
        elif kind == "turn" and moment.before.sheets[seat].hex == stage.sheets[seat].hex:
            # One who also moved has a ghost to show how it faced before.
            deeds.setdefault(seat, msg("Turns"))
        elif kind == "aim":
            deeds[seat] = msg("Aim +{points}", points=event["n"])
        elif kind in ATTACKS:
            deeds.pop(seat, None)
        elif is_thwarted(event):
            deeds[seat] = captions.FAILURES[event["reason"]]
        elif kind == "wild_shot":
            mishaps[seat] = msg("Gun goes off")
        elif kind == "malfunction" and event["result"] in _MISHAPS:
            mishaps[seat] = _MISHAPS[event["result"]]
    for seat, text in (deeds | mishaps).items():
        sheet = stage.sheets[seat]
        if sheet.is_alive and (seat in mishaps or not sheet.down):
            spot = stage.spot(sheet.hex, seat)
            stage.tags.add(text, spot.at, spot.radius, seat=seat)
