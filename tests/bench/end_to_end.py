"""The real process behind the loopback platforms, under a steady load with pictures, beside the floor.

A fifth of the chats are on Telegram, and everyone has a wallet beforehand. A race takes five presses: one
opens it, and the fourth load launches it. To run Playhall alone, as for a profile:

    python -m tests.bench.end_to_end busy --alone --profiler "py-spy record --subprocesses --pid {pid}"
"""

import argparse
import asyncio
import tempfile
from dataclasses import replace
from pathlib import Path

from tests.bench.report import RUNS
from tests.bench.served.figures import beside_floor, limits
from tests.bench.served.running import Load, run_floor, run_playhall
from tests.bench.served.stand_ins import stand_ins

LOADS = {
    "busy": Load("Races at 50 a second", rate=50, seconds=20),
    "quiet": Load("Races at 15 a second", rate=15, seconds=10),
    "mix": Load("All games, an arena and the web", rate=50, seconds=12, is_mixed=True),
    "postgres": Load("Races on PostgreSQL and Redis", rate=50, seconds=12, on_servers=True),
}
REACHES = {"busy": {"cpu_reach": 3, "wait_reach": 4}, "quiet": {"cpu_reach": 5.5}}


async def _records(folder, load, runs, is_alone, profiler):
    async with stand_ins() as platforms:
        ours = await run_playhall(platforms, folder, load, runs, profiler)
        return ours, None if is_alone else await run_floor(platforms, folder, load, runs, ours)


def measure(name, /, runs=RUNS, *, is_alone=False, profiler="", **changes):
    load = replace(LOADS[name], **changes)
    with tempfile.TemporaryDirectory() as folder:
        ours, floor = asyncio.run(_records(Path(folder), load, runs, is_alone, profiler))
    return [*beside_floor(load, ours, floor, **REACHES.get(name, {})), *limits(load, ours)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("load", choices=LOADS)
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--rate", type=int, help="presses a second")
    parser.add_argument("--seconds", type=float, help="of each run")
    parser.add_argument("--alone", action="store_true", help="leave out the floor")
    parser.add_argument(
        "--profiler", default="", help="a command to run during the load; {pid} is Playhall's"
    )
    given = parser.parse_args()
    changes = {"seconds": given.seconds} if given.seconds else {}
    changes |= {"rate": given.rate, "name": f"{given.load} at {given.rate} a second"} if given.rate else {}
    print(
        *measure(given.load, given.runs, is_alone=given.alone, profiler=given.profiler, **changes), sep="\n"
    )


if __name__ == "__main__":
    main()
