"""Runs machines' slow work in threads, so that one which never ends holds up no other."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from core.machines.machine import Move

AT_ONCE = 2  # More would only take the interpreter from the event loop.
PATIENCE_SECONDS = 0.5  # After this, one that is still running no longer counts among those.
MOST_THREADS = 256


class Thinkers:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(MOST_THREADS, "think")
        self._places = asyncio.Semaphore(AT_ONCE)

    async def run(self, think: Callable[[], Move]) -> Move:
        async with self._places:
            thought = asyncio.get_running_loop().run_in_executor(self._threads, think)
            await asyncio.wait([thought], timeout=PATIENCE_SECONDS)
        return await thought
