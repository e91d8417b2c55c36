"""Independent seeded runs, until they add up to enough moves: `make soak`."""

import argparse
import gc
import sys
import time
import traceback
from collections import Counter
from contextlib import nullcontext
from functools import partial
from multiprocessing import Pool

from .promises import Violation
from .world import simulate

TOTALS = (
    "moves",
    "requests",
    "confirmed",
    "repeats",
    "timers fired",
    "notices delivered",
    "notices given up",
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=1_000_000, help="journal rows to commit in all")
    parser.add_argument("--each", type=int, default=5000, help="journal rows in each run")
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--jobs", type=int, default=1, help="processes")
    parser.add_argument("--replay", type=int, metavar="SEED", help="print one run, step by step")
    options = parser.parse_args()
    if options.replay is not None:
        print("Trace", simulate(options.replay, options.each, echo=print).trace)
        return 0

    gc.set_threshold(50_000)
    seeds = range(options.first, options.first - (-options.moves // options.each))
    tally, faults, failed, started = Counter(), Counter(), [], time.monotonic()
    with Pool(options.jobs) if options.jobs > 1 else nullcontext() as pool:
        runs = (pool.imap if pool else map)(partial(_attempt, moves=options.each), seeds)
        try:
            for seed, run in zip(seeds, runs, strict=True):
                if isinstance(run, str):
                    failed.append(seed)
                    print(
                        f'{run}Replay it with: make soak ARGS="--replay {seed} --each {options.each}"',
                        flush=True,
                    )
                    continue
                tally += run.tally
                faults += run.faults
                print(
                    f"seed {seed}: {tally['moves']:,} moves, {tally['requests']:,} requests, "
                    f"{faults.total():,} faults, {time.monotonic() - started:,.0f} s",
                    flush=True,
                )
        except KeyboardInterrupt:
            print("Interrupted.")
    endings = sorted(name for name in tally if name.endswith(" finished"))
    for name, count in [*sorted(faults.items()), *((name, tally[name]) for name in (*endings, *TOTALS))]:
        print(f"{count:>12,} {name}")
    print(f"CPU seconds in this process: {time.process_time():,.0f}. Failed seeds: {failed or 'none'}.")
    return int(bool(failed) or tally["moves"] < options.moves)


def _attempt(seed, moves):
    try:
        return simulate(seed, moves)
    except Violation as violation:
        return f"seed {seed} BROKE THE PROMISE: {violation}\n"
    except Exception:
        return traceback.format_exc()


if __name__ == "__main__":
    sys.exit(main())
