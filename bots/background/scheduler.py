"""Fires timer rows when they fall due. APScheduler only wakes it; the rows in SQL are the truth."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bots.dispatch.closed_accounts import pass_on_closed_accounts
from bots.dispatch.heartbeats import Heartbeats
from bots.dispatch.services import Services
from bots.gamekit.plugin import Games
from core.machines.machine import Due
from core.store.port import Change, StorageDown, TimerRow
from core.store.writes import LeaseTimers, PruneReceipts

log = logging.getLogger(__name__)

BATCH = 200  # Small enough that players' presses get a turn in between.
LEASE_SECONDS = 15
PRUNE_BATCH = 1000


class Scheduler:
    def __init__(self, services: Services, heartbeats: Heartbeats) -> None:
        self._services = services
        self._heartbeats = heartbeats
        # By default a job is dropped when the event loop makes it more than a second late.
        self._jobs = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        self._sweeping = asyncio.Lock()
        self._errands: set[asyncio.Task[None]] = set()
        self._woken = False
        self._stopping = False
        services.engine.on_commit.append(self._committed)

    def start(self) -> None:
        self._jobs.add_job(self._sweep, "interval", seconds=1, id="sweep")
        self._jobs.add_job(self.prune, "interval", minutes=10)
        self._jobs.start()
        self._wake_in(0)

    async def stop(self) -> None:
        self._stopping = True
        for errand in self._errands:
            errand.cancel()
        if self._jobs.running:
            self._jobs.pause()
            async with self._sweeping:
                self._jobs.shutdown()

    async def fire_due(self, *, in_order: bool = False) -> int:
        """Fire everything that is due, settle closed accounts in between, and say how much that was."""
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
                settled = 0
                with _kept_on_failure("Closed accounts"):
                    settled = await pass_on_closed_accounts(self._services)
                if not (timers or settled):
                    break
                fired += len(timers) + settled
        return fired

    async def prune(self) -> None:
        write = PruneReceipts(int(self._services.clock.now()), PRUNE_BATCH)
        with suppress(StorageDown):  # The next round makes up for it.
            while await self._services.store.run(write) == PRUNE_BATCH:
                pass

    async def _lease(self) -> list[TimerRow]:
        await self._heartbeats.pulse()
        now = self._services.clock.now()
        return await self._services.store.run(LeaseTimers(now, now + LEASE_SECONDS, BATCH))

    async def _fire(self, timer: TimerRow, *, waiting: bool = False) -> None:
        with _kept_on_failure(f"Timer {timer.id}"):
            due = self._services.codec.unpack(Due, timer.blob)
            if not due.errand:
                await self._services.engine.fire(timer)
                self._services.metrics.lateness.observe(max(0, self._services.clock.now() - timer.at))
                return
            # A slow service must not hold up the deadlines behind it.
            errand = asyncio.create_task(self._run_errand(timer, due.move.name))
            self._errands.add(errand)
            errand.add_done_callback(self._errands.discard)
            if waiting:
                await errand

    async def _run_errand(self, timer: TimerRow, name: str) -> None:
        services = self._services
        with _kept_on_failure(f"Timer {timer.id}"):
            view = await services.engine.view(timer.hall, timer.target)
            assert view is not None
            await services.engine.fire(
                timer, await services[Games][view["game"]].errands[name](view, services.settings)
            )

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
    """Work that fails is still in SQL, and holds up no other. A timer is tried again when its lease ends."""
    try:
        yield
    except StorageDown as error:
        log.warning("%s must wait for storage: %s", work, error)
    except Exception:
        log.exception("%s failed", work)
