"""Serves every platform that has a token, in one process, until it is told to stop."""

import asyncio
import logging
import signal
from contextlib import suppress

from bots.app import SERVED_NOTE, open_app
from bots.discord.client import serve_discord
from bots.reseeding import reseed_if_restored
from bots.settings import Settings
from bots.telegram.poller import serve_telegram
from bots.web import serve_web
from core.chores import PutNotes
from core.clock import SystemClock

log = logging.getLogger(__name__)


async def serve(settings: Settings) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # On Windows, Ctrl-C cancels this task instead.
            asyncio.get_running_loop().add_signal_handler(number, stop.set)

    async with open_app(settings, SystemClock()) as app, serve_web(app, log.info):
        await app.services.store.run(PutNotes({SERVED_NOTE: b"yes"}))
        await reseed_if_restored(app.services)
        platforms = ((serve_discord, settings.discord_token), (serve_telegram, settings.telegram_token))
        tasks = [asyncio.create_task(run(app, settings)) for run, token in platforms if token]
        stopping = asyncio.create_task(stop.wait())
        app.start()
        try:
            finished, _ = await asyncio.wait([*tasks, stopping], return_when=asyncio.FIRST_COMPLETED)
        finally:
            # While the platforms are still connected, so that a send under way is not cut off.
            await app.scheduler.stop()
            await app.announcer.stop()
            for task in (*tasks, stopping):
                task.cancel()
            await asyncio.wait(tasks)
        for task in finished:
            task.result()
