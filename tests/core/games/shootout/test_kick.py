from hashlib import sha256

import pytest

from core.games.shootout.config import Config
from core.games.shootout.house import house_plan, house_shot
from core.games.shootout.kick import PLAN_RANGES, SHOT_RANGES, Plan, Shot, keeper_at, noise, strike, take
from core.games.shootout.presets import PLANS, SHOTS, preset_shot
from core.machines.refusals import Refusal

DEFAULT = Config()
WIDE = Config.parse("goalWidth=7000,keeperScale=1117,diveMin=2340,diveMax=4680,ballMaxSpeed=37400")
# The seed's text, the player's move, the house's move, then x, y, t, kx, ky, rx, ry and the outcome.
SHOOTING = [
    ("k4", SHOTS["driven-low-right"], "dive-low-right", (2546, 110, 391, 1779, 554, 1128, 646, "saved")),
    ("k3", SHOTS["placed-high-left"], "read", (-1992, 2075, 485, -715, 1791, 947, 731, "goal")),
    ("k17", SHOTS["panenka"], "dive-low-left", (-696, 2338, 627, -2483, 314, 1128, 646, "goal")),
    ("k2", Shot(2900, 900, 0, 0, 1000), "read", (4112, 1220, 351, 366, 1480, 725, 833, "wide")),
    ("k6", Shot(-1500, 2200, 200, -150, 800), "read", (-1818, 2700, 420, -400, 1667, 747, 823, "over")),
    ("k7", Shot(2500, 1800, 0, 0, 0), "dive-high-right", (2746, 1746, 1180, 2746, 1746, 1128, 646, "saved")),
]
KEEPING = [
    ("k9", PLANS["read"], "curler-left", (-1648, 497, 581, -857, 290, 1037, 689, "saved")),
    ("k65", PLANS["dive-high-left"], "curler-left", (-3280, 110, 727, -2657, 1115, 1128, 646, "post")),
    ("k105", PLANS["star"], "placed-high-right", (1914, 2499, 490, 41, 1096, 999, 999, "bar")),
]
NO_NOISE = bytes(8) + bytes([127, 128] * 12)


def seed_of(text):
    return sha256(text.encode()).digest()


def figures(result):
    return result.x, result.y, result.t, result.kx, result.ky, result.rx, result.ry, result.outcome


@pytest.mark.parametrize(("text", "shot", "house", "expected"), SHOOTING)
def test_the_worked_shots(text, shot, house, expected):
    seed = seed_of(text)
    assert house_plan(seed) == PLANS[house]
    assert figures(take(shot, house_plan(seed), seed, DEFAULT)) == expected


@pytest.mark.parametrize(("text", "plan", "house", "expected"), KEEPING)
def test_the_worked_keeps(text, plan, house, expected):
    seed = seed_of(text)
    assert house_shot(seed, DEFAULT) == SHOTS[house]
    assert figures(take(house_shot(seed, DEFAULT), plan, seed, DEFAULT)) == expected


def test_the_worked_keep_with_other_constants():
    seed = seed_of("k5")
    assert house_shot(seed, WIDE) == preset_shot("placed-high-left", WIDE)
    result = take(house_shot(seed, WIDE), Plan(31500, 40000, 20000, 50000), seed, WIDE)
    assert figures(result) == (-1778, 1029, 449, 749, 779, 920, 684, "goal")


def test_the_worked_keep_against_the_rookie():
    seed = seed_of("k13")
    shot = house_shot(seed, DEFAULT, "rookie")
    assert shot == (-581, 2419, -6, -137, 559)
    assert figures(take(shot, PLANS["read"], seed, DEFAULT)) == (
        217,
        2247,
        508,
        -325,
        1904,
        699,
        845,
        "saved",
    )


def test_the_steps_of_the_first_worked_kick():
    seed, shot, plan = seed_of("k4"), SHOTS["driven-low-right"], PLANS["dive-low-right"]
    assert seed.hex().startswith("94091dd6")
    assert int.from_bytes(seed[:2]) == 37897
    mishit = noise(seed)
    assert mishit == [-137, 64, 6, 67]
    assert strike(shot, [181, 0, 0, 0], DEFAULT).cx == 120  # One standard deviation shows the spread.
    ball = strike(shot, mishit, DEFAULT)
    assert (ball.cx, ball.cy, ball.v) == (-91, 42, 31505)
    assert strike(shot._replace(aim_y=1000), mishit, DEFAULT).t == 374  # Too high to scuff.
    # The keeper sets off after 50 ms at 5219 mm/s, and so has 341 ms to move.
    assert keeper_at(50, plan, ball, mishit, DEFAULT).kx == 0
    assert keeper_at(ball.t, plan, ball, mishit, DEFAULT).kx == 5219 * 341 // 1000


@pytest.mark.parametrize(
    ("x", "y", "outcome"),
    [
        (3227, 1000, "goal"),
        (3228, 1000, "post"),
        (-3506, 1000, "post"),
        (-3507, 1000, "wide"),
        (2000, 2374, "goal"),
        (2000, 2375, "bar"),
        (2000, 2653, "bar"),
        (2000, 2654, "over"),
        (3267, 2414, "post"),
        (3267, 2415, "bar"),
        (3567, 2714, "wide"),
        (3567, 2715, "over"),
    ],
)
def test_the_edges_of_the_frame(x, y, outcome):
    assert take(Shot(x, y, 0, 0, 1000), PLANS["star"], NO_NOISE, DEFAULT).outcome == outcome


@pytest.mark.parametrize(
    ("speed", "mode"), [(3931, "star"), (3932, "read"), (19660, "read"), (19661, "dive")]
)
def test_speed_sets_the_mode(speed, mode):
    assert take(SHOTS["panenka"], Plan(0, speed, 0, 0), NO_NOISE, DEFAULT).mode == mode


@pytest.mark.parametrize(("kind", "ranges"), [(Shot, SHOT_RANGES), (Plan, PLAN_RANGES)])
def test_inputs_are_whole_numbers_in_range(kind, ranges):
    zeros = dict.fromkeys(ranges, 0)
    for name, (least, most) in ranges.items():
        for value in (least, most):
            assert kind.checked(zeros | {name: value}).view() == zeros | {name: value}
        for value in (least - 1, most + 1, None, True, 1.0, "1"):
            with pytest.raises(Refusal, match="out_of_range"):
                kind.checked(zeros | {name: value})


def test_the_boot_must_meet_the_ball():
    Shot.checked(Shot(0, 0, 300, -400, 0).view())
    with pytest.raises(Refusal, match="out_of_range"):
        Shot.checked(Shot(0, 0, 301, -400, 0).view())
