"""`make bench`, or `python -m tests.bench [NAME ...] [--runs N]`. Exits 1 if a reach is missed."""

import argparse
import sys
import time
from importlib import import_module

from tests.bench.report import RUNS

END_TO_END = ("busy", "quiet", "mix", "postgres")
REPEATED = ("transfers", "moves", "scale")
ONCE = ("deadlines", "pictures", "workers", "calls", "films")
GROUPS = {"end_to_end": END_TO_END, "headline": END_TO_END + REPEATED}
ON_REQUEST = ("month",)  # It takes longer than all the others together.
PARTS = END_TO_END + REPEATED + ONCE


def measure(part, runs):
    if part in END_TO_END:
        return import_module("tests.bench.end_to_end").measure(part, runs)
    module = import_module(f"tests.bench.{part}")
    return module.measure(runs) if part in REPEATED else module.measure()


def main():
    known = (*GROUPS, *PARTS, *ON_REQUEST)
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    parser.add_argument("--runs", type=int, default=RUNS, help="how many a headline figure is the median of")
    given = parser.parse_intermixed_args()
    if unknown := set(given.names) - set(known):
        parser.error(f"There is no benchmark {unknown.pop()}. There are: {', '.join(known)}.")
    print("| Work | Figure | Baseline | Ratio | Reach | |\n|---|---|---|--:|---|---|")
    judged = []
    for part in (part for name in given.names or PARTS for part in GROUPS.get(name, [name])):
        began = time.monotonic()
        for row in measure(part, given.runs):
            print(row, flush=True)
            judged += [] if row.met is None else [row]
        print(f"{part} took {time.monotonic() - began:.0f} s", file=sys.stderr)
    missed = [f"{row.work} ({row.reach})" for row in judged if not row.met]
    print(
        f"{len(judged) - len(missed)} of {len(judged)} met" + "".join(f"; missed: {each}" for each in missed)
    )
    return bool(missed)


sys.exit(main())
