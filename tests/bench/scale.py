"""A move's time, memory and start-up with 100,000 live matches, beside 1,000. SQLite and a real Redis."""

import asyncio
import json
import statistics
import subprocess
import sys
import time
from itertools import cycle
from pathlib import Path

from pydantic import SecretStr

from bots.settings.model import Settings
from core.engine.journal import Snapshot
from core.engine.transaction import Transaction
from core.machines.machine import Move
from core.matches.match import match_ref
from tests.bench.load import HALLS, crowd
from tests.bench.report import Row
from tests.bench.stores import fresh_stores, redis_url

FEW, MANY = 1_000, 100_000
PER_SECOND, SECONDS, TABLES, RUNS = 200, 6, 200, 3


async def fill(settings, size):
    """Showdowns in their first turn, in the halls that will be played in. Their players have no wallets."""
    async with crowd(settings) as people:
        services = people.app.services
        halls = [(await people.says("x", "/admin set public on", hall)).data["hall"] for hall in range(HALLS)]
        for first in range(0, size, 500):
            draft = Transaction(services.codec, int(services.clock.now()))
            for number in range(first, first + 500):
                new = Snapshot(
                    match_ref(f"idle{number}"), halls[number % HALLS], services.registry.newest("showdown")
                )
                args = {"channel": "", "seconds": 86400, "players": [f"x{number}", f"y{number}"]}
                draft.apply(
                    new, Move("open", args=args, creates="showdown", secret=services.entropy.secret())
                )
            change = draft.change()
            await services.store.commit(change)
            await asyncio.gather(*(services.live.put(write.stored) for write in change.writes))


async def steady(settings, prefix, launched):
    """In a process of its own. Moves are sent on time, whether or not earlier ones have been answered."""
    async with crowd(settings) as people:
        people.app.scheduler.start()
        await people.says("x", "/balance")
        start_up, times = time.time() - launched, []
        players = cycle([(each, asyncio.Lock()) for each in await people.seat(TABLES, prefix)])

        async def move(due, player, lock):
            await asyncio.sleep(due - time.perf_counter())
            async with lock:
                await anext(player)
            times.append(time.perf_counter() - due)

        began = time.perf_counter() + 0.1
        await asyncio.gather(
            *(move(began + number / PER_SECOND, *next(players)) for number in range(PER_SECOND * SECONDS))
        )
    return statistics.median(times) * 1000, peak_megabytes(), start_up


def peak_megabytes():
    """From Linux. `getrusage` would count the parent's memory too."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def measure():
    with fresh_stores("sqlite") as fresh, redis_url() as url:
        stores = {size: fresh().model_copy(update={"redis_url": SecretStr(url)}) for size in (FEW, MANY)}
        runs = {size: [] for size in stores}
        for size, settings in stores.items():
            asyncio.run(fill(settings, size))
        for run in range(RUNS):
            for size, settings in stores.items():
                command = [
                    sys.executable,
                    "-m",
                    __name__,
                    settings.folder,
                    url,
                    f"run{run}",
                    str(time.time()),
                ]
                runs[size].append(
                    json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
                )
    (move, memory, start), (big_move, big_memory, big_start) = (
        map(statistics.median, zip(*runs[size], strict=True)) for size in stores
    )
    return [
        Row(
            "A move among 100,000 live matches, median",
            f"{big_move:.1f} ms",
            f"among 1,000: {move:.1f} ms",
            big_move / move,
            "1.3x or less",
            big_move <= 1.3 * move,
        ),
        Row(
            "The process's peak memory then",
            f"{big_memory:.0f} MB",
            f"among 1,000: {memory:.0f} MB",
            big_memory / memory,
            "under 30 MB more",
            big_memory < memory + 30,
        ),
        Row(
            "Its start-up, to a first answer",
            f"{big_start:.2f} s",
            f"among 1,000: {start:.2f} s",
            big_start / start,
            "1.5x or less",
            big_start <= 1.5 * start,
        ),
    ]


if __name__ == "__main__":
    folder, url, prefix, launched = sys.argv[1:]
    given = Settings(_env_file=None, data=folder, database_url=None, redis_url=url, key="ab" * 32)
    print(json.dumps(asyncio.run(steady(given, prefix, float(launched)))))
