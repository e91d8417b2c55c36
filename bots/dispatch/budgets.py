"""What the bot may still send to a platform, counted across all workers."""

import asyncio
import math
from collections.abc import Sequence

from bots.dispatch.services import Services
from core.frozen import replace
from core.store.port import Limit, StorageDown
from core.store.writes import Spend

UNLIMITED = 1_000_000
SQL_DOWN_SECONDS = 1
ROOM_SHARE, ROOM_SECONDS = 0.2, 30  # What is left for awaited uses, and for how long after the last one.


async def spend(services: Services, limits: Sequence[Limit], *, urgent: bool = False) -> float:
    """Count one use against every limit and return 0, or return the seconds to wait.

    Workers count in PostgreSQL, as Redis may have been emptied. Without it, only an `urgent` use goes ahead.
    """
    now = services.clock.now()
    if not services.settings.database_url:
        return await services.live.take(limits, now)
    # Redis is asked first, since it alone knows of the urgent uses that were made without SQL.
    if wait := await services.live.take(limits, now, counting=False):
        return wait
    nameless = [replace(limit, key=services.vault.mark(limit.key)) for limit in limits]  # Chat ids.
    try:
        if wait := await services.store.run(Spend(nameless, now)):
            return wait
    except StorageDown:
        return await services.live.take(limits, now) if urgent else SQL_DOWN_SECONDS
    return await services.live.take([replace(limit, most=UNLIMITED) for limit in limits], now)


class RateQueue:
    """Waits for turns under one limit, first come first served. Only the first in line asks the store.

    Uses that a player waits for have a line of their own. While there are any, the rest leave them room.
    """

    def __init__(self, services: Services, limit: Limit) -> None:
        self._limit = limit
        self._services = services
        self._fronts = {False: asyncio.Lock(), True: asyncio.Lock()}
        self._last_awaited = -math.inf

    async def take_turn(self, *, is_awaited: bool = False) -> float:
        """Returns when it began. The window must be so short that Redis alone will do while SQL is down."""
        clock, front = self._services.clock, self._fronts[is_awaited]
        asked_at, wait = clock.now(), 0.0
        if is_awaited:
            self._last_awaited = asked_at
        if not front.locked() and not (wait := await self._ask(is_awaited)):
            return asked_at
        async with front:
            while True:
                if (left := asked_at + wait - clock.now()) > 0:
                    await clock.sleep(left)
                asked_at = clock.now()
                if not (wait := await self._ask(is_awaited)):
                    return asked_at

    async def _ask(self, is_awaited: bool) -> float:
        limit = self._limit
        if not is_awaited and abs(self._services.clock.now() - self._last_awaited) < ROOM_SECONDS:
            limit = replace(limit, most=math.ceil(limit.most * (1 - ROOM_SHARE)))
        return await spend(self._services, [limit], urgent=True)


async def count_again(services: Services, limits: Sequence[Limit]) -> None:
    """Count a send once more.

    For a use that came long after its turn: the platform counts it from when it arrived.
    """
    if limits:
        await spend(services, [replace(limit, most=UNLIMITED) for limit in limits], urgent=True)
