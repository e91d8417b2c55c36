import hashlib
import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image, ImageChops

from bots.games.shootout.pictures import draw_goal, draw_kicks
from bots.games.shootout.pictures.camera import SHORT, TALL, WIDTH
from bots.games.shootout.pictures.colours import GOLD, KITS, STAND
from bots.games.shootout.pictures.flight import ball_at, flight
from bots.games.shootout.pictures.pages import HEADING, detail
from bots.games.shootout.pictures.pose import pose
from bots.games.shootout.pictures.scene import OUTCOME_COLOURS, kick_scene
from bots.games.shootout.pictures.scoreboard import shown_rounds, side_name
from bots.games.shootout.pictures.sprites import mark
from bots.games.shootout.pictures.stadium import mouth
from bots.presentation.drawing.sketch import mix
from bots.presentation.text import Words, chips
from core.games.shootout.config import Config
from core.games.shootout.kick import BALL_RADIUS, Ball, Keeper, Result, Shot, take
from core.games.shootout.presets import PLANS, SHOTS

CONFIG = Config()
WORDS = Words(names={"a": "alice"})
SIDES = [{"addr": "a", "marks": [True, False]}, {"addr": "house", "marks": [True]}]


def kick(text, shot, plan, by="a"):
    seed, shot, plan = hashlib.sha256(text.encode()).digest(), SHOTS.get(shot, shot), PLANS[plan]
    result = take(shot, plan, seed, CONFIG)._asdict()
    return {"by": by, "shot": shot.view(), "plan": plan.view(), "seed": seed.hex(), "result": result}


# From the rule book's examples.
KICKS = {
    "saved": kick("k4", "driven-low-right", "dive-low-right"),
    "goal": kick("k3", "placed-high-left", "read"),
    "wide": kick("k2", Shot(2900, 900, 0, 0, 1000), "read"),
    "over": kick("k6", Shot(-1500, 2200, 200, -150, 800), "read"),
    "post": kick("k65", "curler-left", "dive-high-left", "house"),
    "bar": kick("k105", "placed-high-right", "star", "house"),
}
OFF_THE_FRAME = kick("k17", "panenka", "dive-low-left")
MANY = [
    Result(**kick(f"{shot}{plan}{n}", shot, plan)["result"])
    for shot in SHOTS
    for plan in PLANS
    for n in range(5)
]


def opened(png):
    return Image.open(io.BytesIO(png)).convert("RGB")


def area(picture, colour):
    """How many pixels have that colour, give or take the palette's rounding."""
    found = picture.getcolors(picture.width * picture.height)
    return sum(n for n, seen in found if all(abs(a - b) < 10 for a, b in zip(seen, colour, strict=True)))


def scene_of(outcome):
    return kick_scene(KICKS[outcome], 0, TALL, CONFIG).convert("RGB")


def around(scene, result, reach):
    x, y = map(round, TALL.see(result["x"], result["y"]))
    return scene.crop((x - reach, y - reach, x + reach, y + reach))


@pytest.mark.parametrize("outcome", KICKS)
def test_an_outcome_is_named_in_its_colour(outcome):
    assert KICKS[outcome]["result"]["outcome"] == outcome
    png = draw_kicks([KICKS[outcome]], SIDES, CONFIG, WORDS)
    picture = opened(png)
    assert picture.width == 720
    assert len(png) < 100_000
    assert area(picture.crop((0, 0, 340, HEADING)), OUTCOME_COLOURS[outcome]) > 2000


@pytest.mark.parametrize("outcome", ["saved", "goal", "over", "post", "bar"])
def test_the_ball_is_drawn_where_it_crossed_the_line(outcome):
    ball = around(scene_of(outcome), KICKS[outcome]["result"], 7).convert("L")
    assert ball.getpixel((7, 7)) < 40  # Its middle patch.
    assert sum(ball.histogram()[230:]) > 50


def test_only_a_goal_lights_the_net():
    for outcome, lit in ("goal", True), ("saved", False):
        near = around(scene_of(outcome), KICKS[outcome]["result"], 40)
        assert (area(near, mix(STAND, GOLD, 1 / 2)) > 50) == lit


def test_the_keeper_wears_the_other_sides_colour():
    for by, keeps in ("a", 1), ("house", 0):
        picture = opened(draw_kicks([{**KICKS["bar"], "by": by}], SIDES, CONFIG, WORDS))
        x, y = TALL.see(41, 1096)
        assert area(picture.crop((x - 30, HEADING + y - 40, x + 30, HEADING + y + 20)), KITS[keeps]) > 500


def test_a_duel_round_stacks_two_shorter_views():
    png = draw_kicks([OFF_THE_FRAME, KICKS["post"]], SIDES, Config(goal_width=7000), WORDS)
    single = opened(draw_kicks([OFF_THE_FRAME], SIDES, CONFIG, WORDS))
    assert single.height < opened(png).height < 2 * single.height
    assert len(png) < 100_000


def test_a_goal_off_the_frame_says_so():
    assert WORDS.plain(detail(Result(**OFF_THE_FRAME["result"]), CONFIG)).startswith("In off the frame")
    assert WORDS.plain(detail(Result(**KICKS["saved"]["result"]), CONFIG)) == "113 km/h"


def test_the_path_follows_the_drawing_formula():
    ball = Ball(x=2000, y=1110, t=400, v=30000, cx=-200, cy=0)
    assert ball_at(0, ball) == (0, 110, 11000)
    assert ball_at(200, ball) == pytest.approx((850, 806.2, 5500))
    assert ball_at(400, ball) == (2000, 1110, 0)


@pytest.mark.parametrize("camera", [TALL, SHORT])
@pytest.mark.parametrize(("x", "y"), [(-9000, 110), (9000, 7000), (0, 7000)])
def test_a_wild_ball_stays_in_the_picture_and_out_of_the_goal(camera, x, y):
    way = flight(Ball(x, y, 400, 30000, 0, 0), camera)
    across, down = way.path[-1]
    left, top, right, _ = mouth(camera, 7000)
    assert any(way.beyond)
    assert 20 < across < WIDTH - 20
    assert 20 < down < camera.height
    assert across < left - 20 or across > right + 20 or down < top - 20


def test_a_limb_meets_every_saved_ball_and_none_meets_a_goal():
    assert {"saved", "goal"} <= {result.outcome for result in MANY}
    for result in MANY:
        ball, saved = complex(result.x, result.y), result.outcome == "saved"
        figure = pose(Keeper(*result[-4:]), result.mode, ball if saved else None)
        gap = min(abs(limb.end - ball) for limb in figure.arms + figure.legs)
        if saved:
            assert gap < 1.5 * BALL_RADIUS
        elif result.outcome == "goal":
            assert gap > BALL_RADIUS / 2


def test_the_figure_fills_the_reach_and_stays_above_the_grass():
    for result in MANY:
        figure = pose(Keeper(*result[-4:]), result.mode)
        ends = [limb.end for limb in figure.arms + figure.legs]
        out = [
            abs(complex((end.real - result.kx) / result.rx, (end.imag - result.ky) / result.ry))
            for end in ends
        ]
        assert 0.75 < max(out) <= 1
        assert min(end.imag for end in ends) > 0


@pytest.mark.parametrize(
    ("names", "shown"), [({"a": " Zoë "}, "Zoë"), ({"a": "日本"}, "Player 1"), ({}, "Player 1")]
)
def test_a_name_is_shown_only_if_the_font_can_draw_it(names, shown):
    assert [side_name(SIDES, side, Words(names=names)) for side in (0, 1)] == [shown, "The House"]


def test_sudden_death_shows_the_latest_rounds():
    five = [True] * 5
    assert shown_rounds([[], []], 1) == range(5)
    assert shown_rounds([five, five], 2) == range(5)
    assert shown_rounds([five, five], 1) == range(1, 6)
    assert shown_rounds([[True] * 12, [True] * 11], 1) == range(7, 12)
    assert shown_rounds([[*five, True], [*five, False]], 1) == range(1, 6)


def test_marks_differ_in_shape():
    assert len({mark(scored).getchannel("A").tobytes() for scored in (True, False, None)}) == 3


def test_the_largest_pot_keeps_clear_of_the_edges():
    png = draw_goal(chips(10**13 - 1), "A long caption. " * 20, CONFIG, WORDS)
    banner = opened(png).crop((0, 0, WIDTH, 140))
    left, _, right, _ = ImageChops.difference(
        banner, Image.new("RGB", banner.size, banner.getpixel((0, 0)))
    ).getbbox()
    assert 10 < left < 60
    assert WIDTH - 60 < right < WIDTH - 10
    assert len(png) < 100_000


def test_threads_draw_the_same_bytes():
    def draw(one):
        return draw_kicks([one], SIDES, CONFIG, WORDS)

    kicks = list(KICKS.values())
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(draw, kicks * 2)) == [draw(one) for one in kicks] * 2
