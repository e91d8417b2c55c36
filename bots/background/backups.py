"""Has the day's backup made while the bot serves. Whether one is due is read from the backups themselves."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from pathlib import Path

from core.engine.clock import Clock
from core.store.port import BackupFailed, StoreDamaged

log = logging.getLogger(__name__)

# These waits are in real time, so that a clock which leaps from day to day cannot use up the kept backups.
FIRST_LOOK_SECONDS, LOOK_SECONDS = 5, 600
AFTER_FAILURE_SECONDS, AFTER_BACKUP_SECONDS = 3600, 12 * 3600


class DailyBackups:
    def __init__(
        self,
        make_if_due: Callable[[float], Awaitable[Path | None]],
        on_damage: Callable[[StoreDamaged], None],
        clock: Clock,
    ) -> None:
        self._make_if_due = make_if_due
        self._on_damage = on_damage
        self._clock = clock
        self._task: asyncio.Task[None] | None = None

    def start(self) -> None:
        self._task = asyncio.create_task(self._run())

    async def stop(self) -> None:
        """A backup under way is given up, and made after the next start."""
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def look(self) -> float:
        """Make a backup if one is due, and return the seconds until the next look."""
        try:
            path = await self._make_if_due(self._clock.now())
        except StoreDamaged as damage:
            self._on_damage(damage)
        except BackupFailed as error:
            log.error("The daily backup failed, and will be tried again in an hour. %s", error)
        except Exception:
            log.exception("The daily backup failed, and will be tried again in an hour")
        else:
            if path is None:
                return LOOK_SECONDS
            log.info("Made the daily backup %s", path)
            return AFTER_BACKUP_SECONDS
        return AFTER_FAILURE_SECONDS

    async def _run(self) -> None:
        wait: float = FIRST_LOOK_SECONDS
        while True:
            await asyncio.sleep(wait)
            wait = await self.look()
