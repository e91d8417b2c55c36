"""Measures Showdown's house bot against its targets: `python -m tests.bench.showdown_bot`."""

import sys
import time
from collections import Counter
from statistics import fmean

from core.games.showdown.bot import choose_plan
from tests.games.showdown_opponents import duel, fight, random_player, scripted_player

DUELS, FOUR_SEAT_FIGHTS = 1000, 25
WINS_OF_ALL, WINS_OF_DECIDED, SLOWEST_MS = 0.90, 0.55, 200


class TimedBot:
    def __init__(self):
        self.times = []

    def __call__(self, *situation):
        start = time.perf_counter()
        plan = choose_plan(*situation)
        self.times.append(1000 * (time.perf_counter() - start))
        return plan

    def report(self):
        times = sorted(self.times)
        p99 = times[len(times) * 99 // 100]
        figures = f"mean {fmean(times):.1f} ms, p99 {p99:.1f} ms, worst {times[-1]:.1f} ms"
        return verdict(f"{len(times)} decisions: {figures} (limit {SLOWEST_MS} ms)", times[-1] < SLOWEST_MS)


def verdict(line, met):
    print(f"  {line}: {'ok' if met else 'MISSED'}", flush=True)
    return met


def duels(name, opponent, target, *, count_draws):
    bot = TimedBot()
    results = Counter(duel(bot, opponent, number, f"bench|{name}") for number in range(DUELS))
    print(f"Against {name}: {results['win']} won, {results['draw']} drawn, {results['loss']} lost")
    share = results["win"] / (DUELS if count_draws else DUELS - results["draw"])
    line = f"{share:.1%} of {'all' if count_draws else 'decided'} games (target {target:.0%})"
    return [verdict(line, share >= target), bot.report()]


def four_seats():
    bot = TimedBot()
    for number in range(FOUR_SEAT_FIGHTS):
        fight([bot] * 4, f"bench|four|{number}")
    print(f"Four bots, {FOUR_SEAT_FIGHTS} fights")
    return bot.report()


def main():
    met = [
        *duels("random plans", random_player, WINS_OF_ALL, count_draws=True),
        *duels("the script", scripted_player, WINS_OF_DECIDED, count_draws=False),
        four_seats(),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
