"""Where a character's feet can take it in one turn, and how far other places are."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from core.games.showdown import board, plans, sundown
from core.games.showdown.rule_data import CARDS, CHARACTER, PLAN
from core.games.showdown.sheets import CharacterSheet


class Route(NamedTuple):
    """Some foot actions and where they end.

    The last is played in segment `done`, and a next could start at `time`.
    """

    entries: tuple[str, ...]
    hex: str
    facing: int
    down: bool
    done: int = 0
    time: int = 0
    cards: int = 0  # Delay cards drawn on the way, for terrain, sprints and leaps.
    strides: int = 0  # Moves made upright, each of which a wounded leg draws cards for.

    def uses(self, side: str) -> bool:
        return side in [entry[:2] for entry in self.entries]

    def sees(self, other: CharacterSheet) -> bool:
        return not board.blocker(self.hex, other.hex, origin_down=self.down, target_down=other.down)

    def faces(self, other: CharacterSheet) -> bool:
        return board.in_aim_zone(self.hex, self.facing, other.hex)


_STEPS = [
    plans.parse(f"{name}:{choice}" if choice else name)[0]
    for name, side in plans.SIDES.items()
    if side["foot"]
    for choice in CARDS.get(side["choice"], [""])
]
_NEEDS = {"run": "1f", "sprint": "2f"}


def routes(sheet: CharacterSheet) -> list[Route]:
    """Legal footwork that stays on the map, quickest first. The first is to stand still."""
    budget = plans.budget(sheet)
    return [
        route
        for route in _routes(sheet.hex, sheet.facing, sheet.down, sheet.ran_last_turn)
        if route.done <= budget
    ]


def routes_after(entries: Sequence[str], time: int, sheet: CharacterSheet, can_sprint: bool) -> list[Route]:
    """All footwork that could follow some entries, which take `time` and leave the character as `sheet`.

    Each route's entries begin with those. The first route adds none.
    """
    return _all_from(Route(tuple(entries), sheet.hex, sheet.facing, sheet.down, time, time), can_sprint)


def safest(found: list[Route], safe_range: int | None) -> list[Route]:
    """Those of some routes that end on safe ground or, if none does, nearest to it."""
    if safe_range is None:
        return found
    outside = [sundown.steps_outside(route.hex, safe_range) for route in found]
    least = min(outside)
    return [route for route, steps in zip(found, outside, strict=True) if steps == least]


def steps_between(origin: str, goal: str) -> int:
    """How many steps it takes from one hex to another, walking round the walls."""
    return _steps_from(goal)[origin]


@cache
def steps_to_sight(origin: str, target: str, target_down: bool) -> int:
    """How far someone upright must walk to see the target."""
    return next(
        steps
        for place, steps in _steps_from(origin).items()
        if not board.blocker(place, target, target_down=target_down)
    )


@cache
def _steps_from(origin: str) -> dict[str, int]:
    """The steps to each open hex, nearest first."""
    steps, queue = {origin: 0}, [origin]
    for place in queue:
        for direction in range(len(board.DIRECTIONS)):
            beside = board.neighbour(place, direction)
            if beside and board.is_open(beside) and beside not in steps:
                steps[beside] = steps[place] + 1
                queue.append(beside)
    return steps


@lru_cache(maxsize=256)
def _routes(origin: str, facing: int, down: bool, can_sprint: bool) -> tuple[Route, ...]:
    found = _all_from(Route((), origin, facing, down), can_sprint)
    best: dict[tuple[object, ...], Route] = {}
    for route in sorted(found, key=lambda each: (each.done + each.cards, len(each.entries))):
        # A slower way to the same place still counts if it draws fewer cards, or is a run.
        best.setdefault((route.hex, route.facing, route.down, route.cards, route.uses("2f")), route)
    return tuple(best.values())


def _all_from(start: Route, can_sprint: bool) -> list[Route]:
    found = [start]
    for route in found:
        if route.time < PLAN["time_points"]:
            found.extend(_extended(route, can_sprint))
    return found


def _extended(route: Route, can_sprint: bool) -> Iterator[Route]:
    used = {entry[0] for entry in route.entries}
    for action in _STEPS:
        done = route.time + action.cost
        if (
            done > PLAN["time_points"]
            or action.side[0] in used
            or (action.code == "sprint" and not can_sprint)
        ):
            continue
        if action.code in _NEEDS and not route.uses(_NEEDS[action.code]):
            continue
        entries, direction = (
            (*route.entries, action.entry),
            board.turned(route.facing, action.option or "ahead"),
        )
        if action.code in ("turn", "spin_around"):
            if direction != route.facing:
                yield Route(entries, route.hex, direction, route.down, done, done, route.cards, route.strides)
        elif action.code in ("leap_drop", "get_up_down"):
            cards = route.cards + CHARACTER["leap_cards"] * (action.code == "leap_drop")
            yield Route(entries, route.hex, route.facing, not route.down, done, done, cards, route.strides)
        elif (there := board.neighbour(route.hex, direction)) and board.is_open(there):
            cards = (
                route.cards
                + _terrain(route.hex, there)
                + CHARACTER["sprint_cards"] * (action.code == "sprint")
            )
            yield Route(
                entries,
                there,
                route.facing,
                route.down,
                done,
                done + CHARACTER["crawl_delay"] * route.down,
                cards,
                route.strides + (not route.down),
            )


def _terrain(origin: str, there: str) -> int:
    fence = frozenset((origin, there)) in board.FENCES
    obstacle = (origin in board.OBSTACLES) != (there in board.OBSTACLES)
    return CHARACTER["fence_cards"] * fence + CHARACTER["obstacle_cards"] * obstacle
