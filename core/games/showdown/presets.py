"""Ready-made plans that fit the situation, for a player who has not read the rules."""

from collections.abc import Callable, Iterable, Iterator

from core.games.showdown import board, footwork, gunplay, plans
from core.games.showdown.footwork import Way
from core.games.showdown.gunplay import Entries
from core.games.showdown.rehearsal import hit_chance, rehearse
from core.games.showdown.sheets import Sheet, Street
from core.games.showdown.tables import DECK, PLAN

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
        self.ways = footwork.ways(self.sheet)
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
            if text and rehearse(self.street, self.seat, plans.parse(text)).works:
                return text
        return None

    def exposure(self, way: Way) -> float:
        """The enemies' chances added up, if each spent a whole turn on one shot."""
        return sum(
            hit_chance(
                "shot",
                PLAN["time_points"] + (enemy.aim if enemy.aim_at == self.seat else 0),
                board.distance(way.hex, enemy.hex),
                down=way.down,
            )
            for enemy in self.enemies.values()
            if way.sees(enemy)
        )


def _draw_and_aim(now: _Situation) -> str | None:
    return now.first_that_works(_draws(now))


def _draws(now: _Situation) -> Iterator[Entries]:
    """Best first: draw and aim, draw with an enemy in the sights, draw facing one, just draw."""
    draws = [
        (way, (*way.entries, *draw))
        for way in now.ways
        if (draw := gunplay.drawing(now.street, now.seat, way.hex))
        and way.time + gunplay.cost(draw) <= now.budget
    ]
    for other in now.enemies:
        yield from ((*entries, *gunplay.aims(other)[1]) for way, entries in draws if not way.entries)
    enemies = now.enemies.values()
    yield from (
        entries for way, entries in draws if any(way.faces(each) and way.sees(each) for each in enemies)
    )
    yield from (entries for way, entries in draws if any(map(way.faces, enemies)))
    yield from (entries for _, entries in draws)


def _aim_and_fire(now: _Situation) -> str | None:
    ranks: dict[str, tuple[float, int]] = {}
    for entries in _firings(now):
        if not (text := gunplay.joined(now.street, now.seat, entries)):
            continue
        rehearsal = rehearse(now.street, now.seat, plans.parse(text))
        shot = rehearsal.beats[-1]
        if rehearsal.works and shot.percent:
            # A wounded character loses time to its wounds, so its slowest shot is seldom its best.
            chance = shot.percent * gunplay.in_time(rehearsal, shot)
            # When only a fluke can hit, closing in costs nothing and helps the next shot.
            ranks[text] = (chance, -shot.event["range"] if shot.percent == FLUKE_PERCENT else 0)
    return max(ranks, key=ranks.__getitem__, default=None)


def _firings(now: _Situation) -> Iterator[Entries]:
    if gunplay.is_usable(now.sheet.ready_gun):
        ready = gunplay.cocking(now.sheet)
        for other, enemy in now.enemies.items():
            for way in _lining_up(now, enemy):
                left = now.budget - way.time - gunplay.cost(ready)
                yield from (
                    (*way.entries, *ready, *shot)
                    for shot in gunplay.shots(other)
                    if gunplay.cost(shot) <= left
                )


def _lining_up(now: _Situation, enemy: Sheet) -> Iterable[Way]:
    """The quickest way to have the enemy in the sights from each range."""
    quickest: dict[tuple[int, int], Way] = {}
    for way in now.ways:
        if way.faces(enemy) and way.sees(enemy):
            quickest.setdefault((board.distance(way.hex, enemy.hex), way.cards), way)
    return quickest.values()


def _reload(now: _Situation) -> str | None:
    if gunplay.is_usable(now.sheet.ready_gun) or gunplay.drawing(now.street, now.seat, now.sheet.hex):
        return None
    return now.first_that_works(gunplay.reloading(now.street, now.seat, now.sheet.hex))


def _run(now: _Situation) -> str | None:
    """To a gun when there is none to hand, to an enemy when none is in sight, and otherwise away."""
    here, enemies = now.ways[0], now.enemies.values()
    runs = [way for way in now.ways if way.hex != here.hex]
    unarmed = all(gun.exploded for gun in now.sheet.guns)
    guns = [lying.hex for lying in now.street.ground if not lying.gun.exploded]

    def to_gun(way: Way) -> tuple[int, ...]:
        return (min(footwork.steps_between(way.hex, place) for place in guns),)

    def to_enemy(way: Way) -> tuple[int, ...]:
        return min(
            (
                footwork.steps_to_sight(way.hex, enemy.hex, enemy.down),
                footwork.steps_between(way.hex, enemy.hex),
            )
            for enemy in enemies
        )

    def away(way: Way) -> tuple[int, ...]:
        return (-min(board.distance(way.hex, enemy.hex) for enemy in enemies),)

    if unarmed and guns and here.hex not in guns:
        goal = to_gun
    elif not unarmed and not any(map(here.sees, enemies)):
        goal = to_enemy
    else:
        goal, runs = away, [way for way in runs if way.uses("2f")]
    runs = [way for way in runs if way.down <= here.down]
    runs.sort(key=lambda way: (way.down, goal(way), way.cards, not any(map(way.faces, enemies))))
    return now.first_that_works((*gunplay.discarding(now.sheet), *way.entries) for way in runs)


def _take_cover(now: _Situation) -> str | None:
    exposed = now.exposure(now.ways[0])
    safer = sorted((way for way in now.ways if now.exposure(way) < exposed), key=now.exposure)
    return now.first_that_works(way.entries for way in safer)


_MAKERS: dict[str, Callable[[_Situation], str | None]] = {
    "draw_and_aim": _draw_and_aim,
    "aim_and_fire": _aim_and_fire,
    "reload": _reload,
    "run": _run,
    "take_cover": _take_cover,
}
