"""Discord's limits on the whole bot. discord.py keeps only a route's, and knows of no other worker."""

import re

import aiohttp

from bots.budgets import Turnstile, count_again
from bots.services import Services
from core.ports import Limit

# The windows are a little longer than Discord's, because a request comes some time after its turn.
REQUESTS = Limit("discord", 50, 1.5)
IDENTIFY_SECONDS, SLACK_SECONDS = 5, 1
EXEMPT = re.compile("/(interactions|webhooks)/")


def paced_requests(services: Services) -> aiohttp.TraceConfig:
    """aiohttp awaits this hook before each request, so it covers the library's own too."""
    turnstile = Turnstile(services, REQUESTS)

    async def take_turn(_session: object, _context: object, request: aiohttp.TraceRequestStartParams) -> None:
        if "Authorization" in request.headers and not EXEMPT.search(request.url.path):
            await turnstile.take_turn()

    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(take_turn)
    return trace


class IdentifyTurns:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._taken: dict[int, tuple[Limit, float]] = {}

    async def take(self, shard: int, concurrency: int) -> None:
        limit = Limit(f"discord:identify:{shard % concurrency}", 1, IDENTIFY_SECONDS + SLACK_SECONDS)
        self._taken[shard] = limit, await Turnstile(self._services, limit).take_turn()

    async def used(self, shard: int) -> None:
        if shard in self._taken:
            limit, began = self._taken.pop(shard)
            if self._services.clock.now() - began > SLACK_SECONDS:
                await count_again(self._services, [limit])
