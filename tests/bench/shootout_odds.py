"""Solves the Shootout house's mixes and measures the odds: `python -m tests.bench.shootout_odds`."""

import sys

import numpy as np
from scipy.optimize import linprog

from core.games.shootout.house import PLAN_MIX, SHOT_MIX
from core.games.shootout.kick import take
from core.games.shootout.presets import PLANS, SHOTS
from tests.core.games.shootout.sampling import (
    DEFAULT,
    LEAST_CONCEDED,
    MOST_SCORED,
    WIN_RATES,
    concedes,
    goal_rate,
    scores,
    seeds,
    standard_error,
    tolerance,
    win_rate,
)

KICKS_A_PAIR, KICKS_A_BUTTON, ATTEMPTS = 50_000, 100_000, 30_000
WHOLE_MIX = 65536


def measure_goals():
    """How often each shot (a row) beats each plan (a column)."""
    kick_seeds = seeds("pairs", KICKS_A_PAIR)

    def rate(shot, plan):
        return sum(take(shot, plan, seed, DEFAULT).outcome == "goal" for seed in kick_seeds) / KICKS_A_PAIR

    goals = np.array([[rate(shot, plan) for plan in PLANS.values()] for shot in SHOTS.values()])
    # Left and right differ only by rounding, so averaging a pair with its mirror image removes noise.
    return (goals + goals[np.ix_(mirrors(SHOTS), mirrors(PLANS))]) / 2


def mirrors(presets):
    """The place of each preset's mirror image."""
    names, other = list(presets), {"left": "right", "right": "left"}
    return [names.index("-".join(other.get(word, word) for word in name.split("-"))) for name in names]


def solve(payoffs, presets):
    """The mix of rows whose worst column pays most, and what that column pays."""
    rows, columns = payoffs.shape
    # The unknowns are the rows' weights, then the value, which no column may fall below.
    solution = linprog(
        c=[0] * rows + [-1],
        A_ub=np.column_stack([-payoffs.T, np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
        bounds=[(0, 1)] * rows + [(None, None)],
    )
    if not solution.success:
        sys.exit(f"The solver failed: {solution.message}")
    mix = solution.x[:-1]
    # A solution's mirror image is one too, and so is their average, which favours neither side.
    return (mix + mix[mirrors(presets)]) / 2, solution.x[-1]


def print_table(title, headings, rows):
    print(f"### {title}\n")
    for row in (headings, ["---"] * len(headings), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)


def report_mixes():
    goals = measure_goals()
    print_table(
        f"Goals by shot and plan ({KICKS_A_PAIR:,} kicks a pair)",
        ["Shot", *PLANS],
        [
            [name, *(f"{rate:.1%}" for rate in row)]
            for name, row in zip(SHOTS, goals, strict=True)
            if not name.endswith("-left")
        ],
    )
    shot_mix, value = solve(goals, SHOTS)
    plan_mix, _ = solve(-goals.T, PLANS)
    shipped_shots = np.array([SHOT_MIX.get(name, 0) for name in SHOTS])
    shipped_plans = np.array([PLAN_MIX.get(name, 0) for name in PLANS])
    weights = zip([*SHOTS, *PLANS], [*shot_mix, *plan_mix], [*shipped_shots, *shipped_plans], strict=True)
    print_table(
        f"The house's mixes (in {WHOLE_MIX:,}ths)",
        ["Shot or plan", "Solved", "Shipped"],
        [
            [name, round(solved * WHOLE_MIX), shipped]
            for name, solved, shipped in weights
            if round(solved * WHOLE_MIX) or shipped
        ],
    )
    most = max(goals @ shipped_plans) / WHOLE_MIX
    least = min(shipped_shots @ goals) / WHOLE_MIX
    print_table(
        "How exploitable the shipped mixes are",
        ["Case", "Goals", "Points gained"],
        [
            ["The game's value", f"{value:.2%}", "-"],
            ["Best preset shot against the shipped plans", f"{most:.2%}", f"{100 * (most - value):.2f}"],
            ["Best preset plan against the shipped shots", f"{least:.2%}", f"{100 * (value - least):.2f}"],
        ],
    )


def with_error(rate, count):
    return f"{rate:.2%} ± {100 * standard_error(rate, count):.2f}"


def report_buttons(title, kick, presets, within_bound):
    kick_seeds = seeds("buttons", KICKS_A_BUTTON)
    rates = {name: goal_rate(kick, move, kick_seeds) for name, move in presets.items()}
    print_table(
        f"{title} ({KICKS_A_BUTTON:,} kicks each)",
        ["Button", "Goals"],
        [[name, with_error(rate, KICKS_A_BUTTON)] for name, rate in sorted(rates.items())],
    )
    return [name for name, rate in rates.items() if not within_bound(rate)]


def report_wins():
    rows, missed = [], []
    for player, expected_rates in WIN_RATES.items():
        for win_by, expected in enumerate(expected_rates, start=1):
            rate = win_rate(player, win_by, ATTEMPTS)
            rows.append([player, win_by, with_error(rate, ATTEMPTS), f"{expected:.1%}"])
            if abs(rate - expected) > tolerance(expected, ATTEMPTS):
                missed.append(f"{player} at winBy {win_by}")
    print_table(f"Wins ({ATTEMPTS:,} attempts each)", ["Player", "winBy", "Measured", "Expected"], rows)
    return missed


def main():
    report_mixes()
    missed = [
        *report_buttons("Shots against the house", scores, SHOTS, lambda rate: rate <= MOST_SCORED),
        *report_buttons("Plans against the house", concedes, PLANS, lambda rate: rate >= LEAST_CONCEDED),
        *report_wins(),
    ]
    print(f"Out of bounds: {', '.join(missed)}." if missed else "Every bound is met.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
