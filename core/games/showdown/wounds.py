"""What a hit does."""

from core.games.showdown import board
from core.games.showdown.attacks import direction_card, direction_of
from core.games.showdown.delays import drop, fatigue_cards
from core.games.showdown.moving import step_to, terrain_cards
from core.games.showdown.plans import SIDES
from core.games.showdown.rule_data import IMPACT
from core.games.showdown.turn_state import Hit, TurnState


def apply_hits(state: TurnState) -> None:
    hits, state.hits = sorted(state.hits, key=lambda hit: (hit.victim, hit.attacker)), []
    for hit in hits:
        for impact in IMPACT[hit.weapon][hit.location]:
            effect, points = impact["effect"], impact.get("n", 0)
            if effect == "light" and hit.strong:
                points += SIDES["7b"]["damage_bonus"]
            if state.sheets[hit.victim].is_alive:
                _apply_effect(state, hit, effect, points)
            elif effect == "kill" and hit.victim in state.killers:
                state.killers[hit.victim].append(hit.attacker)


def kill(state: TurnState, seat: int, killers: list[int]) -> None:
    state.log(seat, "wound", result="kill")
    sheet = state.sheets[seat]
    sheet.delay = sheet.endurance = state.gained[seat] = 0
    state.killers[seat] = killers
    state.collapse(seat, "killed")


def _apply_effect(state: TurnState, hit: Hit, effect: str, points: int) -> None:
    seat, sheet = hit.victim, state.sheets[hit.victim]
    if effect == "kill":
        kill(state, seat, [hit.attacker])
        return
    state.log(seat, "wound", result=effect, n=points)
    match effect:
        case "stun":
            fatigue_cards(state, seat, [hit.attacker] * points, effect, "wound")
            state.lose_aim(seat, effect)
        case "light":
            fatigue_cards(state, seat, [hit.attacker] * points, effect)
        case "stagger":
            _stagger(state, seat, hit.attacker)
        case "lose_aim":
            state.lose_aim(seat, effect)
        case "gun_hand" | "other_hand":
            _disarm(state, seat, effect)
        case _:
            setattr(sheet, effect, getattr(sheet, effect) + points)
            if effect in ("serious", "leg"):
                sheet.add_blame(hit.attacker, effect, points)


def _disarm(state: TurnState, seat: int, hand: str) -> None:
    sheet = state.sheets[seat]
    if gun := sheet.gun_in(hand):
        state.go_off(seat, gun)
        state.land(seat, gun, sheet.hex)
    elif gun := sheet.gun_in("both_hands"):
        gun.location = "other_hand" if hand == "gun_hand" else "gun_hand"
    state.lose_aim(seat, hand)


def _stagger(state: TurnState, seat: int, attacker: int) -> None:
    sheet, shooter = state.sheets[seat], state.sheets[attacker]
    if sheet.down:
        return

    def direction(result: str) -> int | None:
        return direction_of(
            result, sheet.facing, board.long_direction(shooter.hex, sheet.hex, shooter.facing)
        )

    first, second = direction_card(state, seat), direction_card(state, seat)
    origin, pushed = sheet.hex, direction(first)
    destination = None if pushed is None else board.neighbour(origin, pushed)
    if destination and board.is_open(destination):
        step_to(state, seat, destination, reason="stagger")
        terrain_cards(state, seat, origin)
    facing = direction(second)
    if facing is not None and facing != sheet.facing:
        sheet.facing = facing
        state.log(seat, "turn", facing=facing, reason="stagger")
    drop(state, seat)
