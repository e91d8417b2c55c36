"""Drawing, cocking, loading and gun moves."""

from core.games.showdown.plans import Action, GunMove
from core.games.showdown.scene import Scene
from core.games.showdown.sheets import READY, Gun


def unusable(gun: Gun | None, *faults: str) -> str:
    """The first reason, of `no_gun` and these, why the gun cannot be used."""
    if gun is None:
        return "no_gun"
    holds = {
        "broken": gun.exploded,
        "jammed": gun.jammed,
        "empty": not gun.shells,
        "not_cocked": not gun.cocked,
        "full": gun.shells >= gun.capacity,
    }
    return next((fault for fault in faults if holds[fault]), "")


def draw(scene: Scene, seat: int, action: Action) -> None:
    sheet = scene.sheets[seat]
    if action.from_ground:
        gun, origin = _pick_up(scene, seat, action.gun_id), "ground"
    else:
        gun = sheet.gun(action.gun_id)
        origin = gun.location if gun else ""
    if gun is None or origin == action.option:
        scene.cancel(seat, action, "no_gun")
        return
    gun.location = action.option
    gun.cocked = gun.cocked or not (gun.jammed or gun.exploded)
    ground_id, result = action.gun_id if action.from_ground else 0, "jammed" if gun.jammed else ""
    scene.log(seat, "draw", gun, origin, action=action.code, to=gun.location, n=ground_id, result=result)


def cock(scene: Scene, seat: int, action: Action) -> None:
    """Or uncock."""
    gun, cocking = scene.sheets[seat].ready_gun, action.option == "cock"
    fault = unusable(gun, "broken", "jammed") if cocking else unusable(gun, "broken")
    if fault or gun is None:
        scene.cancel(seat, action, fault)
        return
    gun.cocked = cocking
    scene.log(seat, action.option, gun, action=action.code)


def load(scene: Scene, seat: int, action: Action) -> None:
    gun = scene.sheets[seat].gun_in("both_hands")
    fault = unusable(gun, "broken", "full")
    if fault or gun is None:
        scene.cancel(seat, action, fault)
        return
    gun.shells, gun.cocked = gun.shells + 1, False
    cleared = gun.jammed and gun.shells == gun.capacity
    gun.jammed = gun.jammed and not cleared
    scene.log(seat, "load", gun, action=action.code, n=gun.shells, result="unjammed" if cleared else "")


def move_gun(scene: Scene, seat: int, move: GunMove) -> None:
    sheet = scene.sheets[seat]
    gun = sheet.gun(move.gun_id)
    if gun is None or (gun.location == "holstered" if move.drops else gun.location != "both_hands"):
        reason = "no_gun" if gun is None else "not_in_hand" if move.drops else "not_both"
        scene.log(seat, "cancel", action="gun_move", gunId=move.gun_id, reason=reason)
    elif move.drops:
        was_ready = gun.location in READY
        scene.go_off(seat, gun)
        scene.land(seat, gun, sheet.hex, "gun_move")
        if was_ready:
            scene.lose_aim(seat, "gun_dropped")
    else:
        gun.location = "gun_hand"
        scene.log(seat, "move_gun", gun, "both_hands", to="gun_hand")


def _pick_up(scene: Scene, seat: int, ground_id: int) -> Gun | None:
    sheet = scene.sheets[seat]
    lying = next((each for each in scene.ground if each.id == ground_id and each.hex == sheet.hex), None)
    if lying is None:
        return None
    scene.ground.remove(lying)
    gun = lying.gun.copy()
    gun.id = max((carried.id for carried in sheet.guns), default=0) + 1
    sheet.guns.append(gun)
    return gun
