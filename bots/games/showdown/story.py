"""A resolved turn, told in a few plain sentences."""

from collections.abc import Iterator
from dataclasses import dataclass

from bots.api import Bold, Joined, Text, msg
from bots.games.showdown.names import ARROWS, SETBACKS, fighter
from core.games.showdown.records import LogEntry, TurnRecord
from core.games.showdown.views import FightView

MOST_SENTENCES = 7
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


@dataclass(frozen=True, slots=True)
class _Sentence:
    """One thing to tell. Of a seat's sentences with the same `topic`, only the last is kept."""

    weight: int
    text: Text
    topic: str = ""


def tell(record: TurnRecord, view: FightView) -> list[Text]:
    """A turn's sentences in the order that things happened, without the slightest if there are too many."""
    told: dict[object, _Sentence] = {}
    for index, event in enumerate(record["events"]):
        for sentence in () if (event["p"], "fate") in told else _sentences(event, view):
            key = (event["p"], sentence.topic) if sentence.topic else index
            told.pop(key, None)
            told[key] = sentence
    sentences = list(told.values())
    kept = sorted(range(len(sentences)), key=lambda index: sentences[index].weight)[:MOST_SENTENCES]
    return [sentences[index].text for index in sorted(kept)] or [msg("Nobody moves a muscle.")]


def paragraph(record: TurnRecord, view: FightView) -> Text:
    return Joined(tell(record, view), " ")


def _sentences(event: LogEntry, view: FightView) -> Iterator[_Sentence]:
    who, where = fighter(view, event["p"]), event["to"]
    match event:
        case {"kind": "shot" | "throw"}:
            yield _attack(event, who, fighter(view, event["target"]))
        case {"kind": "wound", "result": "kill"}:
            yield _Sentence(VITAL, Bold(msg("{who} is killed.", who=who)), "fate")
        case {"kind": "pass_out"}:
            yield _Sentence(VITAL, Bold(msg("{who} passes out.", who=who)), "fate")
        case {"kind": "run_away"}:
            yield _Sentence(VITAL, Bold(msg("{who} flees the town.", who=who)), "fate")
        case {"kind": "serious_check"}:
            yield _Sentence(NOTABLE, msg("{who} is bleeding badly.", who=who))
        case {"kind": "malfunction", "result": "jams"}:
            yield _Sentence(NOTABLE, msg("The gun of {who} jams.", who=who))
        case {"kind": "malfunction", "result": "explodes"}:
            yield _Sentence(NOTABLE, msg("The gun of {who} blows apart.", who=who))
        case {"kind": "wild_shot"}:
            yield _Sentence(ROUTINE, msg("The gun of {who} goes off wild.", who=who), "wild")
        case {"kind": "drop_gun", "reason": "gun_move" | ""}:
            yield _Sentence(NOTABLE, msg("{who} drops a gun.", who=who), "gun lost")
        case {"kind": "flip", "action": ""}:
            yield _Sentence(NOTABLE, msg("{who} falls down.", who=who), "posture")
        case {"kind": "flip"}:
            text = (
                msg("{who} drops to the ground.", who=who)
                if event["down"]
                else msg("{who} gets up.", who=who)
            )
            yield _Sentence(ROUTINE, text, "posture")
        case {"kind": "move", "reason": ""}:
            crawls, moves = (
                msg("{who} crawls to {hex}.", who=who, hex=where),
                msg("{who} moves to {hex}.", who=who, hex=where),
            )
            yield _Sentence(ROUTINE, crawls if event["down"] else moves, "move")
        case {"kind": "turn", "reason": ""}:
            yield _Sentence(
                SLIGHT, msg("{who} turns {arrow}.", who=who, arrow=ARROWS[event["facing"]]), "turn"
            )
        case {"kind": "draw"}:
            text = (
                msg("{who} picks up a gun.", who=who)
                if event["from"] == "ground"
                else msg("{who} draws.", who=who)
            )
            yield _Sentence(ROUTINE, text)
        case {"kind": "aim"}:
            target = fighter(view, event["target"]) if event["target"] >= 0 else where
            yield _Sentence(ROUTINE, msg("{who} aims at {target}.", who=who, target=target), "attack")
        case {"kind": "cock"}:
            yield _Sentence(SLIGHT, msg("{who} cocks the gun.", who=who))
        case {"kind": "load"}:
            yield _Sentence(ROUTINE, msg("{who} loads a shell.", who=who))
        case {"kind": "cancel", "reason": "time"}:
            yield _Sentence(ROUTINE, msg("{who} runs out of time.", who=who), "time")
        case {"kind": "cancel" | "nothing", "reason": reason} if reason in SETBACKS:
            yield _Sentence(
                NOTABLE, msg("{who} is thwarted: {why}.", who=who, why=SETBACKS[reason]), "setback"
            )


def _attack(event: LogEntry, who: Text, target: Text) -> _Sentence:
    values = {"who": who, "target": target}
    if event["hit"] in WOUNDS:
        values["part"] = WOUNDS[event["hit"]]
        shot, thrown = (
            msg("{who} shoots {target} in {part}.", **values),
            msg("{who} throws a gun and hits {target} in {part}.", **values),
        )
        return _Sentence(VITAL, shot if event["kind"] == "shot" else thrown)
    if event["reason"] == "misfire":
        return _Sentence(NOTABLE, msg("{who} pulls the trigger, but the gun misfires.", **values))
    shot, thrown = (
        msg("{who} shoots at {target} and misses.", **values),
        msg("{who} throws a gun at {target} and misses.", **values),
    )
    return _Sentence(NOTABLE, shot if event["kind"] == "shot" else thrown)
