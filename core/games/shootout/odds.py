"""The chance of winning an attempt. It is only ever shown: no result or payout depends on it."""

from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate

from core.games.shootout.config import Config
from core.games.shootout.house import house_plan, house_shot
from core.games.shootout.kick import take
from core.games.shootout.presets import PLANS, SHOTS, preset_shot
from core.games.shootout.score import ROUNDS, verdict

# How often the best shot scores and the best plan concedes: default constants, against the pro house.
BEST_SCORES, BEST_CONCEDES = 0.786, 0.785
# The search for the best button drops the worst as it goes. Each round of it is how many buttons are still
# in, and how many kicks each will have had by its end.
SELECTION_ROUNDS = ((len(SHOTS), 512), (4, 2048), (2, 6144))


def win_chance(scores: float, concedes: float, win_by: int) -> float:
    """The exact chance of winning an attempt.

    The challenger's kicks go in at the rate `scores`, and the house's at the rate `concedes`.
    """
    ahead, behind = scores * (1 - concedes), (1 - scores) * concedes

    def after(goals: tuple[bool, ...]) -> float:
        if ending := verdict(goals, win_by):
            return float(ending == "won")
        if len(goals) == 2 * ROUNDS:  # Sudden death: the first round that is not level decides, if any is.
            return ahead / (ahead + behind) if ahead else 0.0
        rate = concedes if len(goals) % 2 else scores
        return rate * after((*goals, True)) + (1 - rate) * after((*goals, False))

    return after(())


@lru_cache
def best_play_chance(config: Config, house: str = "pro") -> float:
    """The chance that a player who always presses the best buttons wins an attempt."""
    constants = replace(config, win_by=Config().win_by)
    if constants == Config() and house == "pro":
        return win_chance(BEST_SCORES, BEST_CONCEDES, config.win_by)
    return win_chance(*best_rates(constants, house), config.win_by)


@lru_cache
def best_rates(config: Config, house: str) -> tuple[float, float]:
    """Estimates of how often the best shot scores and the best plan concedes."""
    seeds = _even_seeds()
    house_plans = [house_plan(seed, house) for seed in seeds]
    house_shots = [house_shot(seed, config, house) for seed in seeds]
    shots = {name: preset_shot(name, config) for name in SHOTS}

    def scored(name: str, kick: int) -> bool:
        return take(shots[name], house_plans[kick], seeds[kick], config).outcome == "goal"

    def kept_out(name: str, kick: int) -> bool:
        return take(house_shots[kick], PLANS[name], seeds[kick], config).outcome != "goal"

    return _best_rate(list(SHOTS), scored), 1 - _best_rate(list(PLANS), kept_out)


def _best_rate(names: Sequence[str], succeeds: Callable[[str, int], bool]) -> float:
    """The success rate of the best of these buttons.

    Most kicks go to those that lead, since only the winner's rate matters.
    """
    # Both houses are symmetric, so a left button is as good as its right one.
    successes = {name: 0 for name in names if not name.endswith("-left")}
    taken = 0
    for places, kicks in SELECTION_ROUNDS:
        successes = {
            name: successes[name] + sum(succeeds(name, kick) for kick in range(taken, kicks))
            for name in sorted(successes, key=successes.__getitem__, reverse=True)[:places]
        }
        taken = kicks
    return max(successes.values()) / taken


@lru_cache
def _even_seeds() -> list[bytes]:
    """Seeds from a Halton sequence, which covers the house's moves and the noise more evenly than chance."""
    count = SELECTION_ROUNDS[-1][1]
    ways = [1]  # How many ways six bytes can add up to each total.
    for _ in range(6):
        ways = [*accumulate(a - b for a, b in zip(ways + [0] * 255, [0] * 256 + ways[:-1], strict=True))]
    below = list(accumulate(ways))
    six_bytes = [bytes((total + place) // 6 for place in range(6)) for total in range(len(ways))]
    # The smallest bases are the most even, so they go to the house's first word and to the mishit.
    moves = [
        [int(point * 256**size).to_bytes(size) for point in _halton(base, count)]
        for base, size in ((2, 2), (13, 2), (17, 2), (19, 1), (23, 1))
    ]
    noises = [
        [six_bytes[bisect(below, point * below[-1])] for point in _halton(base, count)]
        for base in (3, 5, 7, 11)
    ]
    return [b"".join(parts) for parts in zip(*moves, *noises, strict=True)]


def _halton(base: int, count: int) -> list[float]:
    """The numbers 1 to `count`, each with its digits in that base mirrored about the point."""
    points = [0.0]
    for number in range(1, count + 1):
        points.append((number % base + points[number // base]) / base)
    return points[1:]
