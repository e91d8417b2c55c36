"""Taking aim, and the two moments at which aim is checked."""

from core.games.showdown import board
from core.games.showdown.guns import unusable
from core.games.showdown.plans import Action, Target
from core.games.showdown.rule_data import CHARACTER
from core.games.showdown.sheets import CharacterSheet
from core.games.showdown.turn_state import TurnState


def aim(state: TurnState, seat: int, action: Action) -> None:
    sheet, target = state.sheets[seat], action.target
    assert target is not None
    if fault := unusable(sheet.ready_gun, "broken"):
        state.cancel(seat, action, fault)
    elif isinstance(target, int) and not state.sheets[target].is_alive:
        state.cancel(seat, action, "no_target")
    elif not state.covers(seat, target):
        state.cancel(seat, action, "out_of_zone")
    elif blocker := state.blocker(seat, target):
        state.cancel(seat, action, "no_los", to=blocker)
    else:
        sheet.aim = min(CHARACTER["max_aim"], sheet.aim + CHARACTER["aim_step"])
        _point_at(sheet, target)
        state.log(seat, "aim", action=action.code, to=state.hex_of(target), target=sheet.aim_at, n=sheet.aim)


def check_as_action_comes_up(state: TurnState, seat: int, action: Action) -> None:
    sheet = state.sheets[seat]
    if not sheet.aim or action.code == "turn":
        return
    if action.target is None:
        state.lose_aim(seat, "reveal")
        return
    old, new = state.hex_of(_aimed_at(sheet)), state.hex_of(action.target)
    if board.distance(old, new) > 1:
        state.lose_aim(seat, "transfer")
    elif (old == sheet.hex) != (new == sheet.hex):
        state.lose_aim(seat, "own_hex")
    elif action.is_attack:
        _point_at(sheet, action.target)


def check_as_segment_closes(state: TurnState, seat: int) -> None:
    sheet = state.sheets[seat]
    if not sheet.aim:
        return
    target = _aimed_at(sheet)
    if isinstance(target, int) and not state.sheets[target].is_alive:
        if state.sheets[target].status == "ran_away":
            state.lose_aim(seat, "no_target")
    elif not state.covers(seat, target):
        state.lose_aim(seat, "out_of_zone")
    elif blocker := state.blocker(seat, target):
        state.lose_aim(seat, "no_los", to=blocker)


def _aimed_at(sheet: CharacterSheet) -> Target:
    return sheet.aim_hex or sheet.aim_at


def _point_at(sheet: CharacterSheet, target: Target) -> None:
    sheet.aim_at, sheet.aim_hex = (target, "") if isinstance(target, int) else (-1, target)
