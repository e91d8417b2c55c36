"""Liveness, readiness and Prometheus metrics."""

import asyncio
import math
import time
from collections.abc import AsyncIterator

from aiohttp import web
from prometheus_client import generate_latest
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4

from bots.app import App
from core.store.port import StorageDown
from core.store.reads import Notes, OutboxSize, ParkedTimers

LAG_SAMPLE_SECONDS = 0.1
STORE_SECONDS = 2


def make_monitor(app: App) -> web.Application:
    """The operator's endpoints: /healthz, /readyz and /metrics."""
    services, metrics = app.services, app.services.metrics

    def store_fault() -> dict[str, str]:
        fault = app.store_health.fault
        return {"store": fault.in_full} if fault else {}

    async def healthz(request: web.Request) -> web.Response:
        return web.json_response({"alive": True, **store_fault()})

    async def readyz(request: web.Request) -> web.Response:
        """Whether SQL and each platform can be reached. Redis is not asked: play goes on without it."""
        tokens = {"discord": services.settings.discord_token, "telegram": services.settings.telegram_token}
        parked = app.heartbeats.parked
        checks = {name: app.heartbeats.is_connected(name) for name, token in tokens.items() if token}
        checks |= dict.fromkeys(parked, False)
        try:
            checks["sql"] = bool(
                await asyncio.wait_for(services.store.read(Notes("store.id")), STORE_SECONDS)
            )
        except (StorageDown, TimeoutError):
            checks["sql"] = False
        if fault := store_fault():
            checks["sql"] = False
        return web.json_response(
            checks | fault | ({"parked": parked} if parked else {}),
            status=200 if all(checks.values()) else 503,
        )

    async def scrape(request: web.Request) -> web.Response:
        try:
            depth, oldest = await asyncio.wait_for(services.store.read(OutboxSize()), STORE_SECONDS)
            metrics.outbox_depth.set(depth)
            metrics.outbox_age.set(max(0, services.clock.now() - oldest) if oldest else 0)
            parked = services.store.read(ParkedTimers(int(services.clock.now())))
            metrics.parked_timers.set(len(await asyncio.wait_for(parked, STORE_SECONDS)))
        except (StorageDown, TimeoutError):
            for gauge in (metrics.outbox_depth, metrics.outbox_age, metrics.parked_timers):
                gauge.set(math.nan)
        return web.Response(
            body=generate_latest(metrics.registry), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4}
        )

    async def sample_lag() -> None:
        while True:
            due = time.monotonic() + LAG_SAMPLE_SECONDS
            await asyncio.sleep(LAG_SAMPLE_SECONDS)
            metrics.loop_lag.observe(max(0, time.monotonic() - due))

    async def sampling(_: web.Application) -> AsyncIterator[None]:
        task = asyncio.create_task(sample_lag())
        yield
        task.cancel()

    monitor = web.Application()
    monitor.cleanup_ctx.append(sampling)
    monitor.add_routes(
        [web.get("/healthz", healthz), web.get("/readyz", readyz), web.get("/metrics", scrape)]
    )
    return monitor
