"""Runs Playhall under a steady load, and then the floor under the very same presses.

Each process is started once. Its runs are periods of one unbroken load, after a lead in which the first games
get under way, so that no run has a gentle start or end.
"""

import asyncio
import os
import pickle
import shlex
import signal
import sys
import time
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass, field, replace
from itertools import pairwise

from tests.bench.served import usage
from tests.bench.served.arena import Arena
from tests.bench.served.browsers import Browsers
from tests.bench.served.games import EVERY_GAME, RACE
from tests.bench.served.stand_ins import no_collections, soon, until
from tests.bench.served.tables import GAME_SECONDS, Tables
from tests.bench.served.tape import Tape
from tests.cluster.workers import Worker, held_port, platform_settings
from tests.servers import PostgresServer, RedisServer

TAIL_SECONDS = 2  # The load goes on for the last presses to be answered under it.
LAST_CALL_SECONDS = 0.5
TABLES_SHARE_OF_MIX = 0.85  # The arena and the browsers make the rest.


@dataclass(frozen=True)
class Load:
    name: str
    rate: int
    seconds: float  # Of each run.
    is_mixed: bool = False
    on_servers: bool = False


@dataclass(frozen=True)
class Reading:
    at: float
    cpu: dict
    metrics: str


@dataclass
class Record:
    """What one bot did. Its runs lie between its readings."""

    began: float
    readings: list
    tape: Tape
    results: list = field(default_factory=list)
    web_waits: list = field(default_factory=list)

    @property
    def runs(self):
        return list(pairwise(self.readings))


async def _read_runs(began, load, runs, pid, servers, worker=None):
    readings = []
    for number in range(runs + 1):
        await until(began + GAME_SECONDS + number * load.seconds)
        cpu = {name: usage.cpu_seconds(each) for name, each in {"bot": pid, **servers}.items()}
        cpu |= usage.loop_seconds(pid) | {"stand-ins": time.process_time()}
        readings.append(Reading(time.perf_counter(), cpu, await usage.metrics_text(worker) if worker else ""))
    await asyncio.sleep(TAIL_SECONDS)
    return readings


def _start_servers(stack):
    """Their settings, and their process ids."""
    postgres, redis = PostgresServer(durable=True), RedisServer()
    postgres.start()
    stack.callback(postgres.remove)
    redis.start()
    stack.callback(redis.stop)
    settings = {
        "PLAYHALL_DATABASE_URL": postgres.new_database(),
        "PLAYHALL_REDIS_URL": redis.url,
        "PLAYHALL_KEY": "ab" * 32,
    }
    return settings, {"PostgreSQL": postgres.process.pid, "Redis": redis.process.pid}


@asynccontextmanager
async def _profiled(command, pid):
    """Runs a profiler's command, with the id in place of `{pid}`, and interrupts it at the end."""
    profiler = command and await asyncio.create_subprocess_exec(
        *shlex.split(command.replace("{pid}", str(pid)))
    )
    try:
        yield
    finally:
        if profiler and profiler.returncode is None:
            profiler.send_signal(signal.SIGINT)
            await profiler.wait()


async def run_playhall(stand_ins, folder, load, runs, profiler=""):
    settings = platform_settings(stand_ins.discord, stand_ins.telegram)
    # The day's backup would be made soon after the start, and so in one of the runs.
    settings |= {
        "PLAYHALL_DATA": str(folder),
        "PLAYHALL_DAILY_BACKUPS": "off",
        "PLAYHALL_DRAWING_PROCESS": "on",
    }
    games, share = (EVERY_GAME, TABLES_SHARE_OF_MIX) if load.is_mixed else ([RACE], 1)
    tables = Tables(stand_ins, games, load.rate * share, GAME_SECONDS + runs * load.seconds + TAIL_SECONDS)
    crowds, web_waits, servers = [tables], [], {}
    with ExitStack() as stack:
        if load.is_mixed:
            address = "{}:{}".format(*stack.enter_context(held_port()).getsockname())
            settings |= {"PLAYHALL_WEB": address, "PLAYHALL_PUBLIC_URL": f"http://{address}"}
            browsers = Browsers(stand_ins, f"http://{address}")
            crowds, web_waits = [tables, Arena(stand_ins), browsers], browsers.waits
        if load.on_servers:
            stores, servers = _start_servers(stack)
            settings |= stores
        async with Worker(folder / "log", settings, webhook=False) as worker:
            await worker.start()
            await stand_ins.discord.connected()
            await soon(lambda: stand_ins.telegram.menus, "Telegram's menus")
            await asyncio.gather(*(crowd.gather() for crowd in crowds))
            await asyncio.sleep(1)  # For the last of their messages.
            pid = worker.process.pid
            print(f"{load.name}: Playhall is process {pid}", file=sys.stderr, flush=True)
            stand_ins.clear()
            with no_collections():
                async with _profiled(profiler, pid), asyncio.TaskGroup() as group:
                    began = time.perf_counter()
                    playing = [group.create_task(crowd.play(began)) for crowd in crowds]
                    readings = await _read_runs(began, load, runs, pid, servers, worker)
                    for task in playing:
                        task.cancel()
            await soon(stand_ins.all_are_acknowledged, "the last acknowledgements")
            tape = Tape(stand_ins)
            assert not worker.errors() + stand_ins.violations, (worker.errors(), stand_ins.violations)
            await worker.terminate()
    return Record(began, readings, tape, tables.results, web_waits)


async def run_floor(stand_ins, folder, load, runs, ours):
    """In the same chats, with the same presses at the same moments as in Playhall's record."""
    cues = folder / "cues"
    cues.write_bytes(pickle.dumps(ours.tape.cues()))
    stand_ins.telegram.forget_updates()
    settings = os.environ | platform_settings(stand_ins.discord, stand_ins.telegram)
    floor = await asyncio.create_subprocess_exec(
        sys.executable,
        "-m",
        "tests.bench.served.floor",
        cues,
        env=settings,
        stdout=asyncio.subprocess.PIPE,
        start_new_session=True,
    )
    servers = {"Discord": stand_ins.discord, "Telegram": stand_ins.telegram}

    async def repeat(began):
        for act in ours.tape.acts:
            await until(began + act.at - ours.began)
            if act.platform in servers:
                await servers[act.platform].repeat(act)
            else:
                stand_ins.acts.append(replace(act, at=time.perf_counter()))

    try:
        assert await floor.stdout.readline() == b"ready\n"
        stand_ins.clear()
        with no_collections():
            began = time.perf_counter()
            _, readings = await asyncio.gather(repeat(began), _read_runs(began, load, runs, floor.pid, {}))
        await until(began + ours.tape.calls[-1].at - ours.began + LAST_CALL_SECONDS)
        assert floor.returncode is None and not stand_ins.violations, stand_ins.violations
        return Record(began, readings, Tape(stand_ins))
    finally:
        if floor.returncode is None:
            floor.kill()
        await floor.wait()
