"""The only source of time."""

import asyncio
import time
from typing import Protocol


class Clock(Protocol):
    def now(self) -> float:
        """Unix seconds."""

    async def sleep(self, seconds: float) -> None: ...


class SystemClock:
    def now(self) -> float:
        return time.time()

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
