"""Times the pairing of every round of a big Swiss: `python -m tests.bench.swiss`. Exits 1 on a miss."""

import random
import sys
import time

from core.tournaments.fixtures import DrawnFixture
from core.tournaments.formats import next_fixtures

# Seconds a round. An odd field also has a bye to place.
LIMITS = {255: 1, 256: 1, 1023: 10, 1024: 10}


def round_times(size):
    """Plays an event with upsets and draws, and yields how long each round took to pair."""
    rng = random.Random(size)
    tables = []
    while True:
        start = time.perf_counter()
        fixtures = next_fixtures("swiss", size, tables, ())
        if not fixtures:
            return
        yield time.perf_counter() - start
        for fixture in fixtures:
            order = rng.sample(fixture.players, len(fixture.players))
            places = (fixture.players,) if rng.random() < 0.15 else tuple((seed,) for seed in order)
            tables.append(DrawnFixture(fixture, places))


def main():
    missed = False
    for size, limit in LIMITS.items():
        times = list(round_times(size))
        met = max(times) < limit
        missed |= not met
        print(
            f"{size:>5} players, {len(times):>2} rounds: mean {sum(times) / len(times):.2f} s, "
            f"slowest {max(times):.2f} s, limit {limit} s: {'ok' if met else 'MISSED'}",
            flush=True,
        )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
