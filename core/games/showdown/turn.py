"""Resolving a turn: its start, five segments and its end."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import multimode

from core.games.showdown import aiming, attacks, deck, guns, hearts, moving, scoring, wounds
from core.games.showdown.delays import fatigue_cards
from core.games.showdown.plans import Action, Plan
from core.games.showdown.records import LogEntry
from core.games.showdown.rule_data import CHARACTER, PLAN
from core.games.showdown.scoring import Award
from core.games.showdown.sheets import Street
from core.games.showdown.turn_state import TurnState

SEGMENTS = PLAN["segments"]
ATTACK_STEP, CLOSING_STEP, FIRST_SEAT_STEP = 1, 2, 3


def _spend_time(state: TurnState, seat: int, action: Action) -> None:
    state.log(seat, "nothing", action=action.code)


# By option where a side has several uses, and otherwise by action code.
PLAYS: dict[str, Callable[[TurnState, int, Action], None]] = {
    **dict.fromkeys(("advance", "back_up", "run", "sprint"), moving.move),
    **dict.fromkeys(("turn", "spin_around"), moving.turn),
    **dict.fromkeys(("leap_drop", "get_up_down"), moving.flip),
    **dict.fromkeys(("cock", "uncock"), guns.cock),
    **dict.fromkeys(("shoot", "throw"), attacks.attack),
    "aim": aiming.aim,
    "draw_and_cock": guns.draw,
    "load": guns.load,
    "nothing": _spend_time,
}


@dataclass(frozen=True, slots=True)
class Resolved:
    """What came of a turn. `end_reason` is empty if the fight goes on."""

    street: Street
    cards: list[int]
    events: list[LogEntry]
    awards: list[Award]
    end_reason: str


def resolve(
    street: Street, plans: Sequence[Plan], cards: Iterator[int], *, is_last: bool = False
) -> Resolved:
    """Play everyone's plans for one turn, drawing from `cards`."""
    state = TurnState(street, plans, cards)
    play_out(state, hearts.apply_hits if street.is_hearts else wounds.apply_hits)
    hearts.close_in(state)
    _recover(state)
    if is_last and len(state.alive) > 1:
        _bleed_out(state)

    after = state.street()
    reason = {0: "all_down", 1: "last_standing"}.get(len(after.alive), "max_turns" if is_last else "")
    awards = [*scoring.for_turn(street, after, state.killers), *(scoring.for_ending(after) if reason else ())]
    for award in awards:
        state.log(award.p, "vp", reason=award.reason, n=award.points)
    return Resolved(after, state.cards, state.events, awards, reason)


def play_out(state: TurnState, apply_hits: Callable[[TurnState], None]) -> None:
    """Play a turn's actions, from its start until its time has run out."""
    for seat in state.alive:
        fatigue_cards(state, seat, state.sheets[seat].wounded_by("serious"), "serious")
    _count_delay(state)
    for seat in state.alive:
        _ready_next_action(state, seat)
    for segment in range(1, SEGMENTS + 1):
        state.seg = segment
        _play_due_actions(state)
        state.step = CLOSING_STEP
        moving.crowding(state)
        apply_hits(state)
        for seat in state.alive:
            aiming.check_as_segment_closes(state, seat)
        _count_delay(state)
    state.seg, state.step = SEGMENTS + 1, 0
    for seat in state.alive:
        for action in state.queues[seat]:
            state.cancel(seat, action, "time")


def _play_due_actions(state: TurnState) -> None:
    state.moved = set()
    due = [
        (seat, queue[0])
        for seat in state.alive
        if (queue := state.queues[seat])
        and state.spent[seat] + queue[0].cost + state.sheets[seat].delay <= state.seg
    ]
    for seat, action in sorted(due, key=lambda pair: not pair[1].is_attack):
        state.step = ATTACK_STEP if action.is_attack else FIRST_SEAT_STEP + seat
        PLAYS[action.option if action.option in PLAYS else action.code](state, seat, action)
        state.spent[seat] += state.queues[seat].pop(0).cost
        _ready_next_action(state, seat)


def _ready_next_action(state: TurnState, seat: int) -> None:
    """Make the gun moves that come before a seat's next action, and check that it keeps its aim."""
    if state.queues[seat] and state.sheets[seat].is_alive:
        action = state.queues[seat][0]
        for move in action.gun_moves:
            guns.move_gun(state, seat, move)
        aiming.check_as_action_comes_up(state, seat, action)


def _count_delay(state: TurnState) -> None:
    for seat, sheet in enumerate(state.sheets):
        sheet.delay += state.gained[seat]
        state.gained[seat] = 0


def _recover(state: TurnState) -> None:
    for seat, sheet in enumerate(state.sheets):
        sheet.delay //= 2
        sheet.ran_last_turn = state.played_run[seat]
    for seat in state.alive:
        sheet = state.sheets[seat]
        sheet.turns_exhausted = sheet.turns_exhausted + 1 if sheet.delay > sheet.endurance else 0
        if sheet.turns_exhausted >= CHARACTER["exhausted_turns"]:
            state.log(seat, "pass_out", down=True)
            state.collapse(seat, "passed_out")


def _bleed_out(state: TurnState) -> None:
    for seat in state.alive:
        sheet = state.sheets[seat]
        if not sheet.serious:
            continue
        card = state.draw()
        total = sheet.serious + deck.read(card, "delay")[0]
        state.log(seat, "serious_check", card=card, n=total)
        if total >= CHARACTER["fatal_serious_total"]:
            wounded_by = [giver for giver in sheet.wounded_by("serious") if giver is not None]
            wounds.kill(state, seat, multimode(wounded_by))
