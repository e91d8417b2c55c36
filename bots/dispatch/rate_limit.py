"""The limit on one person's requests. It is kept in the process, so that a flood costs no storage."""

import math

from cachetools import TTLCache
from limits import RateLimitItemPerSecond
from limits.strategies import MovingWindowRateLimiter

from bots.dispatch.limit_storage import ClockStorage
from core.engine.clock import Clock

WINDOW_SECONDS = 10


class RequestLimit:
    def __init__(self, most: int, clock: Clock) -> None:
        self._rate = RateLimitItemPerSecond(most, WINDOW_SECONDS)
        self._limiter = MovingWindowRateLimiter(ClockStorage(clock))
        self._counted: TTLCache[tuple[str, str], bool] = TTLCache(math.inf, WINDOW_SECONDS, clock.now)

    def allows(self, account: str, request_key: str) -> bool:
        """Count a request, unless it is one too many. One that a platform delivers again counts once."""
        if not self._rate.amount or (account, request_key) in self._counted:
            return True
        if allowed := self._limiter.hit(self._rate, account):
            self._counted[account, request_key] = True
        return allowed
