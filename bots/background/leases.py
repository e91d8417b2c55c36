"""Keeps a channel's lease during a slow send, so that leases can be short and a dead worker's soon ends."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from bots.dispatch.services import Services
from bots.dispatch.slowness import if_slow
from core.store.port import StorageDown
from core.store.writes import Settle

LEASE_SECONDS = 15
RENEW_SECONDS = 3
FRESH_SECONDS = 5
SAFE_SECONDS = 12
SEND_SECONDS = 60  # Longer than a sender waits for a platform's answer.


class Lease:
    """One worker's hold on a channel, which it last asked for at `asked_at`, by the event loop's time."""

    def __init__(self, services: Services, channel: str, holder: str, asked_at: float) -> None:
        self.holder = holder
        self._services = services
        self._channel = channel
        self._asked_at = asked_at

    async def is_held(self) -> bool:
        """Whether enough of it is left to start a send. One that is not fresh is renewed first."""
        while asyncio.get_running_loop().time() - self._asked_at > FRESH_SECONDS:
            if not await self._renew():
                return False
        return True

    @asynccontextmanager
    async def kept(self) -> AsyncIterator[None]:
        """Renew it during a send. Raises `TimeoutError` before it can end, so two workers never both send."""

        latest = asyncio.get_running_loop().time() + SEND_SECONDS

        async def renew() -> None:
            while True:
                with suppress(StorageDown):
                    held = await self._renew()
                    if not deadline.expired():
                        deadline.reschedule(min(latest, self._asked_at + SAFE_SECONDS) if held else 0)
                await asyncio.sleep(RENEW_SECONDS)

        async with (
            asyncio.timeout_at(self._asked_at + SAFE_SECONDS) as deadline,
            if_slow(RENEW_SECONDS, renew, is_endless=True),
        ):
            yield

    async def _renew(self) -> bool:
        asked_at, now = asyncio.get_running_loop().time(), self._services.clock.now()
        held = await self._services.store.run(
            Settle(self._channel, self.holder, [], int(now), now + LEASE_SECONDS)
        )
        if held:
            self._asked_at = asked_at
        return held
