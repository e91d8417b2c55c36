"""A player's own plan as the board shows it: in the five slots, and on the map."""

from collections.abc import Iterator

from bots.api import Fields, Percent, Text, cmsg, msg
from bots.games.showdown import builder, offers
from bots.games.showdown.drafts import Draft
from bots.games.showdown.pictures import captions
from bots.games.showdown.pictures.plan import hexes_covered
from core.games.showdown import plans
from core.games.showdown.preview import Preview
from core.games.showdown.rule_data import PLAN
from core.games.showdown.sheets import CharacterSheet
from core.games.showdown.views import FightView

SLOTS: int = PLAN["time_points"]


def plan(view: FightView, draft: Draft) -> Fields:
    played, start = draft.preview(), draft.street.sheets[draft.seat]
    end = played.sheet
    gun_moves = [*(move for action in draft.actions for move in action.gun_moves), *draft.loose_moves]
    notes = builder.outcome_lines(draft) if draft.steps else builder.sundown_warning(draft, start)
    return {
        "slots": list(_slots(view, draft, played)),
        "path": [start.hex, *(event["to"] for event in played.events if event["kind"] == "move")],
        "end": {"hex": end.hex, "facing": end.facing, "down": end.down},
        "zone": hexes_covered(end) if end.is_alive else [],
        "sights": list(_sights(start, played)),
        "notes": [*map(offers.describe_gun_move, gun_moves), *notes],
    }


def _slots(view: FightView, draft: Draft, played: Preview) -> Iterator[Fields]:
    """The timeline's blocks in order. An action spans the slots that it takes, and lands in the last."""
    used = 0
    for previewed, label in zip(played.actions, builder.labels(view, draft), strict=True):
        action, event = previewed.action, previewed.event
        if previewed.fails == "time":
            continue
        if (delay := event["seg"] - action.cost - used) > 0:
            yield _block(delay, "delay", msg("Delay"))
            used += delay
        kind = "fails" if previewed.fails else "attack" if action.is_attack else "action"
        word = captions.action_word(action, ends_down=event["down"])
        is_narrow = action.cost == 1 and previewed.percent is not None
        detail = Percent((previewed.percent or 0) / 100) if is_narrow else captions.action_detail(previewed)
        yield _block(action.cost, kind, word, detail, label)
        used += action.cost
    if played.actions and played.actions[-1].fails == "time":
        late = played.actions[-1].action
        word = captions.action_word(late, ends_down=played.sheet.down)
        yield _block(max(1, SLOTS - used), "fails", word, msg("Delay"))
        return
    if not played.actions and (delay := SLOTS - plans.budget(draft.street.sheets[draft.seat])):
        yield _block(delay, "delay", msg("Delay"))
        used += delay
    for _ in range(used, SLOTS):
        yield _block(1, "free", cmsg("a slot of time", "Free"))


def _block(span: int, kind: str, word: Text, detail: Text | None = None, label: Text | None = None) -> Fields:
    return {"span": span, "kind": kind, "word": word, "detail": detail or "", "label": label or word}


def _sights(start: CharacterSheet, played: Preview) -> Iterator[Fields]:
    """A line for each aim and attack that would work, from where it is made."""
    here = start.hex
    for previewed in played.actions:
        event = previewed.event
        if event["kind"] == "move":
            here = event["to"]
        elif previewed.action.target is not None and not previewed.fails:
            yield {"from": here, "to": event["to"], "fires": previewed.action.is_attack}
