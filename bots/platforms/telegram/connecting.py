"""What polling and the webhook share: the bot, its set-up, and keeping in touch with Telegram."""

import asyncio
import logging
import os
import warnings
from abc import ABC, abstractmethod
from functools import partial
from typing import Any

import telegram
from telegram import Bot, Update

from bots.app import App
from bots.dispatch.commands import Commands
from bots.platforms.telegram import problems
from bots.platforms.telegram.failures import retry_seconds
from bots.platforms.telegram.joining import invite_link
from bots.platforms.telegram.menus import set_menus
from bots.platforms.telegram.mini_app import TelegramMiniApp
from bots.platforms.telegram.roster import is_in_group
from bots.platforms.telegram.sender import PLATFORM, TelegramSender
from bots.platforms.telegram.transport import make_request
from bots.platforms.telegram.updates import CONNECTION, Updates
from bots.settings.model import BadSettings

log = logging.getLogger(__name__)

ALLOWED_UPDATES = (Update.MESSAGE, Update.EDITED_MESSAGE, Update.CALLBACK_QUERY, Update.MY_CHAT_MEMBER)
MAX_BACK_OFF_SECONDS = 8
STOP_SECONDS = 2


class Receiver(ABC):
    """One way of getting updates."""

    def __init__(self, app: App, bot: Bot) -> None:
        self._app = app
        self._bot = bot
        self._sender = TelegramSender(bot, app.services)
        self.updates = Updates(app, bot, self._sender)
        self._menus: asyncio.Task[None] | None = None
        self._is_set_up = False
        self._is_working = False

    async def connect(self) -> None:
        await self._bot.initialize()
        self._app.announcer.add(self._sender)
        self._app.services.rosters[PLATFORM] = partial(is_in_group, self._bot)
        self._app.services.mini_apps[PLATFORM] = TelegramMiniApp(self._bot)
        self._app.heartbeats.watch(
            PLATFORM, lambda: [CONNECTION] if self._hears_players() else [], lambda: self._is_working
        )
        self._is_set_up = True
        log.info("Telegram is set up. Add the bot to a group with %s", invite_link(self._bot.username))

    async def set_menus(self) -> None:
        services = self._app.services
        await services.problems.keep_trying(
            problems.MENU, PLATFORM, lambda: set_menus(self._bot, services[Commands])
        )

    async def run(self) -> None:
        failures = 0
        while True:
            wait = min(2**failures, MAX_BACK_OFF_SECONDS) / 2
            try:
                if not self._is_set_up:
                    await self.connect()
                    self._menus = asyncio.create_task(self.set_menus())
                if await self._attend():
                    await self._app.services.problems.solved(problems.CONFLICT, PLATFORM)
                    failures = 0
                    continue
            except telegram.error.InvalidToken:
                raise BadSettings("Telegram refused TELEGRAM_TOKEN. Ask @BotFather for it again.") from None
            except telegram.error.RetryAfter as limit:
                wait = retry_seconds(limit)
            except telegram.error.Conflict:
                await self._app.services.problems.met(problems.CONFLICT, PLATFORM)
            except telegram.error.TelegramError as error:
                log.warning("Cannot reach Telegram, and will try again: %r", error)
            except BadSettings:
                raise
            except Exception:
                log.exception("Attending to Telegram failed")
            self._is_working = False
            failures = min(failures + 1, 10)
            await asyncio.sleep(wait)

    async def close(self) -> None:
        self._is_working = False
        self._app.announcer.remove(PLATFORM)
        self._app.services.rosters.pop(PLATFORM, None)
        self._app.services.mini_apps.pop(PLATFORM, None)
        if self._menus:
            self._menus.cancel()
        await asyncio.gather(self._finish_answers(), self._sign_off())
        await self._bot.shutdown()

    @abstractmethod
    async def _attend(self) -> bool:
        """One exchange with Telegram. False to back off before the next."""

    async def _sign_off(self) -> None:
        return None

    def _hears_players(self) -> bool:
        return self._is_working

    async def _finish_answers(self) -> None:
        if self.updates.answering:
            _, unfinished = await asyncio.wait(self.updates.answering, timeout=STOP_SECONDS)
            for task in unfinished:
                task.cancel()

    def _parsed(self, raw: dict[str, Any]) -> Update:
        """An update that the library cannot parse is taken for an empty one, or it would come for ever."""
        try:
            return Update.de_json(raw, self._bot)
        except Exception as error:
            log.warning(
                "Skipping update %s, which cannot be parsed: %s", raw["update_id"], type(error).__name__
            )
            return Update(raw["update_id"])


def make_bot(token: str, api_url: str | None = None) -> Bot:
    os.environ.setdefault("PTB_TIMEDELTA", "1")  # The library's coming default; without it, it warns.
    warnings.filterwarnings("ignore", "Please use 'Bot.getUpdates'")
    request = make_request()
    bot = partial(Bot, token, request=request, get_updates_request=request)
    if api_url is None:
        return bot()
    return bot(base_url=api_url, base_file_url=f"{api_url.removesuffix('/bot')}/file/bot")
