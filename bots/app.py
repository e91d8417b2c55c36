"""Puts the running bot together. It is the one place that knows which storage stands behind the engine."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from bots.background.announcer import Announcer
from bots.background.backups import DailyBackups
from bots.background.scheduler import Scheduler
from bots.background.timekeeping import set_clock
from bots.dispatch.buttons import button_id
from bots.dispatch.costly import CostlyAnswers
from bots.dispatch.dispatcher import Dispatcher
from bots.dispatch.drawing_process import DrawingProcess
from bots.dispatch.heartbeats import Heartbeats
from bots.dispatch.metrics import Metrics
from bots.dispatch.problems import Problems
from bots.dispatch.services import Services
from bots.gamekit.game_feature import games_in
from bots.gamekit.plugin import Plugin
from bots.presentation.drawing.warm_up import FIRST_WARM_UPS, LAST_WARM_UPS
from bots.presentation.picture_cache import PictureCache
from bots.presentation.wording import Wording
from bots.settings.model import BadSettings, Settings, revealed
from bots.wiring import features_with, installed_plugins
from core.engine.clock import Clock, SystemClock
from core.engine.engine import Engine
from core.engine.journal import Codec
from core.engine.vault import Vault
from core.machines.ids import Entropy
from core.store.directory import Problem
from core.store.findings import Finding
from core.store.port import StorageDown, Store, StoreFault
from core.store.reads import Notes, ParkedTimer
from core.store.writes import BreakLeases, PutNotes, RetryParked
from storage.admin import backups, daily_backups, inspection
from storage.local_live import LocalLive
from storage.opening import open_store
from storage.redis import RedisLive
from storage.sql.connections import StoreUnusable
from storage.sql.faults import StoreHealth

LIMITS_NOTE, SCRAPS_NOTE = "live.limits", "live.scraps"


@dataclass(frozen=True)
class App:
    services: Services
    heartbeats: Heartbeats
    dispatcher: Dispatcher
    scheduler: Scheduler
    announcer: Announcer
    store_health: StoreHealth
    backups: DailyBackups  # Started only by a bot that serves a platform.
    drawing: DrawingProcess  # Likewise.

    def start(self) -> None:
        """Let deadlines fire and notices go out by themselves."""
        self.scheduler.start()
        self.announcer.start()

    async def settle(self) -> None:
        """Without `start`: fire what is due and deliver what is owed, until nothing is left."""
        await self.scheduler.fire_due(in_order=True)
        await self.announcer.drain()
        while await self.scheduler.fire_due(in_order=True):
            await self.announcer.drain()


@asynccontextmanager
async def open_app(
    settings: Settings, clock: Clock, plugins: Sequence[Plugin] | None = None, *, onlooker: bool = False
) -> AsyncIterator[App]:
    """The bot, on its stores.

    An `onlooker` only reads, so it may run beside the bot, and it makes no new store.
    """
    plugins = installed_plugins() if plugins is None else plugins
    url, alone = revealed(settings.database_url), not settings.database_url and not onlooker
    async with AsyncExitStack() as stack:
        with _as_bad_settings(settings):
            if alone:
                stack.enter_context(_folder_lock(settings))
            opened = await asyncio.to_thread(
                open_store, settings.folder, url, revealed(settings.key), create=not onlooker
            )
            stack.push_async_callback(opened.store.close)
            redis_url = revealed(settings.redis_url)
            live = RedisLive(redis_url, opened.id, clock.now) if redis_url else LocalLive(clock.now)
            stack.push_async_callback(live.close)

        store, features = opened.store, features_with(plugins)
        registry, commands = features.registry, features.commands
        if alone:
            await store.run(BreakLeases())
        await set_clock(clock, store)
        if not onlooker:
            await store.run(RetryParked())
            carried = partial(_carried_over, store, opened.vault)
            await stack.enter_async_context(carried(LIMITS_NOTE, live.own_limits, live.adopt_limits))
            if isinstance(live, LocalLive):  # A Redis server keeps drafts itself.
                await stack.enter_async_context(carried(SCRAPS_NOTE, live.own_scraps, live.adopt_scraps))
        codec = Codec(registry, opened.vault)
        warm_ups = [each for plugin in plugins for each in plugin.warm_ups]
        drawing = DrawingProcess([*FIRST_WARM_UPS, *warm_ups, *LAST_WARM_UPS])
        stack.push_async_callback(drawing.close)
        services = Services(
            settings=settings,
            engine=Engine(registry, codec, store, live, clock),
            store=store,
            live=live,
            vault=opened.vault,
            codec=codec,
            registry=registry,
            clock=clock,
            entropy=Entropy(),
            wording=Wording(
                store,
                lambda button: button_id(button, commands),
                settings.public_url,
                PictureCache(drawing.draw),
            ),
            metrics=Metrics(),
            problems=Problems(store, clock),
            costly=CostlyAnswers(clock, drawing),
        )
        stack.push_async_callback(services.costly.close)
        services.share(features, commands, games_in(features))
        await services.problems.load()
        services.engine.on_commit.append(services.metrics.count_moves)
        for feature in features:
            if feature.on_start and not onlooker:
                await feature.on_start(services)
        heartbeats = Heartbeats(store, clock)
        app = App(
            services,
            heartbeats,
            Dispatcher(services, heartbeats),
            Scheduler(services, heartbeats),
            Announcer(services),
            store.health,
            DailyBackups(partial(daily_backups.make_if_due, settings.folder), store.health.met, clock),
            drawing,
        )
        stack.push_async_callback(app.backups.stop)
        stack.push_async_callback(app.announcer.stop)
        stack.push_async_callback(app.scheduler.stop)
        yield app


@asynccontextmanager
async def _carried_over(
    store: Store,
    vault: Vault,
    note: str,
    own: Callable[[], Awaitable[bytes | None]],
    adopt: Callable[[bytes], Awaitable[None]],
) -> AsyncIterator[None]:
    """Carry what only this process holds, such as flood limits' counts and drafts, over a restart.

    Sealed, because it holds chat ids.
    """
    if kept := (await store.read(Notes(note))).get(note):
        await adopt(vault.unpack(kept, note))
        await store.run(PutNotes({note: None}))
    try:
        yield
    finally:
        if held := await own():
            with suppress(StorageDown):
                await store.run(PutNotes({note: vault.pack(held, note)}))


def back_up(settings: Settings, path: Path, progress: backups.Progress) -> int:
    with _as_bad_settings(settings):
        return backups.back_up(settings.folder, revealed(settings.database_url), path, progress)


def restore(settings: Settings, path: Path, progress: backups.Progress) -> int:
    url = revealed(settings.database_url)
    with _as_bad_settings(settings), nullcontext() if url else _folder_lock(settings):
        return backups.restore(settings.folder, url, revealed(settings.key), path, progress)


def inspect_store(settings: Settings) -> Iterator[Finding]:
    url, key, now = revealed(settings.database_url), revealed(settings.key), SystemClock().now()
    return inspection.inspect_store(settings.folder, url, key, now, backed_up=settings.is_backed_up_daily)


def known_problems(settings: Settings) -> list[Problem]:
    return inspection.known_problems(
        settings.folder, revealed(settings.database_url), int(SystemClock().now())
    )


def parked_timers(settings: Settings) -> list[ParkedTimer]:
    return inspection.parked_timers(
        settings.folder, revealed(settings.database_url), int(SystemClock().now())
    )


def inspect_redis(settings: Settings) -> Finding:
    return asyncio.run(inspection.inspect_redis(revealed(settings.redis_url)))


def _folder_lock(settings: Settings) -> FileLock:
    settings.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(settings.folder / "playhall.lock", timeout=0)


@contextmanager
def _as_bad_settings(settings: Settings) -> Iterator[None]:
    try:
        yield
    except Timeout:
        raise BadSettings(
            f"Another Playhall is using {settings.folder}. Stop it, or name another with --data."
        ) from None
    except OSError as error:
        raise BadSettings(f"Cannot use the data folder {settings.folder}: {error.strerror}.") from None
    except StoreFault as fault:
        raise BadSettings(fault.in_full) from None
    except StoreUnusable as error:
        raise BadSettings(str(error)) from None
