"""What a hit does."""

from core.games.showdown import board
from core.games.showdown.attacks import direction_card, direction_of
from core.games.showdown.delays import drop, fatigue_cards
from core.games.showdown.moving import step_to, terrain_cards
from core.games.showdown.plans import SIDES
from core.games.showdown.scene import Hit, Scene
from core.games.showdown.tables import IMPACT


def apply_hits(scene: Scene) -> None:
    hits, scene.hits = sorted(scene.hits, key=lambda hit: (hit.victim, hit.attacker)), []
    for hit in hits:
        for impact in IMPACT[hit.weapon][hit.location]:
            effect, points = impact["effect"], impact.get("n", 0)
            if effect == "light" and hit.strong:
                points += SIDES["7b"]["damage_bonus"]
            if scene.sheets[hit.victim].is_alive:
                _suffer(scene, hit, effect, points)
            elif effect == "kill" and hit.victim in scene.killers:
                scene.killers[hit.victim].append(hit.attacker)


def kill(scene: Scene, seat: int, killers: list[int]) -> None:
    scene.log(seat, "wound", result="kill")
    sheet = scene.sheets[seat]
    sheet.delay = sheet.endurance = scene.gained[seat] = 0
    scene.killers[seat] = killers
    scene.collapse(seat, "killed")


def _suffer(scene: Scene, hit: Hit, effect: str, points: int) -> None:
    seat, sheet = hit.victim, scene.sheets[hit.victim]
    if effect == "kill":
        kill(scene, seat, [hit.attacker])
        return
    scene.log(seat, "wound", result=effect, n=points)
    match effect:
        case "stun":
            fatigue_cards(scene, seat, [hit.attacker] * points, effect, "wound")
            scene.lose_aim(seat, effect)
        case "light":
            fatigue_cards(scene, seat, [hit.attacker] * points, effect)
        case "stagger":
            _stagger(scene, seat, hit.attacker)
        case "lose_aim":
            scene.lose_aim(seat, effect)
        case "gun_hand" | "other_hand":
            _disarm(scene, seat, effect)
        case _:
            setattr(sheet, effect, getattr(sheet, effect) + points)
            if effect in ("serious", "leg"):
                sheet.add_blame(hit.attacker, effect, points)


def _disarm(scene: Scene, seat: int, hand: str) -> None:
    sheet = scene.sheets[seat]
    if gun := sheet.gun_in(hand):
        scene.go_off(seat, gun)
        scene.land(seat, gun, sheet.hex)
    elif gun := sheet.gun_in("both_hands"):
        gun.location = "other_hand" if hand == "gun_hand" else "gun_hand"
    scene.lose_aim(seat, hand)


def _stagger(scene: Scene, seat: int, attacker: int) -> None:
    sheet, shooter = scene.sheets[seat], scene.sheets[attacker]
    if sheet.down:
        return

    def direction(result: str) -> int | None:
        return direction_of(
            result, sheet.facing, board.long_direction(shooter.hex, sheet.hex, shooter.facing)
        )

    first, second = direction_card(scene, seat), direction_card(scene, seat)
    origin, pushed = sheet.hex, direction(first)
    destination = None if pushed is None else board.neighbour(origin, pushed)
    if destination and board.is_open(destination):
        step_to(scene, seat, destination, reason="stagger")
        terrain_cards(scene, seat, origin)
    facing = direction(second)
    if facing is not None and facing != sheet.facing:
        sheet.facing = facing
        scene.log(seat, "turn", facing=facing, reason="stagger")
    drop(scene, seat)
