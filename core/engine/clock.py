"""The only source of time."""

import asyncio
import time
from typing import Protocol

DRIFT_SECONDS = 1
DOUBT_SECONDS = 60


class Clock(Protocol):
    def now(self) -> float:
        """Unix seconds."""

    async def sleep(self, seconds: float) -> None: ...


class SystemClock:
    """Real time that does not jump when the system's clock does, unless that lasts.

    It counts elapsed seconds from its last setting, and is told the readings of the clock that it `follow`s.
    """

    def __init__(self) -> None:
        self._offset = time.time() - time.monotonic()
        self._doubted: tuple[float, float] | None = (
            None  # An offset that is not yet believed, and since when.
        )

    def now(self) -> float:
        return time.monotonic() + self._offset

    def set(self, reading: float) -> None:
        self._offset, self._doubted = reading - time.monotonic(), None

    def follow(self, reading: float) -> float:
        """Take up drift at once, and a jump once it has lasted. Returns the seconds jumped, or 0."""
        elapsed = time.monotonic()
        offset, change = reading - elapsed, reading - self.now()
        if abs(change) <= DRIFT_SECONDS:
            self.set(reading)
        elif self._doubted is None or abs(offset - self._doubted[0]) > DRIFT_SECONDS:
            self._doubted = (offset, elapsed)
        elif elapsed - self._doubted[1] >= DOUBT_SECONDS:
            self.set(reading)
            return change
        return 0

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)


class ManualClock:
    """Moves when told to; once `run` is called, it also keeps pace with real time."""

    def __init__(self, now: float) -> None:
        self._set_to = now
        self._running_since: float | None = None

    def now(self) -> float:
        if self._running_since is None:
            return self._set_to
        return self._set_to + time.monotonic() - self._running_since

    def run(self) -> None:
        self._running_since = time.monotonic()

    def advance(self, seconds: float) -> None:
        self._set_to += max(0, seconds)

    async def sleep(self, seconds: float) -> None:
        self.advance(seconds)
        await asyncio.sleep(0)
