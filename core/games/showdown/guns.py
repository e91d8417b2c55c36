"""Drawing, cocking, loading and gun moves."""

from core.games.showdown.plans import Action, GunMove
from core.games.showdown.sheets import READY, Gun
from core.games.showdown.turn_state import TurnState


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


def draw(state: TurnState, seat: int, action: Action) -> None:
    sheet = state.sheets[seat]
    if action.from_ground:
        gun, origin = _pick_up(state, seat, action.gun_id), "ground"
    else:
        gun = sheet.gun(action.gun_id)
        origin = gun.location if gun else ""
    if gun is None or origin == action.option:
        state.cancel(seat, action, "no_gun")
        return
    gun.location = action.option
    gun.cocked = gun.cocked or not (gun.jammed or gun.exploded)
    ground_id, result = action.gun_id if action.from_ground else 0, "jammed" if gun.jammed else ""
    state.log(seat, "draw", gun, origin, action=action.code, to=gun.location, n=ground_id, result=result)


def cock(state: TurnState, seat: int, action: Action) -> None:
    """Cock or uncock the gun in hand."""
    gun, cocking = state.sheets[seat].ready_gun, action.option == "cock"
    fault = unusable(gun, "broken", "jammed") if cocking else unusable(gun, "broken")
    if fault or gun is None:
        state.cancel(seat, action, fault)
        return
    gun.cocked = cocking
    state.log(seat, action.option, gun, action=action.code)


def load(state: TurnState, seat: int, action: Action) -> None:
    gun = state.sheets[seat].gun_in("both_hands")
    fault = unusable(gun, "broken", "full")
    if fault or gun is None:
        state.cancel(seat, action, fault)
        return
    gun.shells, gun.cocked = gun.shells + 1, False
    cleared = gun.jammed and gun.shells == gun.capacity
    gun.jammed = gun.jammed and not cleared
    state.log(seat, "load", gun, action=action.code, n=gun.shells, result="unjammed" if cleared else "")


def move_gun(state: TurnState, seat: int, move: GunMove) -> None:
    sheet = state.sheets[seat]
    gun = sheet.gun(move.gun_id)
    if gun is None or (gun.location == "holstered" if move.drops else gun.location != "both_hands"):
        reason = "no_gun" if gun is None else "not_in_hand" if move.drops else "not_both"
        state.log(seat, "cancel", action="gun_move", gunId=move.gun_id, reason=reason)
    elif move.drops:
        was_ready = gun.location in READY
        state.go_off(seat, gun)
        state.land(seat, gun, sheet.hex, "gun_move")
        if was_ready:
            state.lose_aim(seat, "gun_dropped")
    else:
        gun.location = "gun_hand"
        state.log(seat, "move_gun", gun, "both_hands", to="gun_hand")


def _pick_up(state: TurnState, seat: int, ground_id: int) -> Gun | None:
    sheet = state.sheets[seat]
    lying = next((each for each in state.ground if each.id == ground_id and each.hex == sheet.hex), None)
    if lying is None:
        return None
    state.ground.remove(lying)
    gun = lying.gun.copy()
    gun.id = max((carried.id for carried in sheet.guns), default=0) + 1
    sheet.guns.append(gun)
    return gun
