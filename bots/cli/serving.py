"""Serves every platform that has a token, in one process, until it is told to stop."""

import asyncio
import logging
import os
import threading

from bots.app import open_app
from bots.background.reseeding import reseed_if_restored
from bots.cli.parking import Plan, serve_platforms
from bots.cli.signals import on_stop_signal
from bots.cli.tuning import tune_garbage_collection
from bots.platforms.discord.serving import serve_discord
from bots.platforms.telegram.serving import serve_telegram
from bots.platforms.web import serve_web
from bots.wiring import installed_plugins
from core.engine.clock import SystemClock
from core.store.port import SERVED_NOTE
from core.store.writes import PutNotes

log = logging.getLogger(__name__)

STOP_SECONDS = 9  # Container engines kill a process 10 s after asking it to stop.


async def serve(plan: Plan) -> None:
    stop = asyncio.Event()

    def begin_to_stop() -> None:
        stop.set()
        # A thread, because the event loop may be gone, or waiting for another thread that hangs in SQL.
        last_call = threading.Timer(STOP_SECONDS, _give_up)
        last_call.daemon = True
        last_call.start()

    on_stop_signal(begin_to_stop)

    plugins = installed_plugins(lambda fault: log.error("%s Playhall goes on without it.", fault))
    async with open_app(plan.settings, SystemClock(), plugins) as app, serve_web(app, log.info):
        if plan.settings.drawing_process:
            app.drawing.start()
        await app.services.store.run(PutNotes({SERVED_NOTE: b"yes"}))
        await reseed_if_restored(app.services)
        tune_garbage_collection()
        adapters = {"discord": serve_discord, "telegram": serve_telegram}
        serving = asyncio.create_task(serve_platforms(app, plan, adapters))
        stopping = asyncio.create_task(stop.wait())
        app.start()
        if plan.settings.is_backed_up_daily:
            app.backups.start()
        try:
            finished, _ = await asyncio.wait([serving, stopping], return_when=asyncio.FIRST_COMPLETED)
        finally:
            # While the platforms are still connected, so that a send under way is not cut off.
            await asyncio.gather(app.scheduler.stop(), app.announcer.stop())
            serving.cancel()
            stopping.cancel()
            await asyncio.wait([serving])
        for task in finished:
            task.result()


def _give_up() -> None:
    """Exit without waiting for the rest. As safe as any crash: what was confirmed is committed."""
    log.warning("Could not finish within %s s, so stopping now", STOP_SECONDS)
    os._exit(1)
