"""The update queue and long polling."""

import asyncio
from collections import Counter
from contextlib import suppress
from itertools import count

from .errors import ApiError

# A new poll can overtake the news that the previous poller's socket has closed.
DISCONNECT_GRACE_SECONDS = 0.5
CONFLICT = "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running"


class UpdateQueue:
    def __init__(self):
        self.allowed = []  # Empty means every kind, as in the Bot API.
        self.deliveries = Counter()
        self._ids = count(700_001)
        self._pending = {}
        self._redeliveries = {}
        self._changed = asyncio.Event()
        self._poller = asyncio.Lock()
        self._closed = False

    @property
    def unconfirmed(self):
        return [update for _, update in sorted((self._pending | self._redeliveries).items())]

    def add(self, kind, payload, *, visible=True):
        """Make an update, and queue it if the bot would get it."""
        update = {"update_id": next(self._ids), kind: payload}
        if visible and (not self.allowed or kind in self.allowed):
            self._pending[update["update_id"]] = update
            self._changed.set()
        return update

    def redeliver(self, update):
        self._redeliveries[update["update_id"]] = update
        self._changed.set()

    def take(self, update):
        """Count a delivery, which leaves the update waiting."""
        self._redeliveries.pop(update["update_id"], None)
        self._pending[update["update_id"]] = update
        self.deliveries[update["update_id"]] += 1

    def confirm(self, update):
        self._pending.pop(update["update_id"], None)

    def drop_all(self):
        self._pending.clear()
        self._redeliveries.clear()

    def close(self):
        self._closed = True
        self._changed.set()

    async def poll(self, params):
        """Serve getUpdates. The server cancels this when the connection drops, which frees the lock."""
        try:
            async with asyncio.timeout(DISCONNECT_GRACE_SECONDS):
                await self._poller.acquire()
        except TimeoutError:
            raise ApiError(409, CONFLICT) from None
        try:
            self.allowed = params.get("allowed_updates", self.allowed)
            self._confirm(params.get("offset", 0))
            if not self.unconfirmed and not self._closed:
                self._changed.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(params.get("timeout", 0)):
                        await self._changed.wait()
            return self._deliver(min(max(params.get("limit", 100), 1), 100))
        finally:
            self._poller.release()

    def _confirm(self, offset):
        ids = sorted(self._pending)
        # A negative offset keeps only that many of the newest.
        for update_id in ids[:offset] if offset < 0 else [each for each in ids if each < offset]:
            del self._pending[update_id]

    def _deliver(self, limit):
        batch = self.unconfirmed[:limit]
        for update in batch:
            self.take(update)  # Once seen again, a redelivered update waits for an offset like any other.
        return batch
