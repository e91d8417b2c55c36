"""Keeps to Discord's rate limits, on each route and on the whole bot, in place of discord.py's own waits.

Those refuse a route that still has requests left, hold back the answer to a route's last request, and leave
every route shut if a call is cancelled during a global limit. Here a wait is raised as `RateLimited`, so
that it goes back to the outbox, and any call can be cancelled.
"""

import asyncio
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import aiohttp
import discord
from discord.http import HTTPClient

from bots.dispatch.budgets import RateQueue
from bots.dispatch.sending import USED_UP_UNTIL
from bots.dispatch.services import Services
from core.engine.clock import Clock
from core.store.port import Limit

# The window is a little longer than Discord's, because a request comes some time after its turn.
REQUESTS = Limit("discord", 50, 1.5)
EXEMPT = re.compile("/(interactions|webhooks)/")
MESSAGES = re.compile(r"/channels/\d+/messages")
UNHEADED_LIMIT_SECONDS = 60
PATIENCE_SECONDS = 10  # For routes of no one chat, such as those that logging in needs.
SIDE_BY_SIDE = 5
AT_ONCE = 1e-9  # discord.py raises for a 429 that asks for a longer wait. It takes 0 for "never".
_IS_AWAITED = ContextVar("is_awaited", default=False)


@contextmanager
def ahead_of_deliveries() -> Iterator[None]:
    """For requests that a button is spinning for."""
    before = _IS_AWAITED.set(True)
    try:
        yield
    finally:
        _IS_AWAITED.reset(before)


class Bucket:
    """One route's allowance in one channel, with the interface of discord.py's `Ratelimit`."""

    def __init__(self, clock: Clock, patience: float) -> None:
        self.remaining = 1
        self._clock = clock
        self._patience = patience
        self._resets_at = 0.0
        # Only an answer tells whether another request is allowed. But chats that share a route go side by
        # side.
        self._turn = asyncio.Semaphore(SIDE_BY_SIDE if patience else 1)

    async def __aenter__(self) -> None:
        await self._turn.acquire()
        try:
            wait = 0 if self.remaining else self._resets_at - self._clock.now()
            if wait > self._patience:
                raise discord.RateLimited(wait)
            if wait > 0:
                await self._clock.sleep(wait)
        except BaseException:
            self._turn.release()
            raise

    async def __aexit__(self, _kind: object, error: BaseException | None, _frames: object) -> None:
        if isinstance(error, discord.RateLimited):
            self.remaining, self._resets_at = 0, self._clock.now() + error.retry_after
        self._turn.release()

    def update(self, response: aiohttp.ClientResponse, **_options: object) -> None:
        self.remaining = int(response.headers["X-RateLimit-Remaining"])
        self._resets_at = self._clock.now() + float(response.headers.get("X-RateLimit-Reset-After", 0))

    def is_inactive(self) -> bool:
        return not self._turn.locked() and self._clock.now() > self._resets_at


def use_own_buckets(http: HTTPClient, clock: Clock) -> None:
    """discord.py has no hook for this, so it rests on its internals, and pyproject.toml holds its version."""
    library: Any = http

    def bucket(key: str) -> Bucket:
        if key not in library._buckets:
            library._try_clear_expired_ratelimits()
            library._buckets[key] = Bucket(clock, PATIENCE_SECONDS if key.endswith(":") else 0)
        found: Bucket = library._buckets[key]
        return found

    library.get_ratelimit, library.max_ratelimit_timeout = bucket, AT_ONCE


def paced_requests(services: Services) -> aiohttp.TraceConfig:
    """The limits that workers share: the whole bot's, and a channel's once it has none left.

    aiohttp awaits these hooks for each request, the library's own too.
    """
    queue, paused_until = RateQueue(services, REQUESTS), 0.0

    async def take_turn(_session: object, _context: object, request: aiohttp.TraceRequestStartParams) -> None:
        if "Authorization" in request.headers and not EXEMPT.search(request.url.path):
            if (wait := paused_until - services.clock.now()) > 0:
                raise discord.RateLimited(wait)
            await queue.take_turn(is_awaited=_IS_AWAITED.get())

    async def note_pause(_session: object, _context: object, request: aiohttp.TraceRequestEndParams) -> None:
        nonlocal paused_until
        headers = request.response.headers
        is_used_up = headers.get("X-RateLimit-Remaining") == "0" and MESSAGES.search(request.url.path)
        if is_used_up and services.settings.database_url:  # A lone process has its own buckets to go by.
            until = services.clock.now() + float(headers.get("X-RateLimit-Reset-After", 0))
            USED_UP_UNTIL.set(max(until, USED_UP_UNTIL.get()))
        # Without `Via` it comes from Discord's firewall, which shuts out the whole bot.
        if request.response.status == 429 and ("X-RateLimit-Global" in headers or "Via" not in headers):
            paused_until = services.clock.now() + float(headers.get("Retry-After", UNHEADED_LIMIT_SECONDS))

    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(take_turn)
    trace.on_request_end.append(note_pause)
    return trace
