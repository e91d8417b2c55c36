"""Keeps a channel's lease during a slow send, so that leases can be short and a dead worker's soon ends."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from bots.dispatch.services import Services
from core.store.port import StorageDown
from core.store.writes import Settle

LEASE_SECONDS = 15
RENEW_SECONDS = 3
SEND_SECONDS = 60  # Longer than a sender waits for a platform's answer.


@asynccontextmanager
async def lease_kept(services: Services, channel: str, holder: str) -> AsyncIterator[None]:
    """Raises `TimeoutError` before the lease can end, so that two workers never send to one channel."""
    loop, safe_seconds = asyncio.get_running_loop(), LEASE_SECONDS - RENEW_SECONDS

    async def renew(deadline: asyncio.Timeout) -> None:
        while True:
            await asyncio.sleep(RENEW_SECONDS)
            asked_at, now = loop.time(), services.clock.now()
            with suppress(StorageDown):
                held = await services.store.run(Settle(channel, holder, [], int(now), now + LEASE_SECONDS))
                if not deadline.expired():
                    deadline.reschedule(asked_at + safe_seconds if held else asked_at)

    async with asyncio.timeout(SEND_SECONDS), asyncio.timeout(safe_seconds) as deadline:
        renewing = asyncio.create_task(renew(deadline))
        try:
            yield
        finally:
            renewing.cancel()
