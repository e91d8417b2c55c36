"""Three real workers are killed under load, with Redis and PostgreSQL. `make chaos` is the full run."""

import asyncio
import os
import random
import time
from collections import Counter
from contextlib import AsyncExitStack

from bots.settings.model import revealed
from tests.command import playhall
from tests.fakes.discord import DiscordServer
from tests.fakes.telegram import TelegramServer

from .halls import DiscordHall, TelegramHall, Told
from .promise import broken_promises, is_settled, rows
from .workers import PATIENCE_SECONDS, Worker, platform_settings

FULL_KILLS = int(os.environ.get("PLAYHALL_TEST_KILLS", 0))
SHARDS = ("0,1", "2", "3")
SHARD_COUNT = 4
# The short run must pass on any machine, so it keeps only the limits that no delay can break.
LEEWAY_SECONDS = 0 if FULL_KILLS else 30
LONG_ABSENCE_SECONDS = 35
BRIEF_SECONDS = 26  # With a heartbeat's interval on either side, 30.


class Cluster:
    def __init__(self, discord, telegram, postgres, redis, settings, folder):
        self.discord, self.telegram, self.postgres, self.redis = discord, telegram, postgres, redis
        self.url = revealed(settings.database_url)
        self.stores = {
            "PLAYHALL_DATABASE_URL": self.url,
            "PLAYHALL_REDIS_URL": redis.url,
            "PLAYHALL_KEY": revealed(settings.key),
        }
        shared = self.stores | platform_settings(discord, telegram)
        shared["PLAYHALL_DISCORD_SHARD_COUNT"] = str(SHARD_COUNT)
        self.workers = [
            Worker(folder / f"worker{number}.log", shared | {"PLAYHALL_DISCORD_SHARDS": own}, webhook=True)
            for number, own in enumerate(SHARDS)
        ]
        owners = [worker for worker, own in zip(self.workers, SHARDS, strict=True) for _ in own.split(",")]
        self.halls = [DiscordHall(discord, worker) for worker in owners * (2 if FULL_KILLS else 1)]
        self.groups = [TelegramHall(telegram) for _ in range(6 if FULL_KILLS else 3)]
        self.halls += self.groups
        self.figures = Counter()
        self.absences = []
        self.long_gone = set()
        self.random = random.Random(8)

    async def start(self):
        self.discord.limit_rates(leeway=LEEWAY_SECONDS)
        self.telegram.webhook.backends = [worker.webhook_port for worker in self.workers]
        self.telegram.webhook.start()
        await asyncio.gather(*(worker.start() for worker in self.workers))
        await asyncio.gather(*(hall.set_up() for hall in self.halls))

    async def play(self, hall, tasks, until):
        while not until.is_set():
            if self.random.random() < 0.2:
                tasks.create_task(hall.race(launch=self.random.random() < 0.5))
            else:
                await hall.give()
            await asyncio.sleep(self.random.uniform(0, 16))

    async def burst(self, tasks, halls):
        """Returns at the first answer, so that a fault meets the other moves half-way."""
        await asyncio.wait([tasks.create_task(h.give()) for h in halls], return_when=asyncio.FIRST_COMPLETED)

    async def kill(self, worker, away=0):
        began = time.monotonic()
        await worker.kill()
        await asyncio.sleep(away)
        await worker.start()
        if not away:
            self.figures["kills"] += 1
            self.absences.append(time.monotonic() - began)
            if self.absences[-1] > BRIEF_SECONDS:
                self.long_gone.add(worker)

    async def restart(self, server, stop, tasks):
        await asyncio.to_thread(stop)
        try:
            gifts = [tasks.create_task(hall.give()) for hall in self.halls]
            await asyncio.wait(gifts[:SHARD_COUNT])
            await asyncio.sleep(self.random.uniform(0, 6) if FULL_KILLS else 0)
        finally:
            await asyncio.to_thread(server.start)
        self.figures[f"restarts of {type(server).__name__.removesuffix('Server')}"] += 1

    async def wreak(self, kills, tasks):
        """In each round of kills, one or two workers are away at a time. Then each store is restarted."""
        for first in range(0, kills, 12):
            away = []
            for _ in range(min(12, kills - first)):
                if len(away) == 2:
                    await away.pop(0)
                worker = self.random.choice([each for each in self.workers if each.is_up.is_set()])
                # Each of its shards is heard from, or one absence would run on into the next.
                own = {hall.shard: hall for hall in self.halls if hall.chat in self.chats_of([worker])}
                await asyncio.gather(*(hall.give() for hall in own.values()))
                await self.burst(tasks, [*own.values(), *self.random.sample(self.groups, 2)])
                away.append(tasks.create_task(self.kill(worker)))
                await asyncio.sleep(0)
            await asyncio.gather(*away)
            faults = self.discord.violations + self.telegram.violations
            print(f"{self.figures['kills']} of {kills} kills; violations so far: {faults}", flush=True)
            stop_postgres = self.postgres.stop if first % 24 else self.postgres.crash
            for server, stop in ((self.redis, self.redis.stop), (self.postgres, stop_postgres)):
                await self.burst(tasks, self.random.sample(self.halls, 7))
                await self.restart(server, stop, tasks)

    async def settle(self):
        async with asyncio.timeout(4 * PATIENCE_SECONDS):
            while self.telegram.unconfirmed or not await asyncio.to_thread(is_settled, self.url):  # noqa: ASYNC110
                await asyncio.sleep(0.5)

    def chats_of(self, workers):
        return {hall.chat for hall in self.halls if getattr(hall, "worker", None) in workers}

    def extended_chats(self, since=0):
        moves = "journal JOIN machine USING (ref) JOIN chat USING (hall)"
        query = f"SELECT chat.id FROM {moves} WHERE move = 'extend' AND at >= {since}"
        return {chat for (chat,) in rows(self.url, query)}

    async def stay_away(self):
        """Only the full run has the time for this. `test_outages.py` has it on the manual clock."""
        self.figures["halls extended during the kills"] = len(self.extended_chats())
        assert self.extended_chats() <= self.chats_of(self.long_gone)
        absent, since = self.workers[0], int(time.time())
        others = [hall for hall in self.halls if hall.chat not in self.chats_of([absent])]
        await asyncio.gather(*(hall.open_table() for hall in self.halls if hall not in others))
        await asyncio.gather(self.kill(absent, LONG_ABSENCE_SECONDS), *(hall.open_table() for hall in others))
        await self.settle()
        assert self.extended_chats(since) == self.chats_of([absent])


async def test_the_promise_holds_while_workers_and_stores_are_killed(
    server_settings, postgres, redis_server, tmp_path
):
    began = time.monotonic()
    async with AsyncExitStack() as stack:
        concurrency = 2 if FULL_KILLS else SHARD_COUNT
        discord = await stack.enter_async_context(
            DiscordServer(SHARD_COUNT, answer_within=PATIENCE_SECONDS, max_concurrency=concurrency)
        )
        discord.daily_identifies = 100_000  # With the usual 1,000, these restarts would be made to wait.
        telegram = await stack.enter_async_context(TelegramServer(leeway=LEEWAY_SECONDS))
        cluster = Cluster(discord, telegram, postgres, redis_server, server_settings, tmp_path)
        for worker in cluster.workers:
            await stack.enter_async_context(worker)
        await cluster.start()

        calm = asyncio.Event()
        async with asyncio.TaskGroup() as tasks:
            for number, hall in enumerate(cluster.halls):
                tasks.create_task(hall.race(launch=number % 2))
                if FULL_KILLS:
                    tasks.create_task(cluster.play(hall, tasks, calm))
            await cluster.wreak(FULL_KILLS or 3, tasks)
            calm.set()
        await asyncio.gather(*(hall.give() for hall in cluster.halls))
        assert {hall.attempts[-1].told for hall in cluster.halls} == {Told.DONE}, "play did not go on"
        await cluster.settle()
        figures = cluster.figures
        try:
            if FULL_KILLS:
                await cluster.stay_away()
        finally:
            stops = await asyncio.gather(*(worker.terminate() for worker in cluster.workers))
            broken = list(broken_promises(cluster.url, cluster.halls, figures))
            status, audit, _ = await asyncio.to_thread(playhall, "audit", **cluster.stores)
            figures["webhook deliveries tried again"] = telegram.webhook.retries
            figures["requests to the platforms"] = len(discord.calls) + len(telegram.calls)
            figures["longest absence of a killed worker, s"] = round(max(cluster.absences), 1)
            figures["longest stop on SIGTERM, s"] = round(max(seconds for _, seconds in stops), 1)
            figures["whole run, s"] = round(time.monotonic() - began)
            logged = [line for worker in cluster.workers for line in worker.errors()]
            faults = broken + discord.violations + telegram.violations + logged
            print(
                *(f"{name}: {value:,}" for name, value in sorted(figures.items())), *faults, audit, sep="\n"
            )

    assert faults == []
    assert (status, [status for status, _ in stops]) == (0, [0, 0, 0])
    assert figures[f"moves {Told.TRY_AGAIN.value}"] >= SHARD_COUNT
    if FULL_KILLS:  # In the short run, every lobby may expire while its worker is away.
        assert figures["races launched"] and figures["prizes paid"] and figures["deadlines fired"]
