"""Reading a plan, and judging it on the state at the start of its turn."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate
from typing import Any, TypeAlias

from core.api import Refusal
from core.games.showdown import board
from core.games.showdown.rule_data import CARDS, GUNS, PLAN
from core.games.showdown.sheets import READY, CharacterSheet, Street

Target: TypeAlias = int | str  # A seat or a hex.
SIDES: dict[str, dict[str, Any]] = CARDS["sides"]
TARGETED = ("aim", "shoot", "throw")
ID = "[1-9][0-9]*"
TARGET = re.compile(rf"@(0|{ID})|[A-Z](?:0|{ID})")
GUN_CHOICE = re.compile(rf"(g?)({ID}):([02])")
GUN_MOVE = re.compile(rf"h({ID}):([0g])")


@dataclass(frozen=True, slots=True)
class GunMove:
    """Dropping a gun, or taking it from both hands to one. It takes no time."""

    gun_id: int
    drops: bool

    def __str__(self) -> str:
        return f"h{self.gun_id}:{'g' if self.drops else '0'}"

    @classmethod
    def read(cls, entry: str) -> "GunMove | None":
        found = GUN_MOVE.fullmatch(entry)
        return cls(int(found[1]), found[2] == "g") if found else None


@dataclass(frozen=True, slots=True)
class Action:
    """One entry of a plan, with the gun moves before it.

    `option` is a relative direction, one of the side's options, or a draw's destination.
    """

    entry: str
    side: str
    code: str = ""
    cost: int = 0
    option: str = ""
    target: Target | None = None
    gun_id: int = 0
    from_ground: bool = False
    strength: str = ""
    gun_moves: tuple[GunMove, ...] = ()

    @property
    def is_attack(self) -> bool:
        return self.option in ("shoot", "throw")


Plan: TypeAlias = tuple[Action, ...]


@lru_cache(maxsize=4096)
def parse(text: str) -> Plan:
    """Read a plan's text. It refuses `bad_syntax` only; `check` does the rest."""
    _check_length(text)
    actions: list[Action] = []
    moves: list[GunMove] = []
    for entry in text.split(",") if text else ():
        if move := GunMove.read(entry):
            moves.append(move)
            if len(moves) > PLAN["max_gun_moves_per_action"]:
                raise Refusal("bad_syntax", "gun_moves", entry=entry, most=PLAN["max_gun_moves_per_action"])
            continue
        actions.append(replace(_action(entry), gun_moves=tuple(moves)))
        moves = []
        if len(actions) > PLAN["max_actions"]:
            raise Refusal("bad_syntax", "actions", entry=entry, most=PLAN["max_actions"])
    if moves:
        raise Refusal("bad_syntax", "last_gun_move", entry=str(moves[-1]))
    plan = tuple(actions)
    # The canonical form is stored and read again, and a bare `7b` makes it longer than the text.
    _check_length(canonical(plan))
    return plan


def canonical(plan: Plan) -> str:
    return ",".join(str(entry) for action in plan for entry in (*action.gun_moves, action.entry))


def check(text: str, street: Street, seat: int) -> Plan:
    """Read a plan and check that this seat may play it, or raise the first refusal that applies."""
    plan = parse(text)
    for code, action in _faults(plan, street, seat):
        raise Refusal(code, entry=action.entry, budget=budget(street.sheets[seat]))
    return plan


def is_legal(text: str, street: Street, seat: int) -> bool:
    try:
        check(text, street, seat)
    except Refusal:
        return False
    return True


def budget(sheet: CharacterSheet) -> int:
    """The time slots that a character has for this turn."""
    return max(0, PLAN["time_points"] - sheet.delay)


def merged(plan: Plan) -> list[Action]:
    """A plan's actions as they are played, where Strength and its Throw are one."""
    actions: list[Action] = []
    for action in plan:
        if actions and actions[-1].code == "strength":
            strength = actions.pop()
            moves = strength.gun_moves + action.gun_moves
            action = replace(
                action, cost=strength.cost + action.cost, strength=strength.option, gun_moves=moves
            )
        actions.append(action)
    return actions


def plays_foot(plan: Plan) -> bool:
    return any(SIDES[action.side]["foot"] for action in plan)


def plays_run(plan: Plan) -> bool:
    return any(action.code == "run" for action in plan)


def _check_length(text: str) -> None:
    if len(text) > PLAN["max_chars"]:
        raise Refusal("bad_syntax", "length", most=PLAN["max_chars"])


def _action(entry: str) -> Action:
    name, colon, choice = entry.partition(":")
    if name in CARDS["reserved"] and not colon:
        return Action(entry, name)
    if name not in SIDES:
        raise Refusal("bad_syntax", entry=entry)
    side = SIDES[name]
    action, kind = Action(entry, name, side["action"], side["cost"]), side["choice"]
    if kind == "none" and not colon:
        return action
    if kind in ("forward", "backward") and choice in CARDS[kind]:
        return replace(action, option=choice)
    if kind == "gun" and (gun := GUN_CHOICE.fullmatch(choice)):
        return replace(
            action, from_ground=bool(gun[1]), gun_id=int(gun[2]), option=GUNS["hand_codes"][gun[3]]
        )
    option, aimed, named = (choice if colon else side.get("default", "")).partition(":")
    if option in side.get("options", ()):
        if option in TARGETED and (target := TARGET.fullmatch(named)):
            return replace(action, option=option, target=named if target[1] is None else int(target[1]))
        if option not in TARGETED and not aimed:
            return replace(action, option=option, entry=name if option == "nothing" else f"{name}:{option}")
    raise Refusal("bad_syntax", "choice", entry=entry, side=name)


def _faults(plan: Plan, street: Street, seat: int) -> Iterator[tuple[str, Action]]:
    sheet, codes = street.sheets[seat], [action.code for action in plan]
    cards = [action.side[:-1] for action in plan]
    yield from (("unavailable", action) for action in plan if not action.code)
    yield from (("card_reused", action) for index, action in enumerate(plan) if cards[index] in cards[:index])
    for index, action in enumerate(plan):
        if action.code == "strength" and codes[index + 1 : index + 2] != ["throw"]:
            yield "strength_alone", action
    for action in plan:
        if action.code == "draw_and_cock" and (fault := _draw_fault(action, sheet, street)):
            yield fault, action
    spent = accumulate(action.cost for action in plan)
    yield from (
        ("over_budget", action) for action, total in zip(plan, spent, strict=True) if total > budget(sheet)
    )
    yield from _needs(plan, codes, "run", "advance")
    yield from _needs(plan, codes, "sprint", "run")
    yield from (
        ("sprint_needs_speed", action)
        for action in plan
        if action.code == "sprint" and not sheet.ran_last_turn
    )
    yield from (("bad_target", action) for action in plan if not _is_target(action.target, street, seat))


def _needs(plan: Plan, codes: Sequence[str], code: str, other: str) -> Iterator[tuple[str, Action]]:
    return (
        (f"{code}_needs_{other}", action) for action in plan if action.code == code and other not in codes
    )


def _draw_fault(action: Action, sheet: CharacterSheet, street: Street) -> str | None:
    own = None if action.from_ground else sheet.gun(action.gun_id)
    if not (any(gun.id == action.gun_id for gun in street.ground) if action.from_ground else own):
        return "no_such_gun"
    if own and own.location == action.option:
        return "already_there"
    in_the_way = [*READY, "other_hand"] if action.option == "both_hands" else READY
    return "hand_full" if any(gun is not own and gun.location in in_the_way for gun in sheet.guns) else None


def _is_target(target: Target | None, street: Street, seat: int) -> bool:
    if isinstance(target, int):
        return target != seat and target < len(street.sheets)
    return target is None or board.is_open(target)
