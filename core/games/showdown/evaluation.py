"""What the house bot thinks a plan is worth, where 1 is a dead enemy and -1 is being killed."""

from dataclasses import dataclass
from functools import lru_cache
from math import prod
from typing import NamedTuple

from core.games.showdown import board, deck, footwork, gunplay, hearts, plans, sundown
from core.games.showdown.footwork import Route
from core.games.showdown.plans import SIDES, Plan
from core.games.showdown.preview import Preview, preview_plan
from core.games.showdown.records import LogEntry
from core.games.showdown.rule_data import CHARACTER, HEARTS
from core.games.showdown.sheets import CharacterSheet, GroundGun, Gun, Street
from core.games.showdown.turn import SEGMENTS

FATAL_HITS = (deck.BULLSEYE, "VITAL", "CRIT")
WOUND_WORTH, LAST_TURN_WOUND_WORTH = 0.7, 0.15
WAIT_DISCOUNT = 0.9  # What is left of a shot's worth for each segment spent waiting for it.
STEP_TIME = 2  # Segments to the hex, allowing for turns and terrain.
CARD_DELAY = 0.75  # What a delay card gives on average.
SLOW_SHOT_SHARE = 0.6  # How often an enemy is expected to aim for all the time it has.
DISTRACTED = 0.3  # How much less an enemy who is aiming at someone else is feared.
NEVER = 100  # Segments, when there is no gun to be had.
DRAW, COCK, GET_UP = (SIDES[side]["cost"] for side in ("9f", "5f", "5b"))


@dataclass(frozen=True, slots=True)
class _Shot:
    segment: int
    worth: float
    target: int


class _Harm(NamedTuple):
    """What hits on a character are worth. In Classic, `bullseye` is None, since other hits kill too."""

    hit: float
    bullseye: float | None = None
    bonus: int = 0


def _harm_to(sheet: CharacterSheet, wound_worth: float = WOUND_WORTH) -> _Harm:
    if sheet.hearts is None:
        return _Harm(wound_worth)
    hit, bullseye = (min(1.0, hearts.cost_of(result) / sheet.hearts) for result in (deck.HIT, deck.BULLSEYE))
    return _Harm(hit, bullseye, HEARTS["edge_bonus"])


class PlanEvaluator:
    """Rates one seat's plans. `caution` is how much the enemies' shots count against its own."""

    def __init__(self, street: Street, seat: int, caution: float, *, is_last: bool) -> None:
        self.street, self.seat, self.caution, self.is_last = street, seat, caution, is_last
        self.wound_worth = LAST_TURN_WOUND_WORTH if is_last else WOUND_WORTH
        self.enemies = {other: street.sheets[other] for other in street.enemies_of(seat)}

    def plan_worth(self, plan: Plan) -> float | None:
        """What a plan is worth, or None if some of it would come to nothing."""
        preview = preview_plan(self.street, self.seat, plan)
        if not preview.works:
            return None
        shots, places = self._shots(preview), self._places(preview.events)
        moved, ran = plans.plays_foot(plan), plans.plays_run(plan)
        dangers = [
            (other, segment, chance)
            for other in self.enemies
            for segment, chance in self._dangers(other, places, moved=moved, ran=ran)
        ]
        # Whoever hits first spoils the other's shot. Shots in one segment are both fired.
        gain = 0.0
        for shot in shots:
            unhurt = 1 - min(1.0, sum(chance for _, segment, chance in dangers if segment < shot.segment))
            gain += (1 - gain) * unhurt * shot.worth
        loss = min(
            1.0,
            sum(
                chance
                * prod(1 - shot.worth for shot in shots if shot.target == other and shot.segment < segment)
                for other, segment, chance in dangers
            ),
        )
        cards = sum(1 for event in preview.events if event["kind"] == "delay" and event["card"])
        later = 0.0 if self.is_last else self._later(preview.sheet, cards)
        return gain - self.caution * loss + (1 - gain) * (1 - loss) * later - self._sundown(preview.sheet)

    def route_worth(self, route: Route) -> float:
        """A rough worth that needs no preview, to choose which footwork to look at."""
        sheet = self.street.sheets[self.seat]
        there = CharacterSheet(route.hex, route.facing, route.down, gun_arm=sheet.gun_arm, guns=sheet.guns)
        there.hearts = sheet.hearts
        return self._later(there, route.cards)

    def is_threatened(self) -> bool:
        """Whether anyone could hit the bot this turn if it stood still."""
        places = self._places([])
        return any(
            chance
            for other in self.enemies
            for _, chance in self._dangers(other, places, moved=False, ran=False)
        )

    def _sundown(self, sheet: CharacterSheet) -> float:
        """The harm of ending the turn where this character is."""
        return _harm_to(sheet).hit if sundown.steps_outside(sheet.hex, self.street.safe_range) else 0.0

    def _later(self, sheet: CharacterSheet, cards: int) -> float:
        """How the fight stands once the turn is over."""
        lag = (sheet.delay + cards * CARD_DELAY) / 2
        mine = max(_threat(sheet, other, enemy, self.street.ground) for other, enemy in self.enemies.items())
        theirs = sum(
            self._attention(enemy) * _threat(enemy, self.seat, sheet, self.street.ground)
            for enemy in self.enemies.values()
        )
        # The enemies count for half, or keeping away from them would look as good as fighting.
        return float(mine * WAIT_DISCOUNT**lag - self.caution * theirs / 2)

    def _shots(self, preview: Preview) -> list[_Shot]:
        shots = []
        for previewed in preview.actions:
            if (event := previewed.event)["kind"] == "shot":
                enemy = self.enemies[event["target"]]
                worth = _worth(event["n"], event["range"], enemy.down, _harm_to(enemy, self.wound_worth))
                shots.append(
                    _Shot(event["seg"], worth * gunplay.in_time(preview, previewed), event["target"])
                )
        return shots

    def _places(self, events: list[LogEntry]) -> list[Route]:
        """Where the bot is as each segment closes, counting from segment 0."""
        sheet = self.street.sheets[self.seat]
        places = [Route((), sheet.hex, sheet.facing, sheet.down)] * (SEGMENTS + 1)
        for event in events:
            if event["kind"] in ("move", "flip"):
                place = places[-1]._replace(hex=event["to"] or places[-1].hex, down=event["down"])
                places[event["seg"] :] = [place] * (SEGMENTS + 1 - event["seg"])
        return places

    def _dangers(self, other: int, places: list[Route], *, moved: bool, ran: bool) -> list[tuple[int, float]]:
        """By segment, the harm to expect from an enemy who stands and shoots this turn."""
        enemy = self.enemies[other]
        facing = _facing_towards(enemy, places[0].hex)
        ready = (
            enemy.delay
            + _arming_time(enemy, self.street.ground)
            + _turning_time(enemy.hex, enemy.facing, places[0].hex)
        )
        harm = _harm_to(self.street.sheets[self.seat], self.wound_worth)
        aim, dangers = _aim_on(enemy, self.seat, places[0].hex), []
        for segment in range(ready + 1, SEGMENTS + 1):
            place = places[segment - 1]
            if not place.sees(enemy) or not board.in_aim_zone(enemy.hex, facing, place.hex):
                aim, ready = 0, segment
                continue
            share = SLOW_SHOT_SHARE if segment == SEGMENTS else (1 - SLOW_SHOT_SHARE) / (SEGMENTS - 1)
            aim_time, distance = aim + segment - ready - enemy.gun_arm, board.distance(enemy.hex, place.hex)
            worth = _worth(aim_time, distance, place.down, harm, moved, ran)
            dangers.append((segment, share * worth * self._attention(enemy)))
        return dangers

    def _attention(self, enemy: CharacterSheet) -> float:
        """How likely the enemy's next shot is meant for the bot."""
        if enemy.aim_at == self.seat:
            return 1.0
        return (DISTRACTED if enemy.aim_at in self.enemies else 1.0) / len(self.enemies)


def _threat(
    sheet: CharacterSheet, target_seat: int, target: CharacterSheet, ground: tuple[GroundGun, ...]
) -> float:
    """The worth of the best shot a character could work up to, less for the wait."""
    wait = _arming_time(sheet, ground) + _turning_time(sheet.hex, sheet.facing, target.hex)
    if board.blocker(sheet.hex, target.hex, origin_down=sheet.down, target_down=target.down):
        wait += STEP_TIME * footwork.steps_to_sight(sheet.hex, target.hex, target.down) + GET_UP * sheet.down
    distance = footwork.steps_between(sheet.hex, target.hex)
    aim = _aim_on(sheet, target_seat, target.hex)
    step_time = STEP_TIME + CHARACTER["crawl_delay"] * sheet.down
    best = _best_shot(aim, sheet.gun_arm, distance, target.down, step_time, _harm_to(target))
    return float(best * WAIT_DISCOUNT**wait)


@lru_cache(maxsize=16384)
def _best_shot(aim: int, wounds: int, distance: int, down: bool, step_time: int, harm: _Harm) -> float:
    most_aim = CHARACTER["max_aim"] + SIDES["5f"]["aim_time"]
    return max(
        float(
            _worth(min(most_aim, (0 if steps else aim) + time) - wounds, distance - steps, down, harm)
            * WAIT_DISCOUNT ** (steps * step_time + time - 1)
        )
        for steps in range(max(1, distance))
        for time in range(1, most_aim + 1)
    )


@lru_cache(maxsize=16384)
def _worth(
    aim_time: int, distance: int, down: bool, harm: _Harm, moved: bool = False, ran: bool = False
) -> float:
    results = deck.results(aim_time, distance, moved=moved, ran=ran, down=down, bonus=harm.bonus)
    worths = dict.fromkeys(FATAL_HITS, 1.0) if harm.bullseye is None else {deck.BULLSEYE: harm.bullseye}
    hits = (worths.get(result, harm.hit) for result in results if result != deck.MISS)
    return sum(hits) / len(deck.CARDS)


def _aim_on(sheet: CharacterSheet, target_seat: int, place: str) -> int:
    if sheet.aim_at == target_seat or (sheet.aim_hex and board.distance(sheet.aim_hex, place) <= 1):
        return sheet.aim
    return 0


def _facing_towards(sheet: CharacterSheet, place: str) -> int:
    if board.in_aim_zone(sheet.hex, sheet.facing, place):
        return sheet.facing
    return board.long_direction(sheet.hex, place, sheet.facing)


@lru_cache(maxsize=8192)
def _turning_time(origin: str, facing: int, place: str) -> int:
    if board.in_aim_zone(origin, facing, place):
        return 0
    by_turning = any(board.in_aim_zone(origin, (facing + side) % 6, place) for side in (-1, 1))
    return int(SIDES["3b" if by_turning else "2b"]["cost"])


def _arming_time(sheet: CharacterSheet, ground: tuple[GroundGun, ...]) -> int:
    """Segments until a loaded, cocked gun could be in hand."""
    held = sheet.ready_gun
    if held and not held.exploded:
        if gunplay.is_usable(held):
            return 0 if held.cocked else int(COCK)
        return _loading_time(held) + (0 if held.location == "both_hands" else SEGMENTS)
    walks = [(0, gun) for gun in sheet.guns]
    walks += [(footwork.steps_between(sheet.hex, lying.hex), lying.gun) for lying in ground]
    times = (DRAW + STEP_TIME * steps + _loading_time(gun) for steps, gun in walks if not gun.exploded)
    return int(min(times, default=NEVER)) + (SEGMENTS if held else 0)


def _loading_time(gun: Gun) -> int:
    """Segments until a gun is loaded enough to fire, at a shell a turn."""
    return SEGMENTS * (gun.capacity - gun.shells if gun.jammed else not gun.shells)
