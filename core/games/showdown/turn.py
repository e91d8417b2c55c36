"""Resolving a turn: its start, five segments and its end."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import multimode

from core.games.showdown import aiming, attacks, deck, guns, moving, scoring, wounds
from core.games.showdown.delays import fatigue_cards
from core.games.showdown.plans import Action, Plan
from core.games.showdown.records import LogEntry
from core.games.showdown.scene import Scene
from core.games.showdown.scoring import Award
from core.games.showdown.sheets import Street
from core.games.showdown.tables import CHARACTER, PLAN

SEGMENTS = PLAN["segments"]
ATTACK_STEP, CLOSING_STEP, FIRST_SEAT_STEP = 1, 2, 3


def _spend_time(scene: Scene, seat: int, action: Action) -> None:
    scene.log(seat, "nothing", action=action.code)


# By option where a side has several uses, and otherwise by action code.
PLAYS: dict[str, Callable[[Scene, int, Action], None]] = {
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
    street: Street
    cards: list[int]
    events: list[LogEntry]
    awards: list[Award]
    end_reason: str


def resolve(
    street: Street, plans: Sequence[Plan], cards: Iterator[int], *, is_last: bool = False
) -> Resolved:
    scene = Scene(street, plans, cards)
    play_out(scene)
    _recover(scene)
    if is_last and len(scene.alive) > 1:
        _bleed_out(scene)

    after = scene.street()
    reason = {0: "all_down", 1: "last_standing"}.get(len(after.alive), "max_turns" if is_last else "")
    awards = [*scoring.for_turn(street, after, scene.killers), *(scoring.for_ending(after) if reason else ())]
    for award in awards:
        scene.log(award.p, "vp", reason=award.reason, n=award.points)
    return Resolved(after, scene.cards, scene.events, awards, reason)


def play_out(scene: Scene, apply_hits: Callable[[Scene], None] = wounds.apply_hits) -> None:
    """From the start of the turn until its time has run out."""
    for seat in scene.alive:
        fatigue_cards(scene, seat, scene.sheets[seat].givers("serious"), "serious")
    _count_delay(scene)
    for seat in scene.alive:
        _come_up(scene, seat)
    for segment in range(1, SEGMENTS + 1):
        scene.seg = segment
        _play_due_actions(scene)
        scene.step = CLOSING_STEP
        moving.crowding(scene)
        apply_hits(scene)
        for seat in scene.alive:
            aiming.check_as_segment_closes(scene, seat)
        _count_delay(scene)
    scene.seg, scene.step = SEGMENTS + 1, 0
    for seat in scene.alive:
        for action in scene.queues[seat]:
            scene.cancel(seat, action, "time")


def _play_due_actions(scene: Scene) -> None:
    scene.moved = set()
    due = [
        (seat, queue[0])
        for seat in scene.alive
        if (queue := scene.queues[seat])
        and scene.spent[seat] + queue[0].cost + scene.sheets[seat].delay <= scene.seg
    ]
    for seat, action in sorted(due, key=lambda pair: not pair[1].is_attack):
        scene.step = ATTACK_STEP if action.is_attack else FIRST_SEAT_STEP + seat
        PLAYS[action.option if action.option in PLAYS else action.code](scene, seat, action)
        scene.spent[seat] += scene.queues[seat].pop(0).cost
        _come_up(scene, seat)


def _come_up(scene: Scene, seat: int) -> None:
    if scene.queues[seat] and scene.sheets[seat].is_alive:
        action = scene.queues[seat][0]
        for move in action.gun_moves:
            guns.move_gun(scene, seat, move)
        aiming.check_as_action_comes_up(scene, seat, action)


def _count_delay(scene: Scene) -> None:
    for seat, sheet in enumerate(scene.sheets):
        sheet.delay += scene.gained[seat]
        scene.gained[seat] = 0


def _recover(scene: Scene) -> None:
    for seat, sheet in enumerate(scene.sheets):
        sheet.delay //= 2
        sheet.ran_last_turn = scene.played_run[seat]
    for seat in scene.alive:
        sheet = scene.sheets[seat]
        sheet.turns_exhausted = sheet.turns_exhausted + 1 if sheet.delay > sheet.endurance else 0
        if sheet.turns_exhausted >= CHARACTER["exhausted_turns"]:
            scene.log(seat, "pass_out", down=True)
            scene.collapse(seat, "passed_out")


def _bleed_out(scene: Scene) -> None:
    for seat in scene.alive:
        sheet = scene.sheets[seat]
        if not sheet.serious:
            continue
        card = scene.draw()
        total = sheet.serious + deck.read(card, "delay")[0]
        scene.log(seat, "serious_check", card=card, n=total)
        if total >= CHARACTER["fatal_serious_total"]:
            givers = [giver for giver in sheet.givers("serious") if giver is not None]
            wounds.kill(scene, seat, multimode(givers))
