"""The ways in which a fighter could fire or take aim this turn, with their chances.

They are worked out from the tables, which is many times quicker than a preview of each.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.games.showdown import board, gunplay, plans
from core.games.showdown.footwork import Route
from core.games.showdown.gunplay import Entries
from core.games.showdown.preview import hit_chance
from core.games.showdown.rule_data import CHARACTER
from core.games.showdown.sheets import CharacterSheet, Street
from core.games.showdown.turn import SEGMENTS

AIM_COST: int = plans.SIDES["5f"]["cost"]
TRIGGERS = {"7f": plans.SIDES["7f"], f"{gunplay.OPEN_CARD}f": plans.SIDES["5f"]}


class Shot(NamedTuple):
    """A plan that leads to a shot, and whose last action is in `slot`.

    `chance` is the shot's `percent`, less the risk that delay pushes that action out of the turn.
    """

    entries: Entries
    slot: int
    percent: int
    chance: float
    distance: int


class _Stance(NamedTuple):
    """A fighter with a cocked gun and a target in the sights, after `time` slots and `cards` delay cards."""

    entries: Entries
    target: int
    time: int
    cards: int
    aim: int
    distance: int


class Gunsights:
    """What a seat could do with its gun at the end of any of some routes, to any of some targets."""

    def __init__(self, street: Street, seat: int, routes: Sequence[Route], targets: Sequence[int]) -> None:
        self._street, self._seat, self._sheet = street, seat, street.sheets[seat]
        self._stances = [each for target in targets for each in self._lined_up(routes, target)]

    def shots(self) -> Iterator[Shot]:
        """The plans that fire in this turn."""
        for stance in self._stances:
            for side, trigger in TRIGGERS.items():
                if (slot := stance.time + trigger["cost"]) <= SEGMENTS:
                    entry = f"{side}:shoot:@{stance.target}"
                    yield self._shot(stance, (*stance.entries, entry), slot, stance.aim + trigger["aim_time"])

    def aims(self) -> Iterator[Shot]:
        """The plans that end with more aim than there is now, each with the next turn's best shot."""
        for stance in self._stances:
            if stance.aim > self._sheet.aim:
                aim_time = min(stance.aim + SEGMENTS, CHARACTER["max_aim"] + TRIGGERS["7f"]["aim_time"])
                yield self._shot(stance, stance.entries, stance.time, aim_time)

    def _shot(self, stance: _Stance, entries: Entries, slot: int, aim_time: int) -> Shot:
        down = self._street.sheets[stance.target].down
        aim_time -= self._sheet.gun_arm
        percent = round(
            100 * hit_chance("shot", aim_time, stance.distance, down=down, bonus=self._street.bonus)
        )
        chance = percent * gunplay.delay_at_most(SEGMENTS - slot, stance.cards)
        return Shot(entries, slot, percent, chance, stance.distance)

    def _lined_up(self, routes: Sequence[Route], target: int) -> Iterator[_Stance]:
        """The quickest way to have the target in the sights from each range, then each number of aims."""
        sheet, enemy = self._sheet, self._street.sheets[target]
        seen, is_armed = set(), gunplay.is_usable(sheet.ready_gun)
        spare = plans.budget(sheet) - (
            gunplay.cost(gunplay.cocking(sheet)) if is_armed else gunplay.DRAW_COST
        )
        for route in routes:
            if route.time >= spare or not (route.faces(enemy) and route.sees(enemy)):
                continue
            distance = board.distance(route.hex, enemy.hex)
            ready = (
                gunplay.cocking(sheet) if is_armed else gunplay.drawing(self._street, self._seat, route.hex)
            )
            if ready is None or (distance, route.cards) in seen:
                continue
            seen.add((distance, route.cards))
            time, cards = sheet.delay + route.time + gunplay.cost(ready), route.cards + sheet.serious
            keeps_aim = not gunplay.cost(ready) and all(entry.startswith("3b") for entry in route.entries)
            kept = self._aim_on(enemy) if keeps_aim else 0
            for count, aims in enumerate(gunplay.aims(target)):
                if (done := time + count * AIM_COST) <= SEGMENTS:
                    aim = min(CHARACTER["max_aim"], kept + count * CHARACTER["aim_step"])
                    entries = (*route.entries, *ready, *aims)
                    yield _Stance(entries, target, done, cards + sheet.leg * route.strides, aim, distance)

    def _aim_on(self, enemy: CharacterSheet) -> int:
        """The aim points that would carry over to this enemy."""
        sheet = self._sheet
        aimed = sheet.aim_hex or self._street.sheets[sheet.aim_at].hex
        carries = board.distance(aimed, enemy.hex) <= 1 and (aimed == sheet.hex) == (enemy.hex == sheet.hex)
        return sheet.aim if carries else 0
