from itertools import groupby

import pytest

from core.games.shootout.config import Config
from core.games.shootout.house import PLAN_MIX, SHOT_MIX, from_mix, house_plan, house_shot
from core.games.shootout.kick import Plan, Shot
from core.games.shootout.presets import PLANS, SHOTS, preset_shot

NARROW, WIDE = Config(goal_width=6400), Config(goal_width=7000)
PLAN_TOTALS = [
    ("read", 25506),
    ("dive-low-left", 36147),
    ("dive-low-right", 46788),
    ("dive-high-left", 56162),
    ("dive-high-right", 65536),
]
SHOT_TOTALS = [
    ("driven-low-left", 12054),
    ("driven-low-right", 24108),
    ("placed-high-left", 35370),
    ("placed-high-right", 46632),
    ("curler-left", 53098),
    ("curler-right", 59564),
    ("driven-high-left", 62550),
    ("driven-high-right", 65536),
]


def test_the_fifteen_shots():
    expected = {
        "curler-right": (400, 400, -300, 0, 500),
        "curler-left": (-400, 400, 300, 0, 500),
        "panenka": (0, 1300, 0, -100, 400),
    }
    for name, across, upward, power in [
        ("driven-low", 2000, 150, 900),
        ("driven-high", 2000, 1350, 870),
        ("placed-low", 2200, 250, 650),
        ("placed-high", 2250, 1600, 600),
    ]:
        for side, sign in (("left", -1), ("centre", 0), ("right", 1)):
            expected[f"{name}-{side}"] = (sign * across, upward, 0, 0, power)
    assert expected == SHOTS


def test_the_six_plans():
    assert PLANS == {
        "dive-low-right": (0, 65535, 8000, 0),
        "dive-low-left": (65535, 65535, 8000, 0),
        "dive-high-right": (0, 65535, 47000, 26214),
        "dive-high-left": (65535, 65535, 47000, 26214),
        "read": (32768, 11796, 32768, 0),
        "star": (32768, 0, 32768, 65535),
    }


def test_aim_scales_with_the_goal_equally_on_both_sides():
    assert {name: preset_shot(name, Config()) for name in SHOTS} == SHOTS
    assert preset_shot("curler-left", NARROW) == (-390, 400, 300, 0, 500)
    aims = [preset_shot(f"driven-low-{side}", WIDE).aim_x for side in ("left", "centre", "right")]
    assert aims == [-2135, 0, 2135]


@pytest.mark.parametrize(("mix", "totals"), [(PLAN_MIX, PLAN_TOTALS), (SHOT_MIX, SHOT_TOTALS)])
def test_every_draw_from_a_mix(mix, totals):
    runs = groupby(range(65536), key=lambda drawn: from_mix(mix, drawn.to_bytes(2)))
    assert [(name, max(draws) + 1) for name, draws in runs] == totals
    assert sum(mix.values()) == 65536


def test_the_rookies_plan_is_the_seeds_first_four_words():
    assert house_plan(bytes(range(32)), "rookie") == (0x0001, 0x0203, 0x0405, 0x0607)


def test_the_rookies_wildest_moves_are_legal():
    for byte, expected in ((0, (-3250, 300, -350, -350, 450)), (255, (3250, 2624, 347, 347, 1000))):
        seed = bytes([byte] * 32)
        assert Shot.checked(house_shot(seed, WIDE, "rookie").view()) == expected
        assert Plan.checked(house_plan(seed, "rookie").view()) == (257 * byte,) * 4
