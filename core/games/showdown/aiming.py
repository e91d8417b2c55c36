"""Taking aim, and the two moments at which aim is checked."""

from core.games.showdown import board
from core.games.showdown.guns import unusable
from core.games.showdown.plans import Action, Target
from core.games.showdown.scene import Scene
from core.games.showdown.sheets import Sheet
from core.games.showdown.tables import CHARACTER


def aim(scene: Scene, seat: int, action: Action) -> None:
    sheet, target = scene.sheets[seat], action.target
    assert target is not None
    if fault := unusable(sheet.ready_gun, "broken"):
        scene.cancel(seat, action, fault)
    elif isinstance(target, int) and not scene.sheets[target].is_alive:
        scene.cancel(seat, action, "no_target")
    elif not scene.covers(seat, target):
        scene.cancel(seat, action, "out_of_zone")
    elif blocker := scene.blocker(seat, target):
        scene.cancel(seat, action, "no_los", to=blocker)
    else:
        sheet.aim = min(CHARACTER["max_aim"], sheet.aim + CHARACTER["aim_step"])
        _point_at(sheet, target)
        scene.log(seat, "aim", action=action.code, to=scene.hex_of(target), target=sheet.aim_at, n=sheet.aim)


def check_as_action_comes_up(scene: Scene, seat: int, action: Action) -> None:
    sheet = scene.sheets[seat]
    if not sheet.aim or action.code == "turn":
        return
    if action.target is None:
        scene.lose_aim(seat, "reveal")
        return
    old, new = scene.hex_of(_aimed_at(sheet)), scene.hex_of(action.target)
    if board.distance(old, new) > 1:
        scene.lose_aim(seat, "transfer")
    elif (old == sheet.hex) != (new == sheet.hex):
        scene.lose_aim(seat, "own_hex")
    elif action.is_attack:
        _point_at(sheet, action.target)


def check_as_segment_closes(scene: Scene, seat: int) -> None:
    sheet = scene.sheets[seat]
    if not sheet.aim:
        return
    target = _aimed_at(sheet)
    if isinstance(target, int) and not scene.sheets[target].is_alive:
        if scene.sheets[target].status == "ran_away":
            scene.lose_aim(seat, "no_target")
    elif not scene.covers(seat, target):
        scene.lose_aim(seat, "out_of_zone")
    elif blocker := scene.blocker(seat, target):
        scene.lose_aim(seat, "no_los", to=blocker)


def _aimed_at(sheet: Sheet) -> Target:
    return sheet.aim_hex or sheet.aim_at


def _point_at(sheet: Sheet, target: Target) -> None:
    sheet.aim_at, sheet.aim_hex = (target, "") if isinstance(target, int) else (-1, target)
