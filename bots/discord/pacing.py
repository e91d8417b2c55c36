"""Discord's limits on the whole bot. discord.py keeps only a route's, and knows of no other worker."""

import re

import aiohttp

from bots.budgets import wait_to_spend
from bots.services import Services
from core.ports import Limit

# The windows are a little longer than Discord's, because a request comes some time after its turn.
REQUESTS = Limit("discord", 50, 1.5)
IDENTIFY_SECONDS = 6
EXEMPT = re.compile("/(interactions|webhooks)/")


def paced_requests(services: Services) -> aiohttp.TraceConfig:
    """aiohttp awaits this hook before each request, so it covers the library's own too."""

    async def take_turn(_session: object, _context: object, request: aiohttp.TraceRequestStartParams) -> None:
        if "Authorization" in request.headers and not EXEMPT.search(request.url.path):
            await wait_to_spend(services, REQUESTS)

    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(take_turn)
    return trace


async def wait_to_identify(services: Services, shard: int, concurrency: int) -> None:
    await wait_to_spend(services, Limit(f"discord:identify:{shard % concurrency}", 1, IDENTIFY_SECONDS))
