import pytest

from core.games.shootout.config import Config
from core.games.shootout.odds import BEST_CONCEDES, BEST_SCORES, best_play_chance, best_rates, win_chance
from core.games.shootout.presets import PLANS, SHOTS, preset_shot
from tests.core.games.shootout.sampling import (
    LEAST_CONCEDED,
    MOST_SCORED,
    WIN_RATES,
    concedes,
    goal_rate,
    scores,
    seeds,
    tolerance,
    win_rate,
)

KICKS, ATTEMPTS = 15_000, 3000


@pytest.fixture(scope="module")
def kick_seeds():
    return seeds("quick odds", KICKS)


@pytest.mark.parametrize("name", SHOTS)
def test_no_preset_scores_too_often(name, kick_seeds):
    assert goal_rate(scores, SHOTS[name], kick_seeds) <= MOST_SCORED


@pytest.mark.parametrize("name", PLANS)
def test_no_plan_concedes_too_seldom(name, kick_seeds):
    assert goal_rate(concedes, PLANS[name], kick_seeds) >= LEAST_CONCEDED


@pytest.mark.parametrize("win_by", [1, 2, 3])
@pytest.mark.parametrize("player", WIN_RATES)
def test_win_rates_are_those_of_the_rules(player, win_by):
    expected = WIN_RATES[player][win_by - 1]
    assert win_rate(player, win_by, ATTEMPTS) == pytest.approx(expected, abs=tolerance(expected, ATTEMPTS))


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.785])
def test_equals_win_half_their_shootouts(rate):
    assert win_chance(rate, rate, 1) == pytest.approx(0.5)


def test_chances_that_can_be_counted():
    # With fair coins, the lead plus five is the number of heads in ten tosses.
    assert win_chance(0.5, 0.5, 2) == (120 + 45 + 10 + 1) / 1024
    assert win_chance(0.5, 0.5, 3) == (45 + 10 + 1) / 1024
    assert [win_chance(1, 0, 3), win_chance(0, 1, 1)] == [1, 0]
    assert win_chance(1, 0.9, 1) == pytest.approx(1)  # Sudden death lasts until the house misses.
    assert win_chance(1, 1, 1) == win_chance(0, 0, 1) == 0  # Level for ever.


def test_the_default_chances_need_no_kicks(monkeypatch):
    monkeypatch.delattr("core.games.shootout.odds.best_rates")
    chances = tuple(round(best_play_chance.__wrapped__(Config(win_by)), 3) for win_by in (1, 2, 3))
    assert chances == WIN_RATES["best buttons"]


def test_the_estimate_finds_the_known_rates():
    assert best_rates(Config(), "pro") == pytest.approx((BEST_SCORES, BEST_CONCEDES), abs=0.005)


@pytest.mark.parametrize(
    ("text", "house"), [("", "rookie"), ("goalWidth=6400,keeperScale=1235,diveMax=5460,diveMin=2730", "pro")]
)
def test_other_chances_agree_with_plain_sampling(text, house, kick_seeds):
    config, some = Config.parse(text), kick_seeds[:5000]
    scored = max(goal_rate(scores, preset_shot(name, config), some, config, house) for name in SHOTS)
    conceded = min(goal_rate(concedes, plan, some, config, house) for plan in PLANS.values())
    assert best_play_chance(config, house) == pytest.approx(win_chance(scored, conceded, 2), abs=0.025)
