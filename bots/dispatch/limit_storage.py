"""Where the `limits` library keeps its counts in this process, by our clock.

Its own `MemoryStorage` reads the system's time, so a simulation would not replay. It also never forgets a
key, and starts a thread to sweep them all after a hit.
"""

import math

from cachetools import TLRUCache
from limits.storage import MovingWindowSupport, Storage

from core.engine.clock import Clock


class ClockStorage(Storage, MovingWindowSupport):
    """Keeps the counts of moving windows.

    Each use is kept as the times from which and until which it counts.
    """

    def __init__(self, clock: Clock) -> None:
        super().__init__()
        self._clock = clock
        self._uses: TLRUCache[str, list[tuple[float, float]]] = TLRUCache(
            math.inf, lambda _key, uses, _now: uses[-1][1], clock.now
        )

    @property
    def base_exceptions(self) -> tuple[type[Exception], ...]:
        return ()

    def acquire_entry(self, key: str, limit: int, expiry: int, amount: int = 1) -> bool:
        if has_room := self.get(key) + amount <= limit:
            self.incr(key, expiry, amount)
        return has_room

    def get_moving_window(self, key: str, limit: int, expiry: int) -> tuple[float, int]:
        return self.get_expiry(key) - expiry, self.get(key)

    def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        now = self._clock.now()
        self._uses[key] = uses = self._current(key) + [(now, now + expiry)] * amount
        return len(uses)

    def get(self, key: str) -> int:
        return len(self._current(key))

    def get_expiry(self, key: str) -> float:
        return min((until for _, until in self._current(key)), default=self._clock.now())

    def check(self) -> bool:
        return True

    def clear(self, key: str) -> None:
        self._uses.pop(key, None)

    def reset(self) -> int:
        keys = len(self._uses)
        self._uses.clear()
        return keys

    def _current(self, key: str) -> list[tuple[float, float]]:
        """A use from the future is dropped, or putting the clock back would shut people out."""
        now = self._clock.now()
        return [(since, until) for since, until in self._uses.get(key, ()) if since <= now < until]
