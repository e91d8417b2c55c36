"""Discord's rate limits: on the whole bot, on each route in each channel, and on IDENTIFY."""

import hashlib
from collections import defaultdict, deque

from .errors import Violation

GLOBAL_COUNT, GLOBAL_SECONDS = 50, 1
ROUTE_COUNT, ROUTE_SECONDS = 5, 5  # Discord gives its own only in headers, so a bot must take any.
THREADS, THREAD_SECONDS = "/channels/{channel_id}/threads", 300
IDENTIFY_SECONDS = 5


class Rates:
    """Threads are always rationed, and the rest once `is_strict`.

    `leeway` shortens the windows that headers do not announce, for a test on a slow machine.
    """

    def __init__(self, now):
        self.now = now
        self.is_strict = False
        self.leeway = 0
        self.threads_allowed = 50
        self._recent = deque()
        self._buckets = defaultdict(lambda: (0, 0))
        self._identified = {}

    def may_identify(self, bucket):
        now, last = self.now(), self._identified.get(bucket)
        self._identified[bucket] = now
        return not self.is_strict or last is None or now - last >= IDENTIFY_SECONDS - self.leeway

    def spend(self, route, channel):
        """Count a request and return its headers, or refuse it."""
        if self.is_strict:
            self._spend_global()
        if route.endswith(THREADS):
            return self._spend_bucket(route, channel, self.threads_allowed, THREAD_SECONDS)
        if self.is_strict and channel is not None:
            return self._spend_bucket(route, channel, ROUTE_COUNT, ROUTE_SECONDS)
        return {}

    def _spend_global(self):
        now = self.now()
        while self._recent and self._recent[0] + GLOBAL_SECONDS - self.leeway <= now:
            self._recent.popleft()
        if len(self._recent) >= GLOBAL_COUNT:
            raise _too_many(self._recent[0] + GLOBAL_SECONDS - now, is_global=True)
        self._recent.append(now)

    def _spend_bucket(self, route, channel, count, seconds):
        now, (used, resets_at) = self.now(), self._buckets[route, channel]
        if now >= resets_at:
            used, resets_at = 0, now + seconds
        if used >= count:
            raise _too_many(resets_at - now)
        self._buckets[route, channel] = used + 1, resets_at
        return {
            "X-RateLimit-Bucket": hashlib.sha256(route.encode()).hexdigest()[:16],
            "X-RateLimit-Limit": str(count),
            "X-RateLimit-Remaining": str(count - used - 1),
            "X-RateLimit-Reset-After": f"{resets_at - now + 0.001:.3f}",
        }


def _too_many(seconds, *, is_global=False):
    error = Violation(429, 0, f"Too Many Requests {'in all' if is_global else 'on this route'}")
    error.retry_after, error.is_global = seconds, is_global
    return error
