"""A process of the real app, whose every call to SQL and Redis can be slow, fail or be its last."""

import asyncio
from contextlib import suppress
from contextvars import ContextVar

from fakeredis import FakeAsyncRedis
from redis.exceptions import ConnectionError as RedisDown

from bots.app import open_app
from core.store.directory import Connection
from core.store.port import Change, InDoubt, StorageDown
from storage.redis import RedisLive
from storage.sql.handlers import handle_gathered
from storage.sql.on_loop import NeedsThread
from storage.store import SqlStore

from .platforms import PLATFORMS, FaultyRoles, FaultySender

WORKER = ContextVar("worker", default=None)
MOST_SKEW = 2


class Worker:
    def __init__(self, world):
        self.world = world
        self.app = None
        self.is_dead = False
        self.tasks = {}  # Not a set, whose order would differ from run to run.
        self._skew = world.random.uniform(-MOST_SKEW, MOST_SKEW)

    def now(self):
        return self.world.model.clock_read(self.world.clock.now() + self._skew)

    def spawn(self, work):
        token = WORKER.set(self)
        try:
            return asyncio.create_task(work)
        finally:
            WORKER.reset(token)

    async def run(self):
        with suppress(StorageDown):  # It cannot start without SQL, and is started again.
            await self._serve()

    async def _serve(self):
        world = self.world
        async with open_app(world.settings, self, world.plugins) as app:
            world.requests.watch(app)
            for platform in PLATFORMS:
                app.announcer.add(FaultySender(platform, self))
                app.heartbeats.watch(platform, lambda platform=platform: self._connections(platform))
            app.services.role_keepers["discord"] = FaultyRoles(self)
            app.announcer.start()
            self.app = app
            while True:
                with suppress(StorageDown):
                    await app.scheduler.fire_due()
                    if world.random.random() < 0.02:
                        await app.scheduler.prune()
                await asyncio.sleep(1)

    def kill(self):
        self.is_dead, self.app = True, None
        for task in list(self.tasks):
            task.cancel()

    def may_crash(self, when):
        if not self.is_dead and self.world.chaos.strikes(f"crash {when}"):
            self.kill()
        self.require_alive()

    def require_alive(self):
        """A killed process runs no clean-up, so a cancelled task's must reach nothing."""
        if self.is_dead:
            raise asyncio.CancelledError

    def _connections(self, platform):
        return [] if self.world.chaos.during(f"{platform} down") else [Connection(platform)]


class FaultyStore(SqlStore):
    def __init__(self, writer, reader):
        super().__init__(writer, reader)
        self._worker = WORKER.get()
        self._world, self._chaos = self._worker.world, self._worker.world.chaos

    async def commit(self, change):
        self._worker.require_alive()
        self._world.model.asked(change)
        return await super().commit(change)

    async def run(self, write, **how):
        self._worker.require_alive()
        self._world.model.asked(write)
        return await super().run(write, **how)

    async def close(self):
        """The connections are the world's."""

    async def _read_quickly(self, request):
        return (await self._look_up([request]))[0]

    async def _look_up(self, requests):
        """With no regard to crowds, which go by the real clock."""
        await self._reach("SQL read fails", 0.001)
        with suppress(NeedsThread):
            return self._known.look_up(requests)
        return handle_gathered(requests, self._world.reader)

    async def _read(self, ask, reader):
        await self._reach("SQL read fails", 0.001)
        return ask(self._world.reader)

    async def _write(self, jobs):
        kind = "commit" if any(isinstance(job, Change) for job in jobs) else "write"
        if self._chaos.strikes("SQL stalls"):
            await self._chaos.lag(30)  # Often longer than a lease.
        await self._reach("SQL fails before write", 0.01)
        self._worker.may_crash(f"before {kind}")
        results = await super()._write(jobs)
        self._world.model.written(jobs, results)
        self._worker.may_crash(f"after {kind}")
        await self._reach("SQL fails after write", 0.005, InDoubt)
        return results

    async def _reach(self, fault, lag, error=StorageDown):
        self._worker.require_alive()
        await self._chaos.lag(lag)
        if self._chaos.during("SQL down") or self._chaos.strikes(fault):
            raise error(fault)


class FaultyLive(RedisLive):
    def __init__(self, url, store_id, now):
        super().__init__(url, store_id, now)
        self._worker = WORKER.get()
        self._world, self._chaos = self._worker.world, self._worker.world.chaos
        self.client = FakeAsyncRedis(server=self._world.redis, protocol=2)

    async def put(self, stored):
        await self._write(super().put, stored)

    async def drop(self, ref):
        await self._write(super().drop, ref)

    async def _write(self, write, what):
        self._worker.may_crash("before Redis write")
        if not self._chaos.strikes("Redis write lost"):
            await write(what)
        self._worker.may_crash("after Redis write")

    async def _pipeline(self, commands):
        self._worker.require_alive()
        await self._chaos.lag(0.001)
        if self._chaos.during("Redis down"):
            raise RedisDown
        return await super()._pipeline(commands)
