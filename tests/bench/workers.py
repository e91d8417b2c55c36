"""Mixed moves by two workers on one PostgreSQL and one Redis, beside one worker."""

import asyncio
import json
import subprocess
import sys
import time
from pathlib import Path

from bots.settings.model import Settings, revealed
from tests.bench.load import crowd, rate
from tests.bench.report import Row
from tests.bench.stores import fresh_stores, redis_url

PLAYERS, MOVES_EACH = 200, 30


async def work(settings, prefix, tables):
    async with crowd(settings) as people:
        players = await people.seat(tables, prefix)
        await rate(players, 5)
        print("ready", flush=True)
        await asyncio.to_thread(sys.stdin.readline)
        cpu = time.process_time()
        await rate(players, MOVES_EACH)
        print(json.dumps(time.process_time() - cpu), flush=True)


def idle_and_all_ticks():
    ticks = list(map(int, Path("/proc/stat").read_text().split()[1:9]))
    return ticks[3] + ticks[4], sum(ticks)


def run(database, redis, count):
    """The rate, the cores that the workers used, and how busy the whole machine was."""
    commands = (
        [sys.executable, "-m", __name__, database, redis, f"w{number}", str(PLAYERS // count)]
        for number in range(count)
    )
    workers = [
        subprocess.Popen(each, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) for each in commands
    ]
    for worker in workers:
        assert worker.stdout.readline() == "ready\n"
    began, (idle, ticks) = time.perf_counter(), idle_and_all_ticks()
    for worker in workers:
        worker.stdin.close()
    cpu = sum(json.loads(worker.stdout.readline()) for worker in workers)
    elapsed, (idle_now, ticks_now) = time.perf_counter() - began, idle_and_all_ticks()
    for worker in workers:
        worker.wait()
    busy = 1 - (idle_now - idle) / (ticks_now - ticks)
    moves = PLAYERS * MOVES_EACH / elapsed
    return moves, f"{moves:,.0f}/s (workers: {cpu / elapsed:.1f} cores; machine: {busy:.0%} busy)"


def measure():
    with fresh_stores("postgres") as fresh, redis_url() as redis:
        (one, alone), (two, together) = (
            run(revealed(fresh().database_url), redis, count) for count in (1, 2)
        )
    return [Row("Two workers on PostgreSQL and Redis", together, f"one: {alone}", two / one)]


if __name__ == "__main__":
    database, redis, prefix, tables = sys.argv[1:]
    given = Settings(_env_file=None, database_url=database, redis_url=redis, key="ab" * 32)
    asyncio.run(work(given, prefix, int(tables)))
