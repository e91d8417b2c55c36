"""What a plan would do if everyone else stood still and no card went badly."""

from dataclasses import dataclass
from functools import cache
from itertools import repeat

from core.games.showdown import deck
from core.games.showdown.plans import Action, Plan, merged
from core.games.showdown.records import BLANK_ENTRY, LogEntry
from core.games.showdown.sheets import CharacterSheet, Street
from core.games.showdown.turn import play_out
from core.games.showdown.turn_state import TurnState

HARMLESS_CARD = 1  # No delay, no misfire, and a thrown gun stays where it was aimed.


@dataclass(frozen=True, slots=True)
class PreviewedAction:
    """One action and its entry in the log.

    `percent` is an attack's chance to hit, and `fails` is why nothing came of it.
    """

    action: Action
    event: LogEntry
    percent: int | None

    @property
    def fails(self) -> str:
        return self.event["reason"] if self.event["kind"] in ("cancel", "nothing", "shot", "throw") else ""


@dataclass(frozen=True, slots=True)
class Preview:
    """A plan's actions as they would go, its character afterwards, and that character's log."""

    actions: list[PreviewedAction]
    sheet: CharacterSheet
    events: list[LogEntry]

    @property
    def works(self) -> bool:
        return self.sheet.is_alive and not any(previewed.fails for previewed in self.actions)


def preview_plan(street: Street, seat: int, plan: Plan) -> Preview:
    """Play one seat's plan alone, with harmless cards."""
    plans = [plan if each == seat else () for each in range(len(street.sheets))]
    state = TurnState(street, plans, repeat(HARMLESS_CARD))
    play_out(state, apply_hits=lambda played: played.hits.clear())
    events = [BLANK_ENTRY | event for event in state.events if event["p"] == seat]
    # Each action that is played or cancelled logs exactly one event with its code.
    outcomes = [event for event in events if event["action"] not in ("", "gun_move")]
    actions = [
        PreviewedAction(action, event, _percent(event, street))
        for action, event in zip(merged(plan), outcomes, strict=False)
    ]
    return Preview(actions, state.sheets[seat], events)


@cache
def hit_chance(
    weapon: str,
    aim_time: int,
    distance: int,
    *,
    down: bool,
    moved: bool = False,
    ran: bool = False,
    bonus: int = 0,
) -> float:
    results = deck.results(aim_time, distance, moved=moved, ran=ran, down=down, bonus=bonus)
    # A throw draws again after a misfire's card, where a shot has missed.
    return sum(result != deck.MISS for result in results) / len(deck.CARDS if weapon == "shot" else results)


def _percent(event: LogEntry, street: Street) -> int | None:
    if event["kind"] not in ("shot", "throw") or event["reason"]:
        return None
    down = street.sheets[event["target"]].down
    return round(100 * hit_chance(event["kind"], event["n"], event["range"], down=down, bonus=street.bonus))
