"""Live sessions in this process: the default, and the spare while a Redis server is down."""

import json
from base64 import b64decode, b64encode
from bisect import insort
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from cachetools import TLRUCache, TTLCache

from core.machines.machine import Ref
from core.store.port import Limit, Stored
from core.store.writes import OUTAGE_SECONDS

IDLE_STATE_SECONDS = 7 * 86400
# Uses count by the caller's clock, so expiry only clears away idle keys.
IDLE_LIMIT_SECONDS = 600
STATE_BYTES, SCRAP_BYTES = 16 * 2**20, 32 * 2**20
ENTRY_BYTES = 500  # About what a key and its bookkeeping take.
LASTING_SECONDS = 86400  # What is to be remembered for longer, such as a draft, is carried over a restart.
LIMITS_KEPT = 50_000
LIMIT_MARK = ":limit:"  # In a saved key, what comes between the store's prefix and the limit's own key.


class _Scrap(NamedTuple):
    value: bytes
    until: float


class _Uses(NamedTuple):
    moments: list[int]  # In milliseconds, earliest first.
    seconds: float


def saved_uses(counted: bytes) -> dict[str, list[int]]:
    """What `own_limits` saved: by each limit's key, the milliseconds of its uses."""
    return {
        key.partition(LIMIT_MARK)[2]: sorted(map(round, uses.values()))
        for key, uses in json.loads(counted).items()
    }


class LocalLive:
    """Each write frees what has expired. When a part is full, what was used longest ago goes."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._states: TTLCache[Ref, Stored] = TTLCache(
            STATE_BYTES, IDLE_STATE_SECONDS, now, lambda stored: len(stored.blob) + ENTRY_BYTES
        )
        self._scraps: TLRUCache[str, _Scrap] = TLRUCache(
            SCRAP_BYTES,
            lambda key, scrap, now: scrap.until,
            now,
            lambda scrap: len(scrap.value) + ENTRY_BYTES,
        )
        self._limits: TLRUCache[str, _Uses] = TLRUCache(LIMITS_KEPT, _expiry, now)

    async def get(self, ref: Ref) -> Stored | None:
        return self._states.get(ref)

    async def put(self, stored: Stored) -> None:
        held = self._states.get(stored.ref)
        if held is None or held.rev < stored.rev:
            with suppress(ValueError):  # It is larger than the whole cache.
                self._states[stored.ref] = stored

    async def drop(self, ref: Ref) -> None:
        self._states.pop(ref, None)

    async def remember(self, key: str, value: bytes, seconds: int) -> None:
        self._scraps.pop(key, None)
        with suppress(ValueError):
            self._scraps[key] = _Scrap(value, self._now() + seconds)

    async def recall(self, key: str) -> bytes | None:
        scrap = self._scraps.get(key)
        return scrap.value if scrap else None

    async def forget(self, key: str) -> None:
        self._scraps.pop(key, None)

    async def take(self, limits: Sequence[Limit], now: float, *, counting: bool = True) -> float:
        moment, wait = round(now * 1000), 0
        latest = moment + OUTAGE_SECONDS * 1000  # Later uses are from before the clock went back.
        counted = []
        for limit in limits:
            window, held = round(limit.seconds * 1000), self._limits.get(limit.key)
            uses = [at for at in held.moments if moment - window < at < latest] if held else []
            if len(uses) >= limit.most:
                wait = max(wait, uses[-limit.most] + window - moment)
            counted.append(uses)
        if counting and not wait:
            for limit, uses in zip(limits, counted, strict=True):
                insort(uses, moment)
                self._limits[limit.key] = _Uses(uses, limit.seconds + IDLE_LIMIT_SECONDS)
        return wait / 1000

    async def own_limits(self) -> bytes | None:
        """The uses counted in this process, for the next one to `adopt_limits`."""
        counted = {LIMIT_MARK + key: dict(enumerate(uses.moments)) for key, uses in self._limits.items()}
        return json.dumps(counted).encode() if counted else None

    async def adopt_limits(self, counted: bytes) -> None:
        for key, moments in saved_uses(counted).items():
            self._limits[key] = _Uses(moments, IDLE_LIMIT_SECONDS)

    async def own_scraps(self) -> bytes | None:
        """What is still to be remembered for long, for the next process to `adopt_scraps`."""
        soon = self._now() + LASTING_SECONDS
        lasting = {
            key: (b64encode(scrap.value).decode(), scrap.until)
            for key, scrap in self._scraps.items()
            if scrap.until > soon
        }
        return json.dumps(lasting).encode() if lasting else None

    async def adopt_scraps(self, saved: bytes) -> None:
        for key, (value, until) in json.loads(saved).items():
            self._scraps[key] = _Scrap(b64decode(value), until)

    async def close(self) -> None:
        """There is no connection to close."""


def _expiry(_key: str, held: _Uses, now: float) -> float:
    return now + held.seconds
