"""Seeded kicks and attempts through the real game code, for the quick tests and for `make odds`."""

from math import sqrt
from random import Random

from core.games.shootout.config import Config
from core.games.shootout.house import house_plan, house_shot
from core.games.shootout.kick import take
from core.games.shootout.presets import PLANS, SHOTS
from core.games.shootout.score import verdict

DEFAULT = Config()
MOST_SCORED, LEAST_CONCEDED = 0.80, 0.77
# The rules' win rates against the pro house, at winBy 1, 2 and 3.
WIN_RATES = {
    "best buttons": (0.502, 0.119, 0.025),
    "random buttons": (0.419, 0.090, 0.017),
    "random": (0.093, 0.014, 0.002),
}
ALL_SHOTS, ALL_PLANS = list(SHOTS.values()), list(PLANS.values())
# How each player picks a shot and a plan. `random` draws as the rookie does, but from seeds of its own.
PLAYERS = {
    "best buttons": (lambda _: SHOTS["driven-low-right"], lambda _: PLANS["read"]),
    "random buttons": (lambda rng: rng.choice(ALL_SHOTS), lambda rng: rng.choice(ALL_PLANS)),
    "random": (
        lambda rng: house_shot(rng.randbytes(32), DEFAULT, "rookie"),
        lambda rng: house_plan(rng.randbytes(32), "rookie"),
    ),
}


def seeds(label, count):
    rng = Random(label)
    return [rng.randbytes(32) for _ in range(count)]


def scores(shot, seed, config=DEFAULT, house="pro"):
    return take(shot, house_plan(seed, house), seed, config).outcome == "goal"


def concedes(plan, seed, config=DEFAULT, house="pro"):
    return take(house_shot(seed, config, house), plan, seed, config).outcome == "goal"


def goal_rate(kick, move, kick_seeds, config=DEFAULT, house="pro"):
    """`kick` is `scores` for a shot and `concedes` for a plan."""
    return sum(kick(move, seed, config, house) for seed in kick_seeds) / len(kick_seeds)


def win_rate(player, win_by, attempts):
    rng = Random(f"{player} by {win_by}")
    pick_shot, pick_plan = PLAYERS[player]
    wins = 0
    for _ in range(attempts):
        goals = []
        while not (ending := verdict(goals, win_by)):
            seed = rng.randbytes(32)
            goals.append(concedes(pick_plan(rng), seed) if len(goals) % 2 else scores(pick_shot(rng), seed))
        wins += ending == "won"
    return wins / attempts


def standard_error(rate, count):
    return sqrt(rate * (1 - rate) / count)


def tolerance(rate, count):
    """Three standard errors, and the rounding of a figure that is given to a tenth of a point."""
    return 3 * standard_error(rate, count) + 0.0005
