"""Keeps one platform's trouble from ending the other: one that cannot be served is parked, and says why."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Mapping
from typing import TypeAlias

from bots.app import App
from bots.dispatch.problems import ProblemKind
from bots.settings.faults import PLATFORMS, bad_settings, platform_of
from bots.settings.model import TOKENS, BadSettings, Reading, Settings
from core.frozen import frozen

log = logging.getLogger(__name__)
Adapter: TypeAlias = Callable[[App, Settings], Awaitable[None]]

PARKED = ProblemKind(
    "parked",
    "This platform is not being served, and its players' matches wait.",
    "Put the setting right, and restart Playhall.",
)
RETRY_SECONDS = 600  # A port may come free, and a platform has been known to refuse a good token.
CRASH_SECONDS = 30


@frozen
class Plan:
    """The platforms to serve, and why each other one that has a token cannot be."""

    settings: Settings
    served: Collection[str]
    parked: Mapping[str, str]


def plan_serving(reading: Reading) -> Plan:
    """Raises if a setting of the whole bot is bad, or if bad settings leave no platform to serve."""
    faults, settings = bad_settings(reading), reading.settings
    wanted = [
        each for each in PLATFORMS if getattr(settings, f"{each}_token") or f"{each.upper()}_TOKEN" in faults
    ]
    parked = {each: fault for name, fault in faults.items() if (each := platform_of(name)) in wanted}
    served = [each for each in wanted if each not in parked]
    if faults and not (served and all(map(platform_of, faults))):
        hint = ["`playhall setup` says where to find each token."] if faults.keys() & set(TOKENS) else []
        raise BadSettings("\n".join([*faults.values(), *hint]))
    return Plan(settings, served, parked)


async def serve_platforms(app: App, plan: Plan, adapters: Mapping[str, Adapter]) -> None:
    """Runs until cancelled, or raises `BadSettings` once every platform is parked."""

    async def park(platform: str, reason: str) -> None:
        app.heartbeats.parked[platform] = reason
        await app.services.problems.met(PARKED, platform, reason)

    async def keep_serving(platform: str) -> None:
        while True:
            watching, wait = asyncio.create_task(_unpark_once_connected(app, platform)), CRASH_SECONDS
            try:
                await adapters[platform](app, plan.settings)
            except BadSettings as error:
                watching.cancel()
                await park(platform, str(error))
                if set(plan.served) <= set(app.heartbeats.parked):
                    return
                wait = RETRY_SECONDS
            except Exception:
                log.exception("Serving %s failed, and will start again", platform)
            finally:
                watching.cancel()
            await asyncio.sleep(wait)

    for platform, reason in plan.parked.items():
        await park(platform, reason)
    tasks = [asyncio.create_task(keep_serving(platform)) for platform in plan.served]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
    raise BadSettings("\n".join(app.heartbeats.parked.values()))


async def _unpark_once_connected(app: App, platform: str) -> None:
    while not app.heartbeats.is_connected(platform):  # noqa: ASYNC110 (adapters are asked, and do not tell)
        await asyncio.sleep(1)
    app.heartbeats.parked.pop(platform, None)
    await app.services.problems.solved(PARKED, platform)
