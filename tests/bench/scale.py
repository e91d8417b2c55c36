"""A move's time, memory and start-up among 1,000,000 live matches, beside 1,000, on the default stores.

The load is half of what saturates the smaller store. At saturation a move's time is mostly queueing, which
would hide a difference. Each store has a process, and the two take short turns under that load, so that both
meet the same spells of the machine's speed.
"""

import asyncio
import json
import sys
import time
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path
from statistics import median
from subprocess import PIPE, Popen

from bots.settings.model import Settings
from tests.bench.idle_matches import fill
from tests.bench.load import crowd, rate
from tests.bench.report import RUNS, Row, at_most, spread
from tests.bench.stores import fresh_stores

FEW, MANY = 1_000, 1_000_000
TABLES, SATURATING_MOVES_EACH = 200, 12
TURNS, LEAD_SECONDS, TURN_SECONDS = 10, 0.25, 0.75


async def saturating_rate(settings):
    async with crowd(settings) as people:
        players = await people.seat(TABLES)
        await rate(players, 3)
        return await rate(players, SATURATING_MOVES_EACH)


async def take_turn(players, per_second):
    """Each move's seconds. Moves are sent on time, whether or not earlier ones have been answered."""
    began, times = time.perf_counter(), []

    async def move(due, player, lock):
        async with lock:
            await anext(player)
        if due >= began + LEAD_SECONDS:
            times.append(time.perf_counter() - due)

    async with asyncio.TaskGroup() as moves:
        for number in range(round(per_second * (LEAD_SECONDS + TURN_SECONDS))):
            due = began + number / per_second
            if (early := due - time.perf_counter()) > 0:
                await asyncio.sleep(early)
            moves.create_task(move(due, *next(players)))
    return times


async def serve(settings, prefix, per_second, launched):
    """In a process of its own. It takes a turn for each line that it reads, and then prints its figures."""
    async with crowd(settings) as people:
        people.app.scheduler.start()
        await people.says("x", "/balance")
        start_up, times, used, lasted = time.time() - launched, [], 0, 0
        players = cycle([(each, asyncio.Lock()) for each in await people.seat(TABLES, prefix)])
        print(flush=True)
        while await asyncio.to_thread(sys.stdin.readline):
            used, lasted = used - time.process_time(), lasted - time.perf_counter()
            times += await take_turn(players, per_second)
            used, lasted = used + time.process_time(), lasted + time.perf_counter()
            print(flush=True)
    figures = {
        "move": median(times) * 1000,
        "busy": used / lasted,
        "memory": peak_megabytes(),
        "start": start_up,
    }
    print(json.dumps(figures))


def peak_megabytes():
    """From Linux. `getrusage` would count the parent's memory too."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def run(stores, prefix, per_second):
    """Each store's figures."""
    with ExitStack() as stack:
        children = []
        for each in stores:
            command = [sys.executable, "-m", __name__, each.folder, prefix, str(per_second), str(time.time())]
            children.append(stack.enter_context(Popen(command, stdin=PIPE, stdout=PIPE, text=True)))
            children[-1].stdout.readline()
        for child in children * TURNS:
            print(file=child.stdin, flush=True)
            child.stdout.readline()
        return [json.loads(child.communicate()[0]) for child in children]


def measure(runs=RUNS, many=MANY):
    with fresh_stores("sqlite") as fresh:
        trial, small, large = fresh(), fresh(), fresh()
        for settings, size in ((trial, FEW), (small, FEW), (large, many)):
            fill(settings, size)
        most = asyncio.run(saturating_rate(trial))
        pairs = [run((small, large), f"run{number}", most / 2) for number in range(runs)]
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
    asyncio.run(serve(given, prefix, float(per_second), float(launched)))
