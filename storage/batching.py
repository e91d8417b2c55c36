"""Gathers calls that arrive together into one trip."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Batcher(Generic[T]):
    """Runs one batch at a time; what arrives meanwhile forms the next.

    `run` answers each item with its result, or with the exception that its caller should get.
    """

    def __init__(self, run: Callable[[Sequence[T]], Awaitable[Sequence[Any]]], most: int) -> None:
        self._run = run
        self._most = most
        self._waiting: deque[tuple[T, asyncio.Future[Any]]] = deque()
        self._worker: asyncio.Task[None] | None = None
        self._alarm: asyncio.TimerHandle | None = None
        self._is_due = False

    def submit(self, item: T, patience: float = 0) -> asyncio.Future[Any]:
        """With `patience`, it waits up to so many seconds for another item to start a batch."""
        loop = asyncio.get_running_loop()
        answer = loop.create_future()
        self._waiting.append((item, answer))
        if not patience:
            self._start()
        elif self._alarm is None:
            self._alarm = loop.call_later(patience, self._start)
        return answer

    async def finish(self) -> None:
        if self._alarm:
            self._start()
        if self._worker:
            await self._worker

    def _start(self) -> None:
        self._is_due = True
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())

    async def _work(self) -> None:
        while self._waiting and self._is_due:
            batch = [self._waiting.popleft() for _ in range(min(self._most, len(self._waiting)))]
            self._is_due = bool(self._waiting)
            if self._alarm:
                self._alarm.cancel()
                self._alarm = None
            try:
                results = await self._run([item for item, _ in batch])
            except Exception as error:
                results = [error] * len(batch)
            for (_, answer), result in zip(batch, results, strict=True):
                if answer.cancelled():
                    continue
                if isinstance(result, Exception):
                    answer.set_exception(result)
                else:
                    answer.set_result(result)
