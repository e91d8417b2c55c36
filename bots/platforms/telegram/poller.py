"""Polls for updates, and confirms each only after its commit. The library's own updater does it before."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

import telegram
from telegram import Bot, Update

from bots.app import App
from bots.platforms.telegram.connecting import ALLOWED_UPDATES, STOP_SECONDS, Receiver

POLL_SECONDS = 10  # Also how long a dead network can pass for a quiet one.
SLACK_SECONDS = 5
PATIENCE_SECONDS = 0.25  # The longest that a slow update keeps other chats' from being fetched.


class Poller(Receiver):
    def __init__(self, app: App, bot: Bot) -> None:
        super().__init__(app, bot)
        self._offset: int | None = None
        self._handling: dict[int, asyncio.Task[bool]] = {}  # By update id, until it is confirmed.

    async def poll(self, seconds: int = POLL_SECONDS, patience: float | None = None) -> bool:
        """Fetch and handle one batch. False if some of it must wait for storage.

        What is not done within `patience` goes on, and comes again unconfirmed with whatever is new.
        """
        # Until one poll has succeeded, a long one would leave the heartbeat silent for no reason.
        updates = await self._fetch(timeout=seconds if self._is_working else 0)
        self._is_working = True
        # All before the offset is confirmed now. Keeping it would lose updates when their ids start afresh.
        self._offset = None
        self._start(updates)
        if self._handling:
            await asyncio.wait(self._handling.values(), timeout=patience)
        for number, task in list(self._handling.items()):
            if not (task.done() and task.result()):
                break
            del self._handling[number]
            self._offset = number + 1
        failed = [number for number, task in self._handling.items() if task.done() and not task.result()]
        for number in failed:
            del self._handling[number]
        return not failed

    async def close(self) -> None:
        for task in self._handling.values():
            task.cancel()
        await super().close()

    async def _attend(self) -> bool:
        return await self.poll(patience=PATIENCE_SECONDS)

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

    def _start(self, updates: Sequence[Update]) -> None:
        """A chat's updates are handled in order, and no chat waits for another."""
        started, self._handling = self._handling, {}
        latest: dict[int, asyncio.Task[bool]] = {}
        for update in updates:
            chat = update.effective_chat.id if update.effective_chat else 0
            task = started.get(update.update_id) or asyncio.create_task(self._after(latest.get(chat), update))
            latest[chat] = self._handling[update.update_id] = task

    async def _after(self, earlier: asyncio.Task[bool] | None, update: Update) -> bool:
        return (earlier is None or await earlier) and await self.updates.handle(update)
