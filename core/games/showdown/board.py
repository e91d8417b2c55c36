"""The map: hexes by name, range, the aim zone and sight."""

from functools import cache

from core.games.showdown.rule_data import MAP

DIRECTIONS: list[str] = MAP["directions"]
RELATIVE: dict[str, int] = MAP["relative"]
STEPS: list[list[int]] = MAP["steps"]
POINTS = {
    f"{letter}{row}": (3 * column, 2 * row + column % 2)
    for column, (letter, rows) in enumerate(MAP["rows"].items())
    for row in range(1, rows + 1)
}
WALLS = {name: building for building, names in MAP["walls"].items() for name in names}
OBSTACLES = {name: thing for thing, names in MAP["obstacles"].items() for name in names}
FENCES = {frozenset(pair) for pair in MAP["fences"]}
_NAMES = {point: name for name, point in POINTS.items()}


def turned(facing: int, relative: str) -> int:
    return (facing + RELATIVE[relative]) % 6


def neighbour(origin: str, direction: int) -> str | None:
    """The next hex in a direction, or None off the map."""
    (x, y), (step_x, step_y) = POINTS[origin], STEPS[direction]
    return _NAMES.get((x + step_x, y + step_y))


def is_open(name: str | None) -> bool:
    return name in POINTS and name not in WALLS


def _offset(origin: str, target: str) -> tuple[int, int]:
    (from_x, from_y), (to_x, to_y) = POINTS[origin], POINTS[target]
    return to_x - from_x, to_y - from_y


@cache
def distance(origin: str, target: str) -> int:
    dx, dy = _offset(origin, target)
    columns = abs(dx) // 3
    return max(columns, (columns + abs(dy)) // 2)


def in_aim_zone(origin: str, facing: int, target: str) -> bool:
    """Whether a hex is in the wedge between the ahead-left and ahead-right lines, borders included."""
    dx, dy = _offset(origin, target)
    (left_x, left_y), (right_x, right_y) = (
        STEPS[turned(facing, "ahead_left")],
        STEPS[turned(facing, "ahead_right")],
    )
    return left_x * dy - left_y * dx >= 0 and dx * right_y - dy * right_x >= 0


def long_direction(origin: str, through: str, facing: int) -> int:
    """The direction that best continues the line from one hex through another."""
    if origin == through:
        return facing
    dx, dy = _offset(origin, through)
    return max(range(6), key=lambda direction: dx * STEPS[direction][0] + 3 * dy * STEPS[direction][1])


def crosses(origin: str, target: str, third: str) -> bool:
    """Whether the line passes through the inside of a third hex. Grazing does not count."""
    if third in (origin, target) or distance(origin, third) + distance(third, target) != distance(
        origin, target
    ):
        return False
    (dx, dy), (third_x, third_y) = _offset(origin, target), _offset(origin, third)
    return abs(dx * third_y - dy * third_x) < max(2 * abs(dy), abs(dx) + abs(dy))


@cache
def _in_the_way(origin: str, target: str) -> tuple[str, ...]:
    crossed = [name for name in (*WALLS, *OBSTACLES) if crosses(origin, target, name)]
    return tuple(sorted(crossed, key=lambda name: (distance(origin, name), POINTS[name])))


def blocker(origin: str, target: str, *, origin_down: bool = False, target_down: bool = False) -> str | None:
    """The nearest hex that blocks sight, if any does."""
    low = [
        end for end, down in ((origin, origin_down), (target, target_down)) if down and end not in OBSTACLES
    ]
    for name in _in_the_way(origin, target):
        if name in WALLS or len(low) == 2 or any(distance(end, name) == 1 for end in low):
            return name
    return None
