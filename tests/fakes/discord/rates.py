"""Discord's rate limits: on the whole bot, on each route in each channel, and on IDENTIFY."""

import hashlib
from collections import defaultdict, deque

from .errors import Violation

GLOBAL_COUNT, GLOBAL_SECONDS = 50, 1
ROUTE_COUNT, ROUTE_SECONDS = 5, 5  # Discord gives its own only in headers, so a bot must take any.
IDENTIFY_SECONDS = 5


class Rates:
    """`leeway` shortens the windows that headers do not announce, for a test on a slow machine."""

    def __init__(self, now, leeway):
        self._now = now
        self._leeway = leeway
        self._recent = deque()
        self._buckets = defaultdict(lambda: (0, 0))
        self._identified = {}

    def may_identify(self, bucket):
        now, last = self._now(), self._identified.get(bucket)
        self._identified[bucket] = now
        return last is None or now - last >= IDENTIFY_SECONDS - self._leeway

    def spend(self, route, channel):
        """Count a request and return its headers, or refuse it."""
        now = self._now()
        while self._recent and self._recent[0] + GLOBAL_SECONDS - self._leeway <= now:
            self._recent.popleft()
        if len(self._recent) >= GLOBAL_COUNT:
            raise _too_many("in all", self._recent[0] + GLOBAL_SECONDS - now)
        self._recent.append(now)
        if channel is None:
            return {}
        used, resets_at = self._buckets[route, channel]
        if now >= resets_at:
            used, resets_at = 0, now + ROUTE_SECONDS
        if used >= ROUTE_COUNT:
            raise _too_many("on this route", resets_at - now)
        self._buckets[route, channel] = used + 1, resets_at
        return {
            "X-RateLimit-Bucket": hashlib.sha256(route.encode()).hexdigest()[:16],
            "X-RateLimit-Limit": str(ROUTE_COUNT),
            "X-RateLimit-Remaining": str(ROUTE_COUNT - used - 1),
            "X-RateLimit-Reset-After": f"{resets_at - now + 0.001:.3f}",
        }


def _too_many(scope, seconds):
    error = Violation(429, 0, f"Too Many Requests {scope}")
    error.retry_after = seconds
    return error
