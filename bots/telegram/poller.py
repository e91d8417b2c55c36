"""Polls for updates, and confirms each only after its commit. The library's own updater does it before."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

import telegram
from telegram import Bot, Update

from bots.app import App
from bots.telegram.connecting import ALLOWED_UPDATES, STOP_SECONDS, Receiver

POLL_SECONDS = 10  # Also how long a dead network can pass for a quiet one.
SLACK_SECONDS = 5


class Poller(Receiver):
    def __init__(self, app: App, bot: Bot) -> None:
        super().__init__(app, bot)
        self._offset: int | None = None
        self._handled: set[int] = set()

    async def poll(self, seconds: int = POLL_SECONDS) -> bool:
        """Fetch and handle one batch. False if some of it must wait for storage."""
        # Until one poll has succeeded, a long one would leave the heartbeat silent for no reason.
        wait = seconds if self._is_working else 0
        updates = await self._fetch(timeout=wait)
        self._is_working = True
        # All before the offset is confirmed now. Keeping it would lose updates when their ids start afresh.
        self._offset = None
        chats: dict[int, list[Update]] = defaultdict(list)
        for update in updates:
            chats[update.effective_chat.id if update.effective_chat else 0].append(update)
        await asyncio.gather(*map(self._in_order, chats.values()))
        for update in updates:
            if update.update_id not in self._handled:
                return False
            self._handled.remove(update.update_id)
            self._offset = update.update_id + 1
        return True

    async def _attend(self) -> bool:
        return await self.poll()

    async def _sign_off(self) -> None:
        """Confirm what was handled, so that it is not answered twice."""
        if self._offset is not None:
            with suppress(telegram.error.TelegramError, TimeoutError):
                async with asyncio.timeout(STOP_SECONDS):
                    await self._fetch(timeout=0, limit=1)

    async def _fetch(self, **parameters: int) -> list[Update]:
        """The library's own method fails a whole batch, for ever, over one update that it cannot parse."""
        asked = {"offset": self._offset, "allowed_updates": ALLOWED_UPDATES, **parameters}
        found = await self._bot.do_api_request("getUpdates", asked, read_timeout=POLL_SECONDS + SLACK_SECONDS)
        return [self._parsed(raw) for raw in found]

    async def _in_order(self, updates: Sequence[Update]) -> None:
        for update in updates:
            if update.update_id not in self._handled and not await self.updates.handle(update):
                return
            self._handled.add(update.update_id)
