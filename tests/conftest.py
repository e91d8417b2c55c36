import logging
import threading

import pytest
from discord.gateway import KeepAliveHandler
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from bots.cli.tuning import tune_garbage_collection
from bots.settings.model import Settings
from core.halls.settings import HallSettings
from tests.clubs import ConsoleClub, DirectClub, DiscordClub, TelegramClub
from tests.command import isolate
from tests.fakes.telegram import IGNORES
from tests.servers import PostgresServer, RedisServer
from tests.shortcuts import shortcuts  # noqa: F401 (a fixture for every test)

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
hypothesis_settings.load_profile("seeded")

CLUBS = {"console": ConsoleClub, "discord": DiscordClub, "telegram": TelegramClub}


def pytest_collection_modifyitems(items):
    """Those with real processes take longest, so they go first, and no worker is left alone with one."""
    items.sort(key=lambda item: item.path.parent.name not in ("cluster", "installed"))


def pytest_collection_finish():
    tune_garbage_collection()


@pytest.fixture(autouse=True)
def no_real_settings(monkeypatch, tmp_path):
    isolate(monkeypatch, tmp_path)


@pytest.fixture(autouse=True)
def no_logged_errors(request):
    """The bot carries on after a bug, so a test would not notice one unless it looked."""
    errors = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = errors.append
    logging.getLogger().addHandler(handler)
    yield
    logging.getLogger().removeHandler(handler)
    if not request.node.get_closest_marker("logs_errors"):
        assert [handler.format(error) for error in errors] == []


@pytest.fixture(autouse=True)
def no_heartbeat_threads():
    """discord.py leaves one behind if it is stopped while connecting, which would outlive the event loop."""
    yield
    for thread in threading.enumerate():
        if isinstance(thread, KeepAliveHandler):
            thread.stop()


@pytest.fixture(autouse=True)
def full_chatter(request, monkeypatch):
    if request.node.get_closest_marker("full_chatter"):
        of = HallSettings.of

        def told_everything(hall, chat=""):
            return of({**hall, "settings": {"chatter": "full", **hall["settings"]}}, chat)

        monkeypatch.setattr(HallSettings, "of", told_everything)


@pytest.fixture(scope="session")
def postgres():
    server = PostgresServer()
    server.start()
    yield server
    server.remove()


@pytest.fixture(scope="session")
def redis_server():
    server = RedisServer()
    server.start()
    yield server
    server.stop()


@pytest.fixture
def settings(tmp_path):
    """With no limit on requests, since the clock stands still between them."""
    return Settings(data=tmp_path / "data", request_limit=0)


@pytest.fixture
def server_settings(tmp_path, postgres, redis_server):
    url = postgres.new_database()
    return Settings(data=tmp_path / "data", database_url=url, redis_url=redis_server.url, key="ab" * 32)


@pytest.fixture(params=["settings", "server_settings"], ids=["sqlite", "postgres+redis"])
def any_settings(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=CLUBS)
async def club(request, settings):
    """A hall on each adapter in turn. Every test that uses one ends with a clean audit."""
    async with CLUBS[request.param](settings) as opened:
        yield opened


@pytest.fixture(params=["discord", "telegram"])
async def chat(request, settings):
    async with CLUBS[request.param](settings) as opened:
        yield opened


@pytest.fixture
async def console(settings):
    async with ConsoleClub(settings) as opened:
        yield opened


@pytest.fixture
async def stored(any_settings):
    """A console hall on each kind of storage in turn."""
    async with ConsoleClub(any_settings) as opened:
        yield opened


@pytest.fixture
async def guild(settings):
    async with DiscordClub(settings) as opened:
        yield opened


@pytest.fixture
async def group(settings):
    async with TelegramClub(settings) as opened:
        yield opened


@pytest.fixture
async def old_group(settings):
    """A group on a server from before ephemeral messages, where private answers go to private chats."""
    async with TelegramClub(settings, ephemeral=IGNORES) as opened:
        yield opened


@pytest.fixture
async def both(settings):
    """A Discord server and a Telegram group in one process, not yet paired."""
    async with DiscordClub(settings) as guild:
        yield guild, await guild.neighbour(TelegramClub)


@pytest.fixture
async def direct(any_settings):
    async with DirectClub(any_settings) as opened:
        yield opened


@pytest.fixture
async def sides(direct):
    """One person's two accounts in a paired hall, not yet linked."""
    await direct.pair(direct.manager("first"), direct.manager("second", "telegram"))
    sides = direct.member("Ana"), direct.member("Anya", "second", "telegram")
    for side in sides:
        await side.balance()
    return sides
