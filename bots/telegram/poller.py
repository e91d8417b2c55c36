"""Polls for updates, and confirms each only after its commit. The library's own updater does it before."""

import asyncio
import logging
import os
import warnings
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

import telegram
from telegram import Bot, BotCommand, BotCommandScopeAllChatAdministrators, Update

from bots.app import App
from bots.settings import BadSettings, Settings, revealed
from bots.telegram.outlet import PLATFORM, TelegramOutlet, retry_seconds
from bots.telegram.updates import CONNECTION, Updates
from bots.text import Words

log = logging.getLogger(__name__)

ALLOWED_UPDATES = (Update.MESSAGE, Update.CALLBACK_QUERY)
POLL_SECONDS = 10  # Also how long a dead network can pass for a quiet one.
SLACK_SECONDS = 5
MAX_BACK_OFF_SECONDS = 8
STOP_SECONDS = 2


class Poller:
    def __init__(self, app: App, bot: Bot) -> None:
        self._app = app
        self._bot = bot
        self._outlet = TelegramOutlet(bot, app.services.live, app.services.clock)
        self.updates = Updates(app, bot, self._outlet)
        self._offset: int | None = None
        self._handled: set[int] = set()
        self._is_connected = False
        self._is_working = False

    async def connect(self) -> None:
        await self._bot.initialize()
        commands = list(self._app.services.commands)
        menu = [BotCommand(each.name.replace(" ", "_"), Words().plain(each.description)) for each in commands]
        await self._bot.set_my_commands([entry for entry in menu if not entry.command.startswith("admin_")])
        await self._bot.set_my_commands(menu, BotCommandScopeAllChatAdministrators())
        self._app.announcer.add(self._outlet)
        self._app.heartbeats.watch(PLATFORM, lambda: [CONNECTION] if self._is_working else [])
        self._is_connected = True
        log.info(
            "Telegram is set up. Add the bot to a group with https://t.me/%s?startgroup=play",
            self._bot.username,
        )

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

    async def run(self) -> None:
        failures = 0
        while True:
            wait = min(2**failures, MAX_BACK_OFF_SECONDS) / 2
            try:
                if not self._is_connected:
                    await self.connect()
                if await self.poll():
                    failures = 0
                    continue
            except telegram.error.InvalidToken:
                raise BadSettings("Telegram refused TELEGRAM_TOKEN. Ask @BotFather for it again.") from None
            except telegram.error.RetryAfter as limit:
                wait = retry_seconds(limit)
            except telegram.error.Conflict:
                log.error("Another program polls with TELEGRAM_TOKEN, or it has a webhook. Stop that first.")
            except telegram.error.TelegramError as error:
                log.warning("Cannot reach Telegram, and will try again: %r", error)
            except Exception:
                log.exception("Polling Telegram failed")
            self._is_working = False
            failures = min(failures + 1, 10)
            await asyncio.sleep(wait)

    async def close(self) -> None:
        """Let answers finish, and confirm what was handled so that it is not answered twice."""
        self._is_working = False
        if self.updates.answering:
            _, unfinished = await asyncio.wait(self.updates.answering, timeout=STOP_SECONDS)
            for task in unfinished:
                task.cancel()
        if self._offset is not None:
            with suppress(telegram.error.TelegramError, TimeoutError):
                async with asyncio.timeout(STOP_SECONDS):
                    await self._fetch(timeout=0, limit=1)
        await self._bot.shutdown()

    async def _fetch(self, **parameters: int) -> list[Update]:
        """The library's own method fails a whole batch, for ever, over one update that it cannot parse."""
        asked = {"offset": self._offset, "allowed_updates": ALLOWED_UPDATES, **parameters}
        found = await self._bot.do_api_request("getUpdates", asked, read_timeout=POLL_SECONDS + SLACK_SECONDS)
        updates = []
        for raw in found:
            try:
                updates.append(Update.de_json(raw, self._bot))
            except Exception as error:
                log.warning(
                    "Skipping update %s, which cannot be parsed: %s", raw["update_id"], type(error).__name__
                )
                updates.append(Update(raw["update_id"]))
        return updates

    async def _in_order(self, updates: Sequence[Update]) -> None:
        for update in updates:
            if update.update_id not in self._handled and not await self.updates.handle(update):
                return
            self._handled.add(update.update_id)


def make_bot(token: str, api_url: str | None = None) -> Bot:
    os.environ.setdefault("PTB_TIMEDELTA", "1")  # The library's coming default; without it, it warns.
    warnings.filterwarnings("ignore", "Please use 'Bot.getUpdates'")
    return Bot(token, base_url=api_url) if api_url else Bot(token)


async def serve_telegram(app: App, settings: Settings) -> None:
    """Runs until cancelled."""
    api_url = (
        f"{str(settings.telegram_api_url).rstrip('/').removesuffix('/bot')}/bot"
        if settings.telegram_api_url
        else None
    )
    poller = Poller(app, make_bot(revealed(settings.telegram_token) or "", api_url))
    try:
        await poller.run()
    finally:
        await poller.close()
