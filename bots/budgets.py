"""What the bot may still send to a platform, counted across all workers."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from bots.services import Services
from core.chores import Spend
from core.ports import Limit, StorageDown

UNLIMITED = 1_000_000


async def spend(services: Services, limits: Sequence[Limit]) -> float:
    """Count one use against every limit and return 0, or return the seconds to wait.

    Workers count in both Redis and PostgreSQL, so that losing either renews no budget.
    """
    wait = await services.live.take(limits, services.clock.now())
    if not wait and services.settings.database_url:
        nameless = [replace(limit, key=services.vault.mark(limit.key)) for limit in limits]  # Chat ids.
        with suppress(StorageDown):
            return await services.store.run(Spend(nameless, services.clock.now()))
    return wait


async def wait_to_spend(services: Services, limit: Limit) -> float:
    """Returns when the turn began."""
    while True:
        asked_at = services.clock.now()
        if not (wait := await spend(services, [limit])):
            return asked_at
        await services.clock.sleep(wait)


async def count_again(services: Services, limits: Sequence[Limit]) -> None:
    """For a use that came long after its turn: the platform counts it from when it arrived."""
    if limits:
        await spend(services, [replace(limit, most=UNLIMITED) for limit in limits])
