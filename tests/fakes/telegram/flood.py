"""Flood limits on sends and edits, as sliding windows."""

import math
from collections import defaultdict, deque
from typing import NamedTuple

from .errors import too_many_requests

# Float rounding must not punish a bot that waited exactly long enough.
CLOCK_TOLERANCE = 1e-4


class Limit(NamedTuple):
    scope: str
    count: int
    seconds: int


PER_GROUP = Limit("per group", 20, 60)
PER_CHAT = Limit("per chat", 3, 3)
OVERALL = Limit("overall", 30, 1)


def seconds_until(moment, now):
    """Whole seconds left to wait, as `retry_after` gives them; 0 once the moment has come."""
    return max(math.ceil(moment - now - CLOCK_TOLERANCE), 0)


class FloodControl:
    """`leeway` shortens every window, for a test on the real clock that must pass on a slow machine."""

    def __init__(self, now, leeway=0):
        self._leeway = leeway
        self._now = now
        self._recent = defaultdict(deque)

    def spend(self, chat, *, ephemeral=False):
        """Count one send or edit, or refuse it uncounted. No limit on ephemeral ones is published."""
        now = self._now()
        windows = {OVERALL: self._recent[OVERALL], PER_CHAT: self._recent[PER_CHAT, chat.id]}
        if chat.type != "private":
            windows[PER_GROUP] = self._recent[PER_GROUP, chat.id]
        if ephemeral:
            windows = {OVERALL: windows[OVERALL]}

        waits = {}
        for limit, times in windows.items():
            while times and not seconds_until(times[0] + limit.seconds - self._leeway, now):
                times.popleft()
            if len(times) >= limit.count:
                waits[limit] = seconds_until(times[0] + limit.seconds, now)
        if waits:
            limit = max(waits, key=waits.get)
            detail = f"over {limit.count} in {limit.seconds} s {limit.scope}, chat {chat.id}"
            raise too_many_requests(waits[limit], detail)
        for times in windows.values():
            times.append(now)
