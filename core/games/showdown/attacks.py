"""Shots and throws. Their hits wait until the segment closes."""

from core.games.showdown import board, deck
from core.games.showdown.guns import unusable
from core.games.showdown.plans import SIDES, Action
from core.games.showdown.records import EntryDetails
from core.games.showdown.scene import Hit, Scene
from core.games.showdown.sheets import Gun
from core.games.showdown.tables import GUNS, IMPACT


def attack(scene: Scene, seat: int, action: Action) -> None:
    victim = _victim(scene, seat, action)
    if victim is None:
        return
    gun, shooting = scene.sheets[seat].ready_gun, action.option == "shoot"
    fault = unusable(gun, "broken", "jammed", "empty", "not_cocked") if shooting else unusable(gun)
    if fault or gun is None:
        scene.cancel(seat, action, fault)
    else:
        (_shoot if shooting else _throw)(scene, seat, action, victim, gun)


def _victim(scene: Scene, seat: int, action: Action) -> int | None:
    """None when the attack is held."""
    target = action.target
    assert target is not None
    if isinstance(target, str):
        target = next(
            (other for other in scene.alive if other != seat and scene.sheets[other].hex == target), target
        )
    if isinstance(target, str):
        reason = "empty_hex"
    elif not scene.sheets[target].is_alive:
        reason = "out_of_fight"
    elif scene.blocker(seat, target):
        reason = "no_los"
    else:
        return target
    named = target if isinstance(target, int) else -1
    scene.log(seat, "nothing", action=action.code, reason=reason, to=scene.hex_of(target), target=named)
    return None


def _shoot(scene: Scene, seat: int, action: Action, victim: int, gun: Gun) -> None:
    card = scene.draw()
    _test(scene, seat, action, victim, gun, card)
    if deck.misfires(card):
        scene.log(seat, "malfunction", gun, card=card, result="misfire")
        card = scene.draw()
        _, mishap = deck.read(card, "mishap")
        scene.log(seat, "malfunction", gun, card=card, result=mishap)
        if mishap == "jams":
            gun.shells, gun.jammed = 0, True
        gun.exploded = mishap == "explodes"
    gun.cocked, gun.shells = False, max(0, gun.shells - 1)
    scene.lose_aim(seat, "shot")


def _throw(scene: Scene, seat: int, action: Action, victim: int, gun: Gun) -> None:
    reach = GUNS["types"][gun.type]["reach"] + (
        SIDES["7b"]["reach_bonus"] if action.strength == "wield" else 0
    )
    if board.distance(scene.sheets[seat].hex, scene.sheets[victim].hex) > reach:
        scene.cancel(seat, action, "out_of_range")
        return
    while deck.misfires(card := scene.draw()):
        pass
    struck = _test(scene, seat, action, victim, gun, card)
    scene.land(
        seat, gun, scene.sheets[victim].hex if struck else _scatter(scene, seat, action, victim), "throw"
    )
    scene.lose_aim(seat, "throw")


def _test(scene: Scene, seat: int, action: Action, victim: int, gun: Gun, card: int) -> bool:
    sheet, target = scene.sheets[seat], scene.sheets[victim]
    weapon, distance = "shot" if action.option == "shoot" else "throw", board.distance(sheet.hex, target.hex)
    wounds = sheet.gun_arm + (sheet.other_arm if gun.location == "both_hands" else 0)
    aim_time = SIDES[action.side]["aim_time"] + sheet.aim - wounds
    reason = "misfire" if deck.misfires(card) else "" if scene.covers(seat, victim) else "out_of_zone"
    chart = "" if reason else deck.chart(card, aim_time, distance)
    moved = scene.played_foot[victim] or victim in scene.fallen
    hit, marks = deck.marked(
        card, chart or deck.MISS, moved=moved, ran=scene.played_run[victim], down=target.down
    )
    hit = IMPACT["bullseye"][weapon] if hit == deck.BULLSEYE else hit
    aimed = EntryDetails(action=action.code, target=victim, to=target.hex, range=distance, n=aim_time)
    scene.log(
        seat,
        weapon,
        gun,
        **aimed | EntryDetails(card=card, chart=chart, status=marks, hit=hit, reason=reason),
    )
    if hit != deck.MISS:
        scene.hits.append(Hit(victim, seat, weapon, hit, strong=action.strength == "damage"))
    return hit != deck.MISS


def _scatter(scene: Scene, seat: int, action: Action, victim: int) -> str:
    """Where a gun that missed comes down."""
    thrower, target = scene.sheets[seat], scene.sheets[victim]
    result = direction_card(scene, seat)
    long = board.long_direction(thrower.hex, target.hex, thrower.facing)
    facing = target.facing if isinstance(action.target, int) else board.turned(long, "back")
    direction = direction_of(result, facing, long)
    landing = None if direction is None else board.neighbour(target.hex, direction)
    return landing if landing and board.is_open(landing) else target.hex


def direction_card(scene: Scene, seat: int) -> str:
    card = scene.draw()
    _, result = deck.read(card, "direction")
    scene.log(seat, "direction", card=card, to=result)
    return result


def direction_of(result: str, facing: int, long: int) -> int | None:
    if result == "same":
        return None
    return long if result == "long" else board.turned(facing, result)
