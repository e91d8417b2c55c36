"""The players' allowance on the site: apart from the spectators', and only for a genuine token."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cachetools import LRUCache

from bots.dispatch.allowance import Allowance
from bots.platforms.web.throttle import Throttled

BURST, SECONDS_EACH = 60, 0.125
SCREENS_SHARE, SCREENS_BURST = 1 / 3, 10.0  # Of the process's time, and in seconds.
MOST_HOLDERS = 50_000


class PlayerLimit:
    """Requests by each holder of a session, a link or launch data. Moves also meet the dispatcher's limit."""

    def __init__(self, timer: Callable[[], float] = time.monotonic) -> None:
        self._timer = timer
        self._holders: LRUCache[str, Allowance] = LRUCache(MOST_HOLDERS)
        self._players: LRUCache[str, Allowance] = LRUCache(MOST_HOLDERS)

    def take(self, holder: str) -> None:
        """Count one request, or raise `Throttled`."""
        allowance, now = self._holders.setdefault(holder, Allowance(BURST, SECONDS_EACH)), self._timer()
        if wait := allowance.seconds_to_wait(now):
            raise Throttled(wait)
        allowance.charge(1, now)

    @contextmanager
    def timing(self, player: str) -> Iterator[None]:
        """Charge a player for the time that a screen takes, or raise `Throttled`. A board can be costly."""
        allowance = self._players.setdefault(player, Allowance(SCREENS_BURST, 1 / SCREENS_SHARE))
        began = self._timer()
        if wait := allowance.seconds_to_wait(began):
            raise Throttled(wait)
        try:
            yield
        finally:
            ended = self._timer()
            allowance.charge(ended - began, ended)
