"""The street as the board draws it: the map, who stands where, and the last turn slot by slot."""

from collections.abc import Iterator

from bots.api import Fields, Joined, Text, msg, short_name
from bots.games.showdown import builder, story
from bots.games.showdown.drafts import Draft
from bots.games.showdown.names import ARROWS, fate, fighter
from bots.games.showdown.pictures import captions
from bots.games.showdown.pictures.action import ATTACKS, action_tags, hexes_touched
from bots.games.showdown.pictures.replay import Moment, segments, whole_turn
from bots.games.showdown.pictures.sundown import ring_in_view, safe_hexes
from bots.games.showdown.views import last_turn
from core.games.showdown import board, footwork, rule_data
from core.games.showdown.deck import MISS
from core.games.showdown.sheets import CharacterSheet, Street
from core.games.showdown.turn import SEGMENTS
from core.games.showdown.views import FighterView, FightView

MAP: Fields = {
    "hexes": {name: list(point) for name, point in board.POINTS.items()},
    "buildings": [
        {"kind": kind, "sign": captions.SIGNS[kind], "hexes": hexes}
        for kind, hexes in rule_data.MAP["walls"].items()
    ],
    "obstacles": board.OBSTACLES,
    "fences": rule_data.MAP["fences"],
}


def seat_card(view: FightView, draft: Draft, player: FighterView) -> Fields:
    """What stays the same about a fighter while a turn plays out. `label` is for a screen reader."""
    if player["status"] == "alive" and player["hex"]:
        where = msg("in {hex}, facing {arrow}", hex=player["hex"], arrow=ARROWS[player["facing"]])
        label: Text = Joined([builder.situation(view, draft, player["seat"]), where])
    else:
        label = msg("{who}: {fate}", who=fighter(view, player["seat"]), fate=fate(player))
    is_sealed = view["status"] == "playing" and player["committed"]
    return {
        "seat": player["seat"],
        "name": msg("You") if player["seat"] == draft.seat else short_name(player["addr"]),
        "label": Joined([label, msg("Sealed")]) if is_sealed else label,
        "sealed": is_sealed,
    }


def stage(view: FightView, draft: Draft) -> Fields:
    """The hexes to keep in view, which stay the same all turn, and those that sundown spares."""
    street = draft.street
    focus = [sheet.hex for sheet in street.sheets if sheet.hex and sheet.is_alive]
    if view["status"] == "playing" and draft.seat in street.alive:
        focus += [route.hex for route in footwork.routes(street.sheets[draft.seat])]
    elif view["status"] == "finished":
        focus += [sheet.hex for sheet in street.sheets]
    return _stage([*focus, *ring_in_view(street, view["turn"])], street.safe_range)


def scene(view: FightView, street: Street) -> Fields:
    seated = [player["seat"] for player in view["players"] if player["addr"]]
    return {
        "fighters": [_fighter(street, seat) for seat in seated if street.sheets[seat].hex],
        "guns": [gun.hex for gun in street.ground],
    }


def played(view: FightView) -> Fields:
    """The last turn: its story, and a frame for each slot in which there is something to see."""
    resolved = last_turn(view)
    record, turn = resolved["record"], whole_turn(resolved)
    shown = scene(view, turn.before)
    frames: list[Fields] = [{"slot": 0, "scene": shown, "attacks": [], "tags": []}]
    for slot, moment in segments(turn):
        before, shown = shown, scene(view, moment.after)
        attacks, tags = list(_attacks(moment)), list(_tags(moment))
        if shown != before or attacks or tags:
            frames.append({"slot": min(slot, SEGMENTS), "scene": shown, "attacks": attacks, "tags": tags})
    focus = [*hexes_touched(turn), *ring_in_view(turn.before, record["turn"])]
    return {
        "turn": record["turn"],
        "heading": captions.turn_count(record["turn"], view["maxTurns"]),
        "story": Joined(story.tell(record, view), " "),
        "stage": _stage(focus, record.get("safeRange")),
        "slots": SEGMENTS,
        "frames": frames,
    }


def _stage(focus: list[str], safe_range: int | None) -> Fields:
    return {
        "focus": sorted(set(focus) & set(board.POINTS)),
        "safe": None if safe_range is None else safe_hexes(safe_range),
    }


def _fighter(street: Street, seat: int) -> Fields:
    sheet = street.sheets[seat]
    gun, health, most = sheet.ready_gun, sheet.endurance, rule_data.CHARACTER["endurance"]
    if sheet.hearts is not None:
        health, most = sheet.hearts, rule_data.HEARTS["hearts"]
    return {
        "seat": seat,
        "hex": sheet.hex,
        "facing": sheet.facing,
        "down": sheet.down,
        "out": not sheet.is_alive,
        "aim": (sheet.aim_hex or street.sheets[sheet.aim_at].hex) if sheet.aim and sheet.is_alive else None,
        "health": {"left": max(0, health), "most": most, "hearts": street.is_hearts},
        "shells": gun.shells if gun and sheet.is_alive else 0,
        "state": _state(sheet),
    }


def _state(sheet: CharacterSheet) -> Text:
    if not sheet.is_alive:
        return captions.FATES[sheet.status]
    aim = msg("Aim +{points}", points=sheet.aim) if sheet.aim else None
    facts = [captions.posture(sheet), captions.gun_state(sheet), aim, sheet.serious and msg("wounded")]
    return Joined([fact for fact in facts if fact], " · ")


def _attacks(moment: Moment) -> Iterator[Fields]:
    for event in moment.events:
        if event["kind"] in ATTACKS and event["reason"] != "misfire":
            origin = moment.before.sheets[event["p"]].hex
            yield {"from": origin, "to": event["to"], "hits": event["hit"] != MISS}


def _tags(moment: Moment) -> Iterator[Fields]:
    """A few words over each fighter: the harm that it took, or else what it did."""
    deeds, harms = action_tags(moment), dict[int, Text]()
    for event in moment.events:
        if event["kind"] in ATTACKS and event["hit"] != MISS:
            harms[event["target"]] = captions.HITS[event["hit"]]
        elif event["kind"] in ATTACKS:
            deeds.setdefault(event["p"], msg("Misses"))
        elif event["reason"] == "sundown":
            harms[event["p"]] = msg("Sundown: −1 heart")
    for seat, (before, after) in enumerate(zip(moment.before.sheets, moment.after.sheets, strict=True)):
        if before.is_alive and not after.is_alive:
            harms[seat] = captions.FATES[after.status]
    for seat, text in (deeds | harms).items():
        yield {"seat": seat, "text": text, "harm": seat in harms}
