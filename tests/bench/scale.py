"""A move's time, memory and start-up among 1,000,000 live matches, beside 1,000, on the default stores.

The load is half of what saturates the smaller store. At saturation a move's time is mostly queueing, which
would hide a difference.
"""

import asyncio
import json
import subprocess
import sys
import time
from itertools import cycle
from pathlib import Path
from statistics import median

from bots.settings.model import Settings
from tests.bench.idle_matches import fill
from tests.bench.load import crowd, rate
from tests.bench.report import RUNS, Row, at_most, spread
from tests.bench.stores import fresh_stores

FEW, MANY = 1_000, 1_000_000
TABLES, SATURATING_MOVES_EACH = 200, 12
WARM_UP_SECONDS, SECONDS = 1, 5


async def saturating_rate(settings):
    async with crowd(settings) as people:
        players = await people.seat(TABLES)
        await rate(players, 3)
        return await rate(players, SATURATING_MOVES_EACH)


async def steady(settings, prefix, per_second, launched):
    """In a process of its own. Moves are sent on time, whether or not earlier ones have been answered."""
    async with crowd(settings) as people:
        people.app.scheduler.start()
        await people.says("x", "/balance")
        start_up, times = time.time() - launched, []
        players = cycle([(each, asyncio.Lock()) for each in await people.seat(TABLES, prefix)])
        began, used = time.perf_counter(), time.process_time()

        async def move(due, player, lock):
            async with lock:
                await anext(player)
            if due >= began + WARM_UP_SECONDS:
                times.append(time.perf_counter() - due)

        async with asyncio.TaskGroup() as moves:
            for number in range(round(per_second * (WARM_UP_SECONDS + SECONDS))):
                due = began + number / per_second
                if (early := due - time.perf_counter()) > 0:
                    await asyncio.sleep(early)
                moves.create_task(move(due, *next(players)))
        busy = (time.process_time() - used) / (time.perf_counter() - began)
    return {"move": median(times) * 1000, "busy": busy, "memory": peak_megabytes(), "start": start_up}


def peak_megabytes():
    """From Linux. `getrusage` would count the parent's memory too."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def run(settings, prefix, per_second):
    command = [sys.executable, "-m", __name__, settings.folder, prefix, str(per_second), str(time.time())]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def measure(runs=RUNS, many=MANY):
    with fresh_stores("sqlite") as fresh:
        trial, small, large = fresh(), fresh(), fresh()
        for settings, size in ((trial, FEW), (small, FEW), (large, many)):
            fill(settings, size)
        most = asyncio.run(saturating_rate(trial))
        pairs = [[run(each, f"run{number}", most / 2) for each in (small, large)] for number in range(runs)]
    few, lots = (
        {name: [each[name] for each in side] for name in side[0]} for side in zip(*pairs, strict=True)
    )

    def row(work, name, style, unit, judged):
        ratio = median(lots[name]) / median(few[name])
        baseline = f"among {FEW:,}: {spread(few[name], style, unit)}"
        return Row(work, spread(lots[name], style, unit), baseline, ratio, *judged(ratio))

    is_lean = median(lots["memory"]) < median(few["memory"]) + 30
    moving = f"The median move among {many:,} live matches, at half of the {most:,.0f} a second that saturate"
    return [
        row(moving, "move", ".2f", "ms", lambda ratio: at_most(ratio, 1.3)),
        row("The process's CPU time then", "busy", ".0%", "of a core", lambda ratio: ()),
        row("Its peak memory", "memory", ".0f", "MB", lambda ratio: ("under 30 MB more", is_lean)),
        row("Its start-up, to a first answer", "start", ".2f", "s", lambda ratio: at_most(ratio, 1.5)),
    ]


if __name__ == "__main__":
    folder, prefix, per_second, launched = sys.argv[1:]
    given = Settings(_env_file=None, data=folder, database_url=None, redis_url=None, key="ab" * 32)
    print(json.dumps(asyncio.run(steady(given, prefix, float(per_second), float(launched)))))
