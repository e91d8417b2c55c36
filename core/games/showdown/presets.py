"""Ready-made plans that fit the situation, for a player who has not read the rules."""

from collections.abc import Callable, Iterable, Iterator

from core.games.showdown import board, footwork, gunplay, plans
from core.games.showdown.footwork import Route
from core.games.showdown.gunplay import Entries
from core.games.showdown.preview import hit_chance, preview_plan
from core.games.showdown.rule_data import DECK, PLAN
from core.games.showdown.sheets import CharacterSheet, Street

PRESETS = ("draw_and_aim", "aim_and_fire", "reload", "run", "take_cover", "pass")
FLUKE_PERCENT = min(rung["hit"] for rung in DECK["ladder"])


def presets(street: Street, seat: int) -> dict[str, str]:
    """Canonical plans by name, in the order of PRESETS, without those that make no sense here."""
    if seat not in street.alive or len(street.alive) < 2:
        return {"pass": ""}
    made = {name: make(_Situation(street, seat)) for name, make in _MAKERS.items()}
    return {name: plan for name, plan in made.items() if plan} | {"pass": ""}


class _Situation:
    def __init__(self, street: Street, seat: int) -> None:
        self.street, self.seat, self.sheet = street, seat, street.sheets[seat]
        self.budget = plans.budget(self.sheet)
        self.routes = footwork.routes(self.sheet)
        others = [other for other in street.alive if other != seat]
        # Whoever is nearest is the natural target, and of those, one who is aiming back.
        others.sort(
            key=lambda other: (
                board.distance(self.sheet.hex, street.sheets[other].hex),
                street.sheets[other].aim_at != seat,
            )
        )
        self.enemies = {other: street.sheets[other] for other in others}

    def first_that_works(self, options: Iterable[Entries]) -> str | None:
        for entries in options:
            text = gunplay.joined(self.street, self.seat, entries)
            if text and preview_plan(self.street, self.seat, plans.parse(text)).works:
                return text
        return None

    def exposure(self, route: Route) -> float:
        """The danger at a route's end: the enemies' chances added up, if each spent a turn on one shot."""
        return sum(
            hit_chance(
                "shot",
                PLAN["time_points"] + (enemy.aim if enemy.aim_at == self.seat else 0),
                board.distance(route.hex, enemy.hex),
                down=route.down,
            )
            for enemy in self.enemies.values()
            if route.sees(enemy)
        )


def _draw_and_aim(now: _Situation) -> str | None:
    return now.first_that_works(_draws(now))


def _draws(now: _Situation) -> Iterator[Entries]:
    """Plans that draw a gun, best first: and aim, with an enemy in the sights, facing one, or just draw."""
    draws = [
        (route, (*route.entries, *draw))
        for route in now.routes
        if (draw := gunplay.drawing(now.street, now.seat, route.hex))
        and route.time + gunplay.cost(draw) <= now.budget
    ]
    for other in now.enemies:
        yield from ((*entries, *gunplay.aims(other)[1]) for route, entries in draws if not route.entries)
    enemies = now.enemies.values()
    yield from (
        entries for route, entries in draws if any(route.faces(each) and route.sees(each) for each in enemies)
    )
    yield from (entries for route, entries in draws if any(map(route.faces, enemies)))
    yield from (entries for _, entries in draws)


def _aim_and_fire(now: _Situation) -> str | None:
    ranks: dict[str, tuple[float, int]] = {}
    for entries in _firings(now):
        if not (text := gunplay.joined(now.street, now.seat, entries)):
            continue
        preview = preview_plan(now.street, now.seat, plans.parse(text))
        shot = preview.actions[-1]
        if preview.works and shot.percent:
            # A wounded character loses time to its wounds, so its slowest shot is seldom its best.
            chance = shot.percent * gunplay.in_time(preview, shot)
            # When only a fluke can hit, closing in costs nothing and helps the next shot.
            ranks[text] = (chance, -shot.event["range"] if shot.percent == FLUKE_PERCENT else 0)
    return max(ranks, key=ranks.__getitem__, default=None)


def _firings(now: _Situation) -> Iterator[Entries]:
    if gunplay.is_usable(now.sheet.ready_gun):
        ready = gunplay.cocking(now.sheet)
        for other, enemy in now.enemies.items():
            for route in _lining_up(now, enemy):
                left = now.budget - route.time - gunplay.cost(ready)
                yield from (
                    (*route.entries, *ready, *shot)
                    for shot in gunplay.shots(other)
                    if gunplay.cost(shot) <= left
                )


def _lining_up(now: _Situation, enemy: CharacterSheet) -> Iterable[Route]:
    """The quickest way to have the enemy in the sights from each range."""
    quickest: dict[tuple[int, int], Route] = {}
    for route in now.routes:
        if route.faces(enemy) and route.sees(enemy):
            quickest.setdefault((board.distance(route.hex, enemy.hex), route.cards), route)
    return quickest.values()


def _reload(now: _Situation) -> str | None:
    if gunplay.is_usable(now.sheet.ready_gun) or gunplay.drawing(now.street, now.seat, now.sheet.hex):
        return None
    return now.first_that_works(gunplay.reloading(now.street, now.seat, now.sheet.hex))


def _run(now: _Situation) -> str | None:
    """A plan that runs: to a gun if there is none to hand, to an enemy if none is in sight, or else away."""
    here, enemies = now.routes[0], now.enemies.values()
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
        goal, runs = away, [route for route in runs if route.uses("2f")]
    runs = [route for route in runs if route.down <= here.down]
    runs.sort(key=lambda route: (route.down, goal(route), route.cards, not any(map(route.faces, enemies))))
    return now.first_that_works((*gunplay.discarding(now.sheet), *route.entries) for route in runs)


def _take_cover(now: _Situation) -> str | None:
    exposed = now.exposure(now.routes[0])
    safer = sorted((route for route in now.routes if now.exposure(route) < exposed), key=now.exposure)
    return now.first_that_works(route.entries for route in safer)


_MAKERS: dict[str, Callable[[_Situation], str | None]] = {
    "draw_and_aim": _draw_and_aim,
    "aim_and_fire": _aim_and_fire,
    "reload": _reload,
    "run": _run,
    "take_cover": _take_cover,
}
