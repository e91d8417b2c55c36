"""`playhall demo`: serves a practice hall on this machine alone, and opens it in the browser."""

import asyncio
import socket
import threading
import webbrowser

from bots.app import open_app
from bots.background.reseeding import reseed_if_restored
from bots.cli.signals import on_stop_signal
from bots.cli.terminal import print_line
from bots.platforms.web import serve_web
from bots.platforms.web.play.demo import NoChat, demo_link
from bots.settings.model import BadSettings, Settings
from core.engine.clock import SystemClock
from core.store.port import SERVED_NOTE
from core.store.reads import Notes

LOOPBACK = "127.0.0.1"
PLAYERS = ("Ana", "Ben")


async def run_demo(practice: Settings, port: int, *, opens_browser: bool) -> None:
    """Runs until it is interrupted. It takes no address, token or server from the operator's settings."""
    address = f"{LOOPBACK}:{_free(port)}"
    apart = {"web": address, "public_url": f"http://{address}", "monitor": None, "redis_url": None}
    async with open_app(practice.model_copy(update=apart), SystemClock()) as app:
        if await app.services.store.read(Notes(SERVED_NOTE)):
            raise BadSettings("This store has served Discord or Telegram. Name another folder with --data.")
        await reseed_if_restored(app.services)
        app.announcer.add(NoChat())
        stop = asyncio.Event()
        on_stop_signal(stop.set)
        async with serve_web(app, lambda line: None):
            app.start()
            own, rival = [await demo_link(app, name) for name in PLAYERS]
            print_line(f"Play as {PLAYERS[0]}: {own}")
            print_line(f"To play both sides, open this in another window, as {PLAYERS[1]}: {rival}")
            print_line(
                "Each link works once, for ten minutes. Ctrl-C stops the hall, and keeps it for next time."
            )
            if opens_browser:  # In a thread, since a browser in the terminal does not return.
                threading.Thread(target=webbrowser.open, args=[own], daemon=True).start()
            await stop.wait()


def _free(port: int) -> int:
    """That port or, for 0, any that is free. Links hold it, so it must be known before the site starts."""
    try:
        with socket.create_server((LOOPBACK, port)) as probe:
            return int(probe.getsockname()[1])
    except OSError:
        raise BadSettings(
            f"Cannot listen on port {port}. Is a demo running? Name another with --port."
        ) from None
