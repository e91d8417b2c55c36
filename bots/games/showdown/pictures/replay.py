"""A turn's events played back, to learn how things stood after each segment."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from core.games.showdown.events import TurnResolved
from core.games.showdown.records import LogEntry
from core.games.showdown.sheets import CharacterSheet, GroundGun, Street


@dataclass(frozen=True, slots=True)
class Moment:
    """Some events, with the street before and after them."""

    before: Street
    events: list[LogEntry]
    after: Street


def whole_turn(resolved: TurnResolved) -> Moment:
    record = resolved["record"]
    before = Street.of(map(CharacterSheet.from_view, record["start"]), record["ground"])
    after = Street.of(map(CharacterSheet.from_view, resolved["end"]), resolved["ground"])
    return Moment(before, record["events"], after)


def segments(turn: Moment) -> Iterator[tuple[int, Moment]]:
    """Each segment that has events, by number. The turn's start is 0, and its end is 6."""
    before = turn.before
    for segment, group in groupby(turn.events, key=lambda event: event["seg"]):
        events, sheets, ground = list(group), [sheet.copy() for sheet in before.sheets], list(before.ground)
        for event in events:
            _apply_to_body(sheets[event["p"]], event)
            _apply_to_guns(sheets[event["p"]], ground, event)
            if event["kind"] == "lose_heart" and event["target"] >= 0:
                sheets[event["target"]].hits += 1
        after = Street(tuple(sheets), tuple(ground))
        yield segment, Moment(before, events, after)
        before = after


def _apply_to_body(sheet: CharacterSheet, event: LogEntry) -> None:
    match event["kind"]:
        case "move":
            sheet.hex = event["to"]
        case "turn":
            sheet.facing = event["facing"]
        case "flip":
            sheet.down = event["down"]
        case "delay":
            sheet.delay, sheet.endurance = event["delay"], max(0, sheet.endurance - event["endurance"])
        case "aim":
            sheet.aim, sheet.aim_at = event["n"], event["target"]
            sheet.aim_hex = event["to"] if event["target"] < 0 else ""
        case "lose_aim":
            sheet.clear_aim()
        case "lose_heart" if sheet.hearts is not None:
            sheet.hearts -= event["n"]
        case "run_away":
            sheet.status = "ran_away"
        case "pass_out":
            sheet.status, sheet.down = "passed_out", True
        case "wound" if event["result"] == "kill":
            sheet.status, sheet.down, sheet.endurance, sheet.delay = "killed", True, 0, 0


def _apply_to_guns(sheet: CharacterSheet, ground: list[GroundGun], event: LogEntry) -> None:
    if event["kind"] == "draw" and event["from"] == "ground":
        lying = next(each for each in ground if each.id == event["n"])
        ground.remove(lying)
        sheet.guns.append(replace(lying.gun, id=event["gunId"]))
    gun = sheet.gun(event["gunId"])
    if gun is None:
        return
    match event["kind"]:
        case "draw":
            gun.location, gun.cocked = event["to"], gun.cocked or not (gun.jammed or gun.exploded)
        case "move_gun":
            gun.location = event["to"]
        case "cock" | "uncock":
            gun.cocked = event["kind"] == "cock"
        case "load":
            gun.shells, gun.cocked, gun.jammed = event["n"], False, gun.jammed and not event["result"]
        case "shot" | "wild_shot":
            gun.shells, gun.cocked = max(0, gun.shells - 1), False
        case "malfunction" if event["result"] == "jams":
            gun.shells, gun.jammed = 0, True
        case "malfunction" if event["result"] == "explodes":
            gun.exploded = True
        case "drop_gun":
            sheet.guns.remove(gun)
            ground.append(GroundGun(event["n"], event["to"], gun))
