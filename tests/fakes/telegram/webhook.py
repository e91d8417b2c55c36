"""Delivery by webhook, with a balancer that takes its backends in turn. The public URL is never contacted."""

import asyncio
from itertools import count

import aiohttp
from yarl import URL

FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 0.1, 2


class Webhook:
    """As on Telegram, a chat's updates go one at a time, and each comes again until it is answered 2xx."""

    def __init__(self, updates, now):
        self.url = self.secret = ""
        self.backends = []  # Loopback ports.
        self.last_error = {}
        self.retries = 0
        self._updates = updates
        self._now = now
        self._turns = count()
        self._sending = {}
        self._running = None

    def set(self, url, secret):
        self.url, self.secret = url, secret

    def start(self):
        """Deliver from now on. Without this, a test calls `deliver` itself."""
        self._running = asyncio.create_task(self._run())

    async def close(self):
        tasks = [task for task in (self._running, *self._sending.values()) if task]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def deliver(self, update):
        """One attempt. Returns the status, which is 502 if the backend gave none."""
        self._updates.take(update)
        status = await self._post(update) if self.backends else 502
        if 200 <= status < 300:
            self._updates.confirm(update)
        else:
            self.retries += 1
            message = f"Wrong response from the webhook: {status}"
            self.last_error = {"last_error_date": int(self._now()), "last_error_message": message}
        return status

    async def _post(self, update):
        port = self.backends[next(self._turns) % len(self.backends)]
        address = f"http://127.0.0.1:{port}{URL(self.url).path}"
        headers = {"X-Telegram-Bot-Api-Secret-Token": self.secret}
        try:
            async with aiohttp.request("POST", address, json=update, headers=headers) as response:
                return response.status
        except (aiohttp.ClientError, OSError):
            return 502

    async def _run(self):
        while True:
            for update in self._updates.unconfirmed if self.url else ():
                chat = update.get("message", {}).get("chat", {}).get("id", update["update_id"])
                if chat not in self._sending:
                    self._sending[chat] = asyncio.create_task(self._insist(chat, update))
            await asyncio.sleep(0.02)

    async def _insist(self, chat, update):
        wait = FIRST_WAIT_SECONDS
        while not 200 <= await self.deliver(update) < 300:
            await asyncio.sleep(wait)
            wait = min(2 * wait, LONGEST_WAIT_SECONDS)
        del self._sending[chat]
