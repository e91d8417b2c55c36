"""The limit on one person's requests. It is kept in the process, so that a flood costs no storage."""

from collections import OrderedDict

from core.engine.clock import Clock

WINDOW_SECONDS = 10


class RequestLimit:
    def __init__(self, most: int, clock: Clock) -> None:
        self._most = most
        self._clock = clock
        self._recent: OrderedDict[str, dict[str, float]] = OrderedDict()  # The longest idle first.

    def allows(self, account: str, request_key: str) -> bool:
        """A request that a platform delivers again counts once."""
        if not self._most:
            return True
        now = self._clock.now()
        while self._recent and max(next(iter(self._recent.values())).values()) <= now - WINDOW_SECONDS:
            self._recent.popitem(last=False)
        own = {
            key: at for key, at in self._recent.get(account, {}).items() if now - WINDOW_SECONDS < at <= now
        }
        if request_key not in own and len(own) >= self._most:
            return False
        self._recent[account] = {request_key: now} | own
        self._recent.move_to_end(account)
        return True
