"""A played turn in plain words: its highlight, and a line on what each fighter did."""

from collections.abc import Iterator
from dataclasses import dataclass

from bots.api import Bold, Joined, Text, msg
from bots.games.showdown.names import ARROWS, SETBACKS, fighter
from core.games.showdown import deck, hearts, plans
from core.games.showdown.records import LogEntry, TurnRecord
from core.games.showdown.views import FightView

MOST_DEEDS = 4  # For one fighter. Those that are VITAL are told however many there are.
VITAL, NOTABLE, ROUTINE, SLIGHT = range(4)
WOUNDS = {
    "VITAL": msg("the heart"),
    "CRIT": msg("the chest"),
    "HEAD": msg("the head"),
    "BODY": msg("the body"),
    "SIDE": msg("the side"),
    "GUN": msg("the gun arm"),
    "ARM": msg("the other arm"),
    "LEG": msg("the leg"),
}
# What a fighter failed to do. By option where a side has several uses, and otherwise by action code.
INTENTS = {
    **dict.fromkeys(("advance", "back_up", "run", "sprint"), msg("to move")),
    **dict.fromkeys(("turn", "spin_around"), msg("to turn")),
    **dict.fromkeys(("leap_drop", "get_up_down"), msg("to get up or down")),
    "draw_and_cock": msg("to draw a gun"),
    "load": msg("to load"),
    "cock": msg("to cock the gun"),
    "uncock": msg("to uncock the gun"),
    "aim": msg("to aim"),
    "shoot": msg("to shoot"),
    "throw": msg("to throw"),
}


@dataclass(frozen=True, slots=True)
class _Deed:
    """One thing that a fighter did or suffered. Of those with the same `topic`, only the last is told."""

    weight: int
    text: Text
    topic: str = ""


def highlight(record: TurnRecord, view: FightView) -> Text:
    """The one thing about a turn that matters most."""
    events = record["events"]
    attacks = [event for event in events if event["kind"] in ("shot", "throw")]
    for event in reversed(events):
        who = fighter(view, event["p"])
        match event:
            case {"kind": "wound", "result": "kill"}:
                return msg("{who} is killed.", who=who)
            case {"kind": "pass_out"}:
                return msg("{who} passes out.", who=who)
            case {"kind": "run_away"}:
                return msg("{who} flees the town.", who=who)
    hits = [event for event in attacks if event["hit"] != deck.MISS]
    for event in sorted(hits, key=lambda hit: hit["hit"] != deck.BULLSEYE):
        names = {"who": fighter(view, event["p"]), "target": fighter(view, event["target"])}
        if event["hit"] == deck.BULLSEYE:
            return msg("Bullseye! {who} hits {target}.", **names)
        if any((other["p"], other["target"]) == (event["target"], event["p"]) for other in hits):
            return msg("{who} and {target} hit each other.", **names)
        return msg("{who} hits {target}.", **names)
    if caught := [fighter(view, event["p"]) for event in events if event["reason"] == "sundown"]:
        return msg("Sundown catches {players}.", players=Joined(caught))
    if len({event["p"] for event in attacks}) == 1:
        return msg("{who} misses.", who=fighter(view, attacks[0]["p"]))
    return msg("Every shot misses.") if attacks else msg("No shots in turn {turn}.", turn=record["turn"])


def tell(record: TurnRecord, view: FightView) -> list[Text]:
    """A line for each fighter. Those who were hit come last, so that a wound follows its shot."""
    events = record["events"]
    seats = [seat for seat, sheet in enumerate(record["start"]) if sheet["status"] == "alive"]
    harms = ("wound", "lose_heart")
    hit_at = {event["p"]: index for index, event in enumerate(events, 1) if event["kind"] in harms}
    deeds = {
        seat: _deeds_of(seat, record, view) for seat in sorted(seats, key=lambda each: hit_at.get(each, 0))
    }
    if not any(deeds.values()):
        return [msg("Nobody moves a muscle.")]
    return [
        msg("{who} {deeds}.", who=fighter(view, seat), deeds=Joined(told or [msg("holds still")]))
        for seat, told in deeds.items()
    ]


def _deeds_of(seat: int, record: TurnRecord, view: FightView) -> list[Text]:
    """A fighter's deeds in order, without the slightest if there are too many."""
    actions = iter(plans.merged(plans.parse(record["plans"][seat])))
    told: dict[object, _Deed] = {}
    for index, event in enumerate(record["events"]):
        if event["p"] != seat or "fate" in told:
            continue
        # Each action that is played or cancelled logs exactly one event with its code.
        action = next(actions, None) if event["action"] not in ("", "gun_move") else None
        intent = (INTENTS.get(action.option) or INTENTS.get(action.code)) if action else None
        for deed in _deeds(event, intent, view):
            if deed.topic == "time" and "time" in told:  # What came after the first did not fit either.
                continue
            told.pop(deed.topic, None)
            if deed.topic == "fate":  # That says enough of the hit that brought it.
                told.pop("wound", None)
            told[deed.topic or index] = deed
    deeds = list(told.values())
    room = max(MOST_DEEDS, sum(deed.weight == VITAL for deed in deeds))
    kept = sorted(range(len(deeds)), key=lambda index: deeds[index].weight)[:room]
    return [deeds[index].text for index in sorted(kept)]


def _deeds(event: LogEntry, intent: Text | None, view: FightView) -> Iterator[_Deed]:
    where = event["to"]
    match event:
        case {"kind": "shot" | "throw"}:
            yield _Deed(VITAL, _attack(event, fighter(view, event["target"])))
        case {"kind": "aim"}:
            target = fighter(view, event["target"]) if event["target"] >= 0 else where
            yield _Deed(VITAL, msg("aims at {target}", target=target), "aim")
        case {"kind": "wound", "result": "kill"}:
            yield _Deed(VITAL, Bold(msg("is killed")), "fate")
        case {"kind": "pass_out"}:
            yield _Deed(VITAL, Bold(msg("passes out")), "fate")
        case {"kind": "run_away"}:
            yield _Deed(VITAL, Bold(msg("flees the town")), "fate")
        case {"kind": "lose_heart", "reason": "sundown"}:
            yield _Deed(VITAL, Bold(msg("loses a heart to sundown")))
        case {"kind": "wound" | "lose_heart"}:
            yield _Deed(NOTABLE, msg("is hit"), "wound")
        case {"kind": "serious_check"}:
            yield _Deed(NOTABLE, msg("is bleeding badly"))
        case {"kind": "malfunction", "result": "jams"}:
            yield _Deed(NOTABLE, msg("jams the gun"))
        case {"kind": "malfunction", "result": "explodes"}:
            yield _Deed(NOTABLE, msg("loses the gun, which blows apart"))
        case {"kind": "wild_shot"}:
            yield _Deed(ROUTINE, msg("fires by accident"), "wild")
        case {"kind": "drop_gun", "reason": "gun_move" | ""}:
            yield _Deed(NOTABLE, msg("drops a gun"), "gun lost")
        case {"kind": "flip", "action": ""}:
            yield _Deed(NOTABLE, msg("falls down"), "posture")
        case {"kind": "flip"}:
            yield _Deed(ROUTINE, msg("gets down") if event["down"] else msg("gets up"), "posture")
        case {"kind": "move", "reason": ""}:
            text = msg("crawls to {hex}", hex=where) if event["down"] else msg("moves to {hex}", hex=where)
            yield _Deed(ROUTINE, text, "move")
        case {"kind": "turn", "reason": ""}:
            yield _Deed(SLIGHT, msg("turns {arrow}", arrow=ARROWS[event["facing"]]), "turn")
        case {"kind": "draw", "from": origin} if origin not in ("ground", "holstered"):
            yield _Deed(ROUTINE, msg("changes grip on the gun"))
        case {"kind": "draw"}:
            yield _Deed(ROUTINE, msg("picks up a gun") if event["from"] == "ground" else msg("draws a gun"))
        case {"kind": "cock"}:
            yield _Deed(SLIGHT, msg("cocks the gun"), "cock")
        case {"kind": "uncock"}:
            yield _Deed(SLIGHT, msg("uncocks the gun"), "cock")
        case {"kind": "load"}:
            yield _Deed(ROUTINE, msg("loads a shell"))
        case {"kind": "cancel", "reason": "time"} if intent:
            yield _Deed(NOTABLE, msg("is too delayed {intent}", intent=intent), "time")
        case {"kind": "cancel" | "nothing", "reason": reason} if intent and reason in SETBACKS:
            text = msg("fails {intent} ({why})", intent=intent, why=SETBACKS[reason])
            yield _Deed(NOTABLE, text, "setback")


def _attack(event: LogEntry, target: Text) -> Text:
    is_shot = event["kind"] == "shot"
    if event["hit"] in WOUNDS:
        values = {"target": target, "part": WOUNDS[event["hit"]]}
        return Bold(
            msg("shoots {target} in {part}", **values)
            if is_shot
            else msg("throws a gun and hits {target} in {part}", **values)
        )
    if event["hit"] != deck.MISS:
        hit = (
            msg("shoots {target}", target=target)
            if is_shot
            else msg("hits {target} with a thrown gun", target=target)
        )
        return Bold(Joined([hit, "💔" * hearts.cost_of(event["hit"])], " "))
    if event["reason"] == "misfire":
        return msg("pulls the trigger, but the gun misfires")
    return (
        msg("shoots at {target} and misses", target=target)
        if is_shot
        else msg("throws a gun at {target} and misses", target=target)
    )
