"""Fires timer rows when they fall due. APScheduler only wakes it; the rows in SQL are the truth."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bots.background.timekeeping import check_clock
from bots.dispatch.closed_accounts import pass_on_closed_accounts
from bots.dispatch.feature import Features
from bots.dispatch.heartbeats import Heartbeats
from bots.dispatch.services import Services
from bots.gamekit.plugin import Games
from core.machines.machine import Due
from core.store.port import Change, StorageDown, TimerRow
from core.store.writes import PARKED_AFTER, LeaseTimers, Prune, TimerFailed

log = logging.getLogger(__name__)

BATCH = 200  # Small enough that players' presses get a turn in between.
LEASE_SECONDS = 15
PRUNE_BATCH = 200


class Scheduler:
    def __init__(self, services: Services, heartbeats: Heartbeats) -> None:
        self._services = services
        self._heartbeats = heartbeats
        # By default a job is dropped when the event loop makes it more than a second late.
        self._jobs = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        self._sweeping = asyncio.Lock()
        self._slow: dict[str, asyncio.Task[None]] = {}  # By timer: thinking, and errands.
        self._ticking: asyncio.Task[None] | None = None
        self._pending: dict[str, Callable[[Services], Awaitable[int]]] = {
            "Closed accounts": pass_on_closed_accounts,
            **{
                f"The work of {each.name}": each.pending_work
                for each in services[Features]
                if each.pending_work
            },
        }
        self._woken = False
        self._stopping = False
        services.engine.on_commit.append(self._committed)

    def start(self) -> None:
        self._jobs.add_job(self._sweep, "interval", seconds=1, id="sweep")
        self._jobs.add_job(self.prune, "interval", minutes=10)
        self._jobs.start()
        self._wake_in(0)
        self._ticking = asyncio.create_task(self._tick())

    async def stop(self) -> None:
        self._stopping = True
        for task in filter(None, (self._ticking, *self._slow.values())):
            task.cancel()
        if self._jobs.running:
            self._jobs.pause()
            async with self._sweeping:
                self._jobs.shutdown()

    async def fire_due(self, *, in_order: bool = False) -> int:
        """Fire everything that is due, do pending work in between, and say how much that was."""
        fired = 0
        async with self._sweeping:
            self._woken = False
            while not self._stopping:
                timers = await self._lease()
                if in_order:
                    for timer in timers:
                        await self._fire(timer, waiting=True)
                else:
                    await asyncio.gather(*map(self._fire, timers))
                settled = sum(await asyncio.gather(*(self._work_on(*each) for each in self._pending.items())))
                if not (timers or settled):
                    break
                fired += len(timers) + settled
        return fired

    async def prune(self) -> None:
        """Clear old rows, in batches between which moves are committed."""
        write = Prune(int(self._services.clock.now()), PRUNE_BATCH)
        with suppress(StorageDown):  # The next round makes up for it.
            while await self._services.store.run(write) == PRUNE_BATCH:
                pass

    async def _work_on(self, name: str, work: Callable[[Services], Awaitable[int]]) -> int:
        with _kept_on_failure(name):
            return await work(self._services)
        return 0

    async def _lease(self) -> list[TimerRow]:
        await self._heartbeats.pulse()
        now = self._services.clock.now()
        return await self._services.store.run(LeaseTimers(now, now + LEASE_SECONDS, BATCH))

    async def _fire(self, timer: TimerRow, *, waiting: bool = False) -> None:
        """Fire a timer. One that may be slow gets a task of its own, and holds up no deadline behind it."""
        async with self._counting_failure(timer):
            due = self._services.codec.unpack(Due, timer.blob)
            if not (due.errand or due.think):
                await self._services.engine.fire(timer)
                self._services.metrics.lateness.observe(max(0, self._services.clock.now() - timer.at))
            elif timer.id not in self._slow:
                task = self._slow[timer.id] = asyncio.create_task(self._fire_slowly(timer, due))
                task.add_done_callback(lambda _: self._slow.pop(timer.id))
                if waiting:
                    await task

    async def _fire_slowly(self, timer: TimerRow, due: Due) -> None:
        services, move = self._services, None
        async with self._counting_failure(timer):
            if due.errand and (errand := services[Features].errands.get(timer.target.kind)):
                move = await errand(services, timer.hall, timer.target)
            elif due.errand:
                view = await services.engine.view(timer.hall, timer.target)
                assert view is not None
                move = await services[Games][view["game"]].errands[due.move.name](view, services.settings)
            await services.engine.fire(timer, move)

    @asynccontextmanager
    async def _counting_failure(self, timer: TimerRow) -> AsyncIterator[None]:
        """A timer that fails stays in SQL, and is tried again later and later, until it is parked."""
        try:
            yield
        except StorageDown as error:
            log.warning("Timer %s must wait for storage: %s", timer.id, error)
        except Exception as error:
            log.exception("Timer %s failed", timer.id)
            failed = TimerFailed(timer.id, self._services.clock.now(), type(error).__name__)
            with suppress(StorageDown):
                if await self._services.store.run(failed) >= PARKED_AFTER:
                    log.error("Timer %s is parked until the next start. See `playhall doctor`", timer.id)

    async def _tick(self) -> None:
        """Keep the clock and the heartbeats, however long a sweep takes and whatever the system's time
        does.
        """
        services = self._services
        while True:
            await asyncio.sleep(1)
            # APScheduler goes by the system's time, so after a step back it would sleep for as long.
            now = datetime.now(UTC)
            for job in self._jobs.get_jobs():
                if job.next_run_time and job.next_run_time - now > 2 * job.trigger.interval:
                    job.modify(next_run_time=now)
            with _kept_on_failure("The heartbeat"):
                await check_clock(services.clock, services.store if services.settings.database_url else None)
                await self._heartbeats.pulse()

    async def _sweep(self) -> None:
        try:
            await self.fire_due()
        except StorageDown as error:
            log.warning("Deadlines must wait for storage: %s", error)
        # Deadlines are whole seconds, so the next whole second is never later than the earliest.
        self._wake_in(0 if self._woken else 1 - self._services.clock.now() % 1)

    def _committed(self, change: Change) -> None:
        now = self._services.clock.now()
        timers = [*change.sends, *(timer for write in change.writes for timer in write.timers)]
        if any(timer.at <= now for timer in timers):
            self._woken = True
            if not self._sweeping.locked():
                self._wake_in(0)

    def _wake_in(self, seconds: float) -> None:
        if self._jobs.running and not self._stopping:
            # Never quite now: APScheduler skips a run while the last one is still returning.
            self._jobs.modify_job(
                "sweep", next_run_time=datetime.now(UTC) + timedelta(seconds=seconds + 0.002)
            )


@contextmanager
def _kept_on_failure(work: str) -> Iterator[None]:
    """Work that fails is still in SQL, and holds up no other."""
    try:
        yield
    except StorageDown as error:
        log.warning("%s must wait for storage: %s", work, error)
    except Exception:
        log.exception("%s failed", work)
