"""Listens on the addresses that are set, for as long as the bot runs."""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager

from aiohttp import web
from yarl import URL

from bots.app import App
from bots.platforms.web.monitor import make_monitor
from bots.platforms.web.play import with_play
from bots.platforms.web.site import make_site
from bots.settings.model import BadSettings, host_and_port

STOP_SECONDS = 1
IDLE_SECONDS = 30


@asynccontextmanager
async def serve_web(app: App, tell: Callable[[str], None]) -> AsyncIterator[None]:
    """Serve the site and the monitor, each if its address is set, and `tell` the operator where."""
    settings = app.services.settings
    async with AsyncExitStack() as stack:
        if settings.web:
            address = await _listen(
                with_play(make_site(app.services), app), settings.web, "PLAYHALL_WEB", stack
            )
            tell(f"The site is at {address}")
        if settings.monitor:
            address = await _listen(make_monitor(app), settings.monitor, "PLAYHALL_MONITOR", stack)
            tell(f"Health and metrics are at {address}")
        yield


async def _listen(application: web.Application, address: str, setting: str, stack: AsyncExitStack) -> URL:
    host, port = host_and_port(address)
    runner = web.AppRunner(
        application, access_log=None, shutdown_timeout=STOP_SECONDS, keepalive_timeout=IDLE_SECONDS
    )
    await runner.setup()
    stack.push_async_callback(runner.cleanup)
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        raise BadSettings(f"Cannot listen on {address}: {error.strerror}. Change {setting}.") from None
    return URL.build(scheme="http", host=host, port=runner.addresses[0][1])
