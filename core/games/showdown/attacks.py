"""Shots and throws. Their hits wait until the segment closes."""

from core.games.showdown import board, deck
from core.games.showdown.guns import unusable
from core.games.showdown.plans import SIDES, Action
from core.games.showdown.records import EntryDetails
from core.games.showdown.rule_data import GUNS, IMPACT
from core.games.showdown.sheets import Gun
from core.games.showdown.turn_state import Hit, TurnState


def attack(state: TurnState, seat: int, action: Action) -> None:
    victim = _victim(state, seat, action)
    if victim is None:
        return
    gun, shooting = state.sheets[seat].ready_gun, action.option == "shoot"
    fault = unusable(gun, "broken", "jammed", "empty", "not_cocked") if shooting else unusable(gun)
    if fault or gun is None:
        state.cancel(seat, action, fault)
    else:
        (_shoot if shooting else _throw)(state, seat, action, victim, gun)


def _victim(state: TurnState, seat: int, action: Action) -> int | None:
    """The seat that an attack is made on, or None if it is held for want of one."""
    target = action.target
    assert target is not None
    if isinstance(target, str):
        target = next(
            (other for other in state.alive if other != seat and state.sheets[other].hex == target), target
        )
    if isinstance(target, str):
        reason = "empty_hex"
    elif not state.sheets[target].is_alive:
        reason = "out_of_fight"
    elif state.blocker(seat, target):
        reason = "no_los"
    else:
        return target
    named = target if isinstance(target, int) else -1
    state.log(seat, "nothing", action=action.code, reason=reason, to=state.hex_of(target), target=named)
    return None


def _shoot(state: TurnState, seat: int, action: Action, victim: int, gun: Gun) -> None:
    card = state.draw()
    _test_for_hit(state, seat, action, victim, gun, card)
    if _misfires(state, card):
        state.log(seat, "malfunction", gun, card=card, result="misfire")
        card = state.draw()
        _, mishap = deck.read(card, "mishap")
        state.log(seat, "malfunction", gun, card=card, result=mishap)
        if mishap == "jams":
            gun.shells, gun.jammed = 0, True
        gun.exploded = mishap == "explodes"
    gun.cocked, gun.shells = False, max(0, gun.shells - 1)
    state.lose_aim(seat, "shot")


def _throw(state: TurnState, seat: int, action: Action, victim: int, gun: Gun) -> None:
    reach = GUNS["types"][gun.type]["reach"] + (
        SIDES["7b"]["reach_bonus"] if action.strength == "wield" else 0
    )
    if board.distance(state.sheets[seat].hex, state.sheets[victim].hex) > reach:
        state.cancel(seat, action, "out_of_range")
        return
    while deck.misfires(card := state.draw()):
        pass
    struck = _test_for_hit(state, seat, action, victim, gun, card)
    state.land(
        seat, gun, state.sheets[victim].hex if struck else _scatter(state, seat, action, victim), "throw"
    )
    state.lose_aim(seat, "throw")


def _test_for_hit(state: TurnState, seat: int, action: Action, victim: int, gun: Gun, card: int) -> bool:
    """Read an attack's card, log the attack, and tell whether it hit."""
    sheet, target = state.sheets[seat], state.sheets[victim]
    weapon, distance = "shot" if action.option == "shoot" else "throw", board.distance(sheet.hex, target.hex)
    wounds = sheet.gun_arm + (sheet.other_arm if gun.location == "both_hands" else 0)
    aim_time = SIDES[action.side]["aim_time"] + sheet.aim - wounds
    reason = "misfire" if _misfires(state, card) else "" if state.covers(seat, victim) else "out_of_zone"
    chart = "" if reason else deck.chart(card, aim_time, distance, state.bonus)
    moved = state.played_foot[victim] or victim in state.fallen
    hit, marks = deck.marked(
        card, chart or deck.MISS, moved=moved, ran=state.played_run[victim], down=target.down
    )
    if state.is_hearts:
        chart, hit = _without_location(chart), _without_location(hit)
    elif hit == deck.BULLSEYE:
        hit = IMPACT["bullseye"][weapon]
    aimed = EntryDetails(action=action.code, target=victim, to=target.hex, range=distance, n=aim_time)
    state.log(
        seat,
        weapon,
        gun,
        **aimed | EntryDetails(card=card, chart=chart, status=marks, hit=hit, reason=reason),
    )
    if hit != deck.MISS:
        state.hits.append(Hit(victim, seat, weapon, hit, strong=action.strength == "damage"))
    return hit != deck.MISS


def _misfires(state: TurnState, card: int) -> bool:
    """Whether a shot misfires. In Hearts, such a card is a plain miss."""
    return deck.misfires(card) and not state.is_hearts


def _without_location(result: str) -> str:
    return result if result in ("", deck.MISS, deck.BULLSEYE) else deck.HIT


def _scatter(state: TurnState, seat: int, action: Action, victim: int) -> str:
    """Where a gun that missed comes down."""
    thrower, target = state.sheets[seat], state.sheets[victim]
    result = direction_card(state, seat)
    long = board.long_direction(thrower.hex, target.hex, thrower.facing)
    facing = target.facing if isinstance(action.target, int) else board.turned(long, "back")
    direction = direction_of(result, facing, long)
    landing = None if direction is None else board.neighbour(target.hex, direction)
    return landing if landing and board.is_open(landing) else target.hex


def direction_card(state: TurnState, seat: int) -> str:
    card = state.draw()
    _, result = deck.read(card, "direction")
    state.log(seat, "direction", card=card, to=result)
    return result


def direction_of(result: str, facing: int, long: int) -> int | None:
    if result == "same":
        return None
    return long if result == "long" else board.turned(facing, result)
