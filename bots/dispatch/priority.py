"""Lets players' requests go ahead of deliveries, which nobody's button is spinning for."""

import asyncio
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

# However busy the players are, deliveries start about as fast as the platforms take them.
LONGEST_WAIT_SECONDS = 0.025
# Of the event loop: enough for a press that has just arrived to become a request, or for an answer to leave.
TURNS_BETWEEN = 4


class RequestPriority:
    def __init__(self) -> None:
        self._requests = 0
        self._calm = asyncio.Event()
        self._calm.set()
        self._line = asyncio.Lock()

    def request(self) -> AbstractContextManager[None]:
        return self._counted(1)

    def set_aside(self) -> AbstractContextManager[None]:
        """Within a request: it is waiting for something slow, so deliveries need not wait for it."""
        return self._counted(-1)

    async def wait_for_requests(self) -> None:
        """Callers pass one at a time, each when no request is under way or it has waited long enough."""
        async with self._line:
            await _let_others_run()
            if not self._calm.is_set():
                with suppress(TimeoutError):
                    async with asyncio.timeout(LONGEST_WAIT_SECONDS):
                        while not self._calm.is_set():
                            await self._calm.wait()
                            await _let_others_run()

    @contextmanager
    def _counted(self, change: int) -> Iterator[None]:
        self._count(change)
        try:
            yield
        finally:
            self._count(-change)

    def _count(self, change: int) -> None:
        self._requests += change
        if self._requests > 0:
            self._calm.clear()
        else:
            self._calm.set()


async def _let_others_run() -> None:
    for _ in range(TURNS_BETWEEN):
        await asyncio.sleep(0)
