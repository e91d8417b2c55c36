"""Takes updates by webhook, on any number of workers, and answers 200 only after an update's commit."""

import asyncio
import hmac
import logging
from datetime import datetime

import telegram
from aiohttp import web
from telegram import Bot

from bots.app import App
from bots.platforms.telegram import problems
from bots.platforms.telegram.connecting import ALLOWED_UPDATES, Receiver
from bots.platforms.telegram.sender import PLATFORM
from bots.settings.model import BadSettings, host_and_port

log = logging.getLogger(__name__)

SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
CHECK_SECONDS = 3
STOP_SECONDS = 1  # aiohttp may wait this long twice.


class Webhook(Receiver):
    def __init__(self, app: App, bot: Bot, url: str) -> None:
        super().__init__(app, bot)
        self._url = url
        self._secret = app.services.vault.mark("telegram webhook")
        self._is_registered = False
        self._is_delivering = False
        self._had_delivery = False
        self._old_error: datetime | None = None
        application = web.Application()
        application.router.add_post("/{path:.*}", self._receive)  # A proxy may keep the path or strip it.
        self._runner = web.AppRunner(application, access_log=None, shutdown_timeout=STOP_SECONDS)

    async def listen(self, address: str) -> None:
        await self._runner.setup()
        try:
            await web.TCPSite(self._runner, *host_and_port(address)).start()
        except OSError as error:
            raise BadSettings(
                f"Cannot listen on {address}: {error.strerror}. Change PLAYHALL_TELEGRAM_WEBHOOK."
            ) from None

    async def check(self) -> bool:
        """Ask Telegram how its deliveries fare: silence may be a quiet hour, or a broken proxy."""
        info = await self._bot.get_webhook_info()
        if not (self._is_registered and info.url):
            await self._register()
        elif info.url != self._url:
            await self._app.services.problems.met(problems.CONFLICT, PLATFORM)
            self._is_working = False
            return False
        if self._had_delivery or not info.pending_update_count:
            self._old_error = info.last_error_date
        was_delivering, self._had_delivery = self._is_delivering, False
        self._is_working, self._is_delivering = True, info.last_error_date == self._old_error
        if was_delivering and not self._is_delivering:
            log.warning("Telegram cannot deliver to the webhook: %s", info.last_error_message)
        return True

    async def close(self) -> None:
        """The webhook stays set, for the other workers and the next start."""
        self._is_working = False
        await self._runner.cleanup()
        await super().close()

    async def _attend(self) -> bool:
        is_ours = await self.check()
        await asyncio.sleep(CHECK_SECONDS)
        return is_ours

    def _hears_players(self) -> bool:
        """Readiness leaves this out, or a balancer would wait for the very deliveries that it holds back."""
        return self._is_working and self._is_delivering

    async def _register(self) -> None:
        try:
            await self._bot.set_webhook(self._url, allowed_updates=ALLOWED_UPDATES, secret_token=self._secret)
        except telegram.error.BadRequest as error:
            if "temporary failure" in error.message.lower():  # Of Telegram's own name lookup.
                raise
            raise BadSettings(f"Telegram refused PLAYHALL_TELEGRAM_WEBHOOK_URL: {error.message}") from None
        self._is_registered = True

    async def _receive(self, request: web.Request) -> web.Response:
        given = request.headers.get(SECRET_HEADER, "")
        if not (given.isascii() and hmac.compare_digest(given, self._secret)):
            return web.Response(status=403)
        try:
            raw = await request.json()
        except (ValueError, RecursionError, LookupError):
            raw = None
        if not (isinstance(raw, dict) and isinstance(raw.get("update_id"), int)):
            return web.Response(status=400)
        if not (self._is_set_up and await self.updates.handle(self._parsed(raw))):
            return web.Response(status=503)
        self._had_delivery = self._is_delivering = True
        return web.Response()
