"""The map's formulas, against slower methods that share nothing with them."""

from fractions import Fraction

from hypothesis import example, given
from hypothesis import strategies as st

from core.games.showdown import board
from core.games.showdown.board import POINTS

STEPS = [(0, -2), (3, -1), (3, 1), (0, 2), (-3, 1), (-3, -1)]
# Stretching the map keeps lines straight, so in its coordinates a hex has whole-number corners.
CORNERS = [(2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1), (1, -1)]

hexes = st.sampled_from(sorted(POINTS))
open_hexes = st.sampled_from(sorted(set(POINTS) - set(board.WALLS)))
facings = st.integers(0, 5)


def walk(origin, steps, limit):
    """How many of these steps it takes to reach each point, map edges aside."""
    reached, frontier = {}, {POINTS[origin]}
    for taken in range(limit + 1):
        reached |= dict.fromkeys(frontier, taken)
        frontier = {(x + dx, y + dy) for x, y in frontier for dx, dy in steps} - reached.keys()
    return reached


def passes_inside(origin, target, third):
    """Clips the line to the inner side of each of the hex's six sides, and sees whether any is left."""
    (from_x, from_y), (to_x, to_y), (centre_x, centre_y) = POINTS[origin], POINTS[target], POINTS[third]
    enters, leaves = 0, 1
    for (x, y), (next_x, next_y) in zip(CORNERS, CORNERS[1:] + CORNERS[:1], strict=True):
        start, end = (
            (next_x - x) * (point_y - centre_y - y) - (next_y - y) * (point_x - centre_x - x)
            for point_x, point_y in ((from_x, from_y), (to_x, to_y))
        )
        if start <= 0 and end <= 0:
            return False
        if start <= 0:
            enters = max(enters, Fraction(start, start - end))
        elif end <= 0:
            leaves = min(leaves, Fraction(start, start - end))
    return enters < leaves


def test_the_map_is_main_street():
    assert len(POINTS) == 127
    assert " ".join(sorted(board.WALLS)) == "B10 B2 B3 B9 C10 C3 C4 I10 I3 I9 J10 J2 J3 J9"
    assert " ".join(sorted(board.OBSTACLES)) == "C7 D4 F10 F2 H8 I6"
    assert [board.distance(*fence) for fence in board.FENCES] == [1] * 6
    assert [board.neighbour("F6", way) for way in range(6)] == ["F5", "G6", "G7", "F7", "E7", "E6"]
    assert [board.neighbour("A1", way) for way in range(6)] == [None, None, "B1", "A2", None, None]


@given(hexes)
def test_range_is_the_fewest_steps(origin):
    steps = walk(origin, STEPS, 16)
    assert {name: board.distance(origin, name) for name in POINTS} == {
        name: steps[point] for name, point in POINTS.items()
    }


@given(hexes, facings)
def test_the_aim_zone_is_what_half_turned_steps_reach(origin, facing):
    reached = walk(origin, [STEPS[facing - 1], STEPS[(facing + 1) % 6]], 32)
    assert {name for name in POINTS if board.in_aim_zone(origin, facing, name)} == {
        name for name, point in POINTS.items() if point in reached
    }


@given(hexes, hexes)
@example("D3", "C5")  # Along a side.
@example("A1", "B5")  # Through corners.
def test_a_hex_is_crossed_when_the_line_passes_inside_it(origin, target):
    assert {name for name in POINTS if board.crosses(origin, target, name)} == {
        name for name in set(POINTS) - {origin, target} if passes_inside(origin, target, name)
    }


@given(open_hexes, st.booleans(), st.booleans())
def test_sight_is_mutual(origin, origin_down, target_down):
    for target in filter(board.is_open, POINTS):
        there = board.blocker(origin, target, origin_down=origin_down, target_down=target_down)
        back = board.blocker(target, origin, origin_down=target_down, target_down=origin_down)
        assert (there is None) == (back is None)


@given(hexes, hexes, facings)
def test_a_step_in_the_long_direction_comes_closer(origin, through, facing):
    way = board.long_direction(origin, through, facing)
    if origin == through:
        assert way == facing
    elif step := board.neighbour(origin, way):
        assert board.distance(step, through) == board.distance(origin, through) - 1


def test_the_blocker_is_the_one_nearest_the_looker():
    assert (board.blocker("B1", "B4"), board.blocker("B4", "B1")) == ("B2", "B3")


def test_a_character_down_on_an_obstacle_is_not_low():
    both_down = {"origin_down": True, "target_down": True}
    assert board.blocker("E3", "B6", **both_down) == "D4"
    assert board.crosses("F2", "B6", "D4")
    assert board.blocker("F2", "B6", **both_down) is None


def test_fences_do_not_block_sight():
    for fence in board.FENCES:
        assert board.blocker(*fence, origin_down=True, target_down=True) is None
