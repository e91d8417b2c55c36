"""Keeps the site to a share of the process's time, so that a crawler cannot crowd out play.

Requests are served one at a time, and each is charged the time that it took. That time grows when the
bot is busy, so the site gives way by itself.
"""

import asyncio
import ipaddress
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial

from cachetools import LRUCache

from bots.dispatch.allowance import Allowance

SITE_SHARE, SITE_BURST = 0.2, 4.0
CLIENT_SHARE, CLIENT_BURST = 0.08, 3.0
LEAST_CHARGE = 0.01  # To a client, however cheap its request.
MOST_QUEUED, CLIENT_QUEUED = 64, 16
MOST_CLIENTS = 10_000


class Throttled(Exception):
    """A request that is refused for now, with the `seconds` to wait."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class _Budget(Allowance):
    """Seconds of work, which come back at `share` of real time, and how many requests wait to use them."""

    def __init__(self, share: float, burst: float) -> None:
        super().__init__(burst, 1 / share)
        self.queued = 0


class Turn:
    """One request's hold on the site. `client` names whose it is."""

    def __init__(
        self, client: str, lock: asyncio.Lock, charge: Callable[[float], None], timer: Callable[[], float]
    ) -> None:
        self.client = client
        self._lock = lock
        self._charge = charge
        self._timer = timer
        self._began: float | None = None

    async def begin(self) -> None:
        await self._lock.acquire()
        self._began = self._timer()

    def end(self) -> None:
        if self._began is not None:
            self._charge(self._timer() - self._began)
            self._began = None
            self._lock.release()

    @asynccontextmanager
    async def set_aside(self) -> AsyncIterator[None]:
        """Let other requests be served during a wait for work that has limits of its own."""
        self.end()
        yield
        await self.begin()


class Throttle:
    """The time budgets of the whole site and of each client."""

    def __init__(self, timer: Callable[[], float] = time.monotonic) -> None:
        self._timer = timer
        self._site = _Budget(SITE_SHARE, SITE_BURST)
        self._clients: LRUCache[str, _Budget] = LRUCache(MOST_CLIENTS)
        self._lock = asyncio.Lock()

    @asynccontextmanager
    async def admit(self, address: str) -> AsyncIterator[Turn]:
        """Queue for one request's work and charge for the time that it takes, or raise `Throttled`."""
        client = self._clients.setdefault(_network(address), _Budget(CLIENT_SHARE, CLIENT_BURST))
        self._require(client)
        if self._site.queued >= MOST_QUEUED or client.queued >= CLIENT_QUEUED:
            raise Throttled(1)
        for budget in (client, self._site):
            budget.queued += 1
        turn = Turn(_network(address), self._lock, partial(self._charge, client), self._timer)
        try:
            await turn.begin()
            self._require(client)  # Those ahead in the queue may have used it up.
            yield turn
        finally:
            turn.end()
            for budget in (client, self._site):
                budget.queued -= 1

    def _charge(self, client: _Budget, seconds: float) -> None:
        now = self._timer()
        client.charge(max(LEAST_CHARGE, seconds), now)
        self._site.charge(seconds, now)

    def _require(self, client: _Budget) -> None:
        for budget in (client, self._site):
            if wait := budget.seconds_to_wait(self._timer()):
                raise Throttled(wait)


def _network(address: str) -> str:
    """The key that a client's budget is kept under. One IPv6 subscriber holds a whole /64."""
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return ""
    if isinstance(parsed, ipaddress.IPv6Address):
        return str(parsed.ipv4_mapped or int(parsed) >> 64)
    return str(parsed)
