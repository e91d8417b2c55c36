"""Ready-made plans that fit the situation, for a player who has not read the rules."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, partial

from core.games.showdown import board, footwork, gunplay, plans, sundown
from core.games.showdown.footwork import Route
from core.games.showdown.gunplay import Entries
from core.games.showdown.preview import hit_chance, preview_plan
from core.games.showdown.rule_data import DECK, PLAN
from core.games.showdown.sheets import Street
from core.games.showdown.shooting import Gunsights, Shot

TIMED_SHOTS = {f"fire_{slot}": slot for slot in range(1, PLAN["segments"] + 1)}
PRESETS = ("draw_and_aim", "take_aim", "aim_and_fire", "reload", *TIMED_SHOTS, "run", "take_cover", "pass")
# Those that a turn's card has a button for. A shot in the last slot is what Aim and fire gives.
ON_CARD = tuple(name for name in PRESETS if name != "fire_5")
FLUKE_PERCENT = min(rung["hit"] for rung in DECK["ladder"])
PATIENCE_PERCENT = 30  # With no shot this likely, the first plan is to aim.
LEAST_TIMED_PERCENT = 10


def presets(street: Street, seat: int, *, is_last: bool = False) -> dict[str, str]:
    """Canonical plans by name, in the order of PRESETS, without those that make no sense here."""
    now = Situation(street, seat, is_last=is_last)
    return {name: plan for name in PRESETS if (plan := now.preset(name)) is not None}


class Situation:
    """One seat's turn, for which ready-made plans are worked out as they are asked for."""

    def __init__(self, street: Street, seat: int, *, is_last: bool = False) -> None:
        self.street, self.seat, self.sheet, self.is_last = street, seat, street.sheets[seat], is_last
        self.budget = plans.budget(self.sheet)
        self.here = Route((), self.sheet.hex, self.sheet.facing, self.sheet.down)
        self.is_armed = gunplay.is_usable(self.sheet.ready_gun)
        self.is_safe = not sundown.steps_outside(self.sheet.hex, street.safe_range)
        # Whoever is nearest is the natural target, and of those, one who is aiming back.
        others = sorted(
            street.enemies_of(seat),
            key=lambda other: (
                board.distance(self.sheet.hex, street.sheets[other].hex),
                street.sheets[other].aim_at != seat,
            ),
        )
        self.enemies = {other: street.sheets[other] for other in others}

    def preset(self, name: str) -> str | None:
        """The canonical plan of that name, or None if it makes no sense here."""
        if name == "pass":
            return ""
        return (_MAKERS[name](self) or None) if self.sheet.is_alive and self.enemies else None

    @cached_property
    def routes(self) -> list[Route]:
        return footwork.safest(footwork.routes(self.sheet), self.street.safe_range)

    @cached_property
    def sights(self) -> Gunsights:
        return Gunsights(self.street, self.seat, self.routes, list(self.enemies))

    @cached_property
    def shots(self) -> list[Shot]:
        """The shots that could hit, likeliest first.

        A wounded character loses time to its wounds, so its slowest shot is seldom its best. When only a
        fluke can hit, closing in costs nothing and helps the next shot.
        """
        possible = (shot for shot in self.sights.shots() if shot.percent)
        return sorted(
            possible, key=lambda shot: (-shot.chance, shot.distance if shot.percent == FLUKE_PERCENT else 0)
        )

    def first_that_works(self, options: Iterable[Entries]) -> str | None:
        for entries in options:
            text = gunplay.joined(self.street, self.seat, entries)
            if text and preview_plan(self.street, self.seat, plans.parse(text)).works:
                return text
        return None

    def exposure(self, place: str, down: bool) -> float:
        """The danger in a hex: the enemies' chances added up, if each spent a turn on one shot."""
        return sum(
            hit_chance(
                "shot",
                PLAN["time_points"] + (enemy.aim if enemy.aim_at == self.seat else 0),
                board.distance(place, enemy.hex),
                down=down,
                bonus=self.street.bonus,
            )
            for enemy in self.enemies.values()
            if not board.blocker(place, enemy.hex, origin_down=down, target_down=enemy.down)
        )


def _draw_and_aim(now: Situation) -> str | None:
    return None if now.sheet.ready_gun else now.first_that_works(_draws(now))


def _draws(now: Situation) -> Iterator[Entries]:
    """Plans that draw a gun, best first: and aim, with an enemy in the sights, facing one, or just draw."""
    draws = [
        (route, (*route.entries, *draw))
        for route in now.routes
        if route.time + gunplay.DRAW_COST <= now.budget
        and (draw := gunplay.drawing(now.street, now.seat, route.hex))
    ]
    for other in now.enemies:
        yield from ((*entries, *gunplay.aims(other)[1]) for route, entries in draws if not route.entries)
    enemies = now.enemies.values()
    yield from (
        entries for route, entries in draws if any(route.faces(each) and route.sees(each) for each in enemies)
    )
    yield from (entries for route, entries in draws if any(map(route.faces, enemies)))
    yield from (entries for _, entries in draws)


def _take_aim(now: Situation) -> str | None:
    """A plan that holds its fire, while the best shot is a poor one and aiming would better it."""
    if now.is_last or not now.is_armed:
        return None
    at_once = now.shots[0].percent if now.shots else 0
    if at_once >= PATIENCE_PERCENT:
        return None
    better = sorted((aim for aim in now.sights.aims() if aim.percent > at_once), key=lambda aim: -aim.chance)
    return now.first_that_works(aim.entries for aim in better)


def _aim_and_fire(now: Situation) -> str | None:
    return now.first_that_works(shot.entries for shot in now.shots) if now.is_armed else None


def _fire_in(slot: int, now: Situation) -> str | None:
    """The best shot that lands in this slot, unless an earlier one is as good. Spare time cocks the gun."""
    soon_enough = (shot for shot in now.shots if shot.slot <= slot)
    best = max(soon_enough, key=lambda shot: (shot.chance, -shot.slot), default=None)
    if best is None or best.slot < slot or best.percent < LEAST_TIMED_PERCENT:
        return None
    return now.first_that_works([(*best.entries, gunplay.COCK), best.entries])


def _reload(now: Situation) -> str | None:
    if now.is_armed or gunplay.drawing(now.street, now.seat, now.sheet.hex):
        return None
    steps = gunplay.reloading(now.street, now.seat, now.sheet.hex)
    return now.first_that_works((*now.routes[0].entries, *step) for step in steps)


def _run(now: Situation) -> str | None:
    """A plan that runs: to a gun if there is none to hand, to an enemy if none is in sight, or else away.

    Someone whom sundown would catch may get to safe ground at any pace.
    """
    here, enemies = now.here, now.enemies.values()
    runs = [route for route in now.routes if route.hex != here.hex]
    unarmed = all(gun.exploded for gun in now.sheet.guns)
    guns = [lying.hex for lying in now.street.ground if not lying.gun.exploded]

    def to_gun(route: Route) -> tuple[int, ...]:
        return (min(footwork.steps_between(route.hex, place) for place in guns),)

    def to_enemy(route: Route) -> tuple[int, ...]:
        return min(
            (
                footwork.steps_to_sight(route.hex, enemy.hex, enemy.down),
                footwork.steps_between(route.hex, enemy.hex),
            )
            for enemy in enemies
        )

    def away(route: Route) -> tuple[int, ...]:
        return (-min(board.distance(route.hex, enemy.hex) for enemy in enemies),)

    if unarmed and guns and here.hex not in guns:
        goal = to_gun
    elif not unarmed and not any(map(here.sees, enemies)):
        goal = to_enemy
    else:
        goal, runs = away, [route for route in runs if route.uses("2f") or not now.is_safe]
    runs = [route for route in runs if route.down <= here.down]
    runs.sort(key=lambda route: (route.down, goal(route), route.cards, not any(map(route.faces, enemies))))
    return now.first_that_works((*gunplay.discarding(now.sheet), *route.entries) for route in runs)


def _take_cover(now: Situation) -> str | None:
    exposure = cache(now.exposure)
    exposed = exposure(now.sheet.hex, now.sheet.down)
    safer = [route for route in now.routes if exposure(route.hex, route.down) < exposed]
    safer.sort(key=lambda route: exposure(route.hex, route.down))
    return now.first_that_works(route.entries for route in safer)


_MAKERS: dict[str, Callable[[Situation], str | None]] = {
    "draw_and_aim": _draw_and_aim,
    "take_aim": _take_aim,
    "aim_and_fire": _aim_and_fire,
    **{name: partial(_fire_in, slot) for name, slot in TIMED_SHOTS.items()},
    "reload": _reload,
    "run": _run,
    "take_cover": _take_cover,
}
