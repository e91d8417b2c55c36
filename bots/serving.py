"""Serves every platform that has a token, in one process, until it is told to stop."""

import asyncio
import logging
import os
import signal
import threading
from contextlib import suppress

from bots.app import SERVED_NOTE, open_app
from bots.discord.client import serve_discord
from bots.reseeding import reseed_if_restored
from bots.settings import Settings
from bots.telegram.serving import serve_telegram
from bots.tuning import tune_garbage_collection
from bots.web import serve_web
from bots.workers import check_share
from core.chores import PutNotes
from core.clock import SystemClock

log = logging.getLogger(__name__)

STOP_SECONDS = 9  # Container engines kill a process 10 s after asking it to stop.


async def serve(settings: Settings) -> None:
    check_share(settings)
    stop = asyncio.Event()

    def begin_to_stop() -> None:
        stop.set()
        # A thread, because the event loop may be gone, or waiting for another thread that hangs in SQL.
        last_call = threading.Timer(STOP_SECONDS, _give_up)
        last_call.daemon = True
        last_call.start()

    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # On Windows, Ctrl-C cancels this task instead.
            asyncio.get_running_loop().add_signal_handler(number, begin_to_stop)

    async with open_app(settings, SystemClock()) as app, serve_web(app, log.info):
        await app.services.store.run(PutNotes({SERVED_NOTE: b"yes"}))
        await reseed_if_restored(app.services)
        tune_garbage_collection()
        platforms = ((serve_discord, settings.discord_token), (serve_telegram, settings.telegram_token))
        tasks = [asyncio.create_task(run(app, settings)) for run, token in platforms if token]
        stopping = asyncio.create_task(stop.wait())
        app.start()
        try:
            finished, _ = await asyncio.wait([*tasks, stopping], return_when=asyncio.FIRST_COMPLETED)
        finally:
            # While the platforms are still connected, so that a send under way is not cut off.
            await asyncio.gather(app.scheduler.stop(), app.announcer.stop())
            for task in (*tasks, stopping):
                task.cancel()
            await asyncio.wait(tasks)
        for task in finished:
            task.result()


def _give_up() -> None:
    """As safe as any crash: what was confirmed is committed."""
    log.warning("Could not finish within %s s, so stopping now", STOP_SECONDS)
    os._exit(1)
