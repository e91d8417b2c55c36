"""`make bench`, or `python -m tests.bench [NAME ...]`. Exits 1 if a ratio is missed."""

import sys
from importlib import import_module

PARTS = (
    "transfers",
    "moves",
    "scale",
    "deadlines",
    "pictures",
    "workers",
    "end_to_end",
    "calls",
    "films",
)
ON_REQUEST = ("month",)  # It takes longer than all the others together.

if unknown := set(sys.argv[1:]) - {*PARTS, *ON_REQUEST}:
    sys.exit(f"There is no benchmark {unknown.pop()}. There are: {', '.join(PARTS + ON_REQUEST)}.")
print("| Work | Figure | Baseline | Ratio | Reach | |\n|---|---|---|--:|---|---|")
judged = []
for part in sys.argv[1:] or PARTS:
    for row in import_module(f"tests.bench.{part}").measure():
        print(row, flush=True)
        judged += [] if row.met is None else [row]
missed = [f"{row.work} ({row.reach})" for row in judged if not row.met]
print(f"{len(judged) - len(missed)} of {len(judged)} met" + "".join(f"; missed: {each}" for each in missed))
sys.exit(bool(missed))
