"""Work that is needed only beside something slow, and so should cost next to nothing otherwise."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any


@asynccontextmanager
async def if_slow(
    seconds: float, work: Callable[[], Coroutine[Any, Any, None]], *, is_endless: bool = False
) -> AsyncIterator[None]:
    """Start `work` beside a block that lasts so long. Its end waits for that, unless it `is_endless`."""
    tasks: list[asyncio.Task[None]] = []
    timer = asyncio.get_running_loop().call_later(seconds, lambda: tasks.append(asyncio.create_task(work())))
    try:
        yield
        timer.cancel()
        if tasks and not is_endless:
            await tasks[0]
    finally:
        timer.cancel()
        if tasks:
            tasks[0].cancel()
