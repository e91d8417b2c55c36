"""Rations IDENTIFY, the start of a gateway session.

Past a day's allowance, Discord resets the bot's token.
"""

from bots.dispatch.allowance import Allowance
from bots.dispatch.budgets import RateQueue, count_again
from bots.dispatch.services import Services
from core.store.port import Limit
from core.store.reads import Notes
from core.store.writes import PutNotes

IDENTIFY_SECONDS, SLACK_SECONDS = 5, 1
NOTE = "discord.identify."
BURST = 6  # Enough for an owner who is trying out settings.
SECONDS_EACH = 120  # For one shard and an allowance of 1,000, which makes 720 a day.
USUAL_ALLOWANCE = 1000
RESERVE = 0.05  # Of Discord's own count, which also covers other programs and a store that was lost.


class IdentifyRation:
    """Lets each shard connect a few times at once, and then at a pace that could go on for ever.

    Its state is one time for each shard, when its whole burst will be back. That is kept in SQL, so it holds
    however the process is restarted.
    """

    def __init__(self, services: Services, shards: int, allowance: int) -> None:
        self._services = services
        self._interval = SECONDS_EACH * shards * USUAL_ALLOWANCE / allowance

    async def seconds_to_wait(self, shard: int) -> float:
        return (await self._load(shard)).seconds_to_wait(self._services.clock.now())

    async def take(self, shard: int) -> bool:
        """Count one, before it is sent. False if none is due yet."""
        allowance, now = await self._load(shard), self._services.clock.now()
        if allowance.seconds_to_wait(now):
            return False
        allowance.charge(1, now)
        await self._save(shard, allowance)
        return True

    async def _load(self, shard: int) -> Allowance:
        key = f"{NOTE}{shard}"
        clear_at = float((await self._services.store.read(Notes(key))).get(key, 0))
        latest = self._services.clock.now() + BURST * self._interval
        allowance = Allowance(BURST - 1, self._interval, min(clear_at, latest))  # The last one overdraws it.
        if clear_at > latest:  # The clock has been put back, or there are fewer shards.
            await self._save(shard, allowance)
        return allowance

    async def _save(self, shard: int, allowance: Allowance) -> None:
        await self._services.store.run(PutNotes({f"{NOTE}{shard}": b"%d" % allowance.clear_at}))


class IdentifyTurns:
    """Keeps shards, of any worker, as far apart as Discord wants them."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._taken: dict[int, tuple[Limit, float]] = {}

    async def take(self, shard: int, concurrency: int) -> None:
        limit = Limit(f"discord:identify:{shard % concurrency}", 1, IDENTIFY_SECONDS + SLACK_SECONDS)
        self._taken[shard] = limit, await RateQueue(self._services, limit).take_turn()

    async def used(self, shard: int) -> None:
        if shard in self._taken:
            limit, began = self._taken.pop(shard)
            if self._services.clock.now() - began > SLACK_SECONDS:
                await count_again(self._services, [limit])
