import discord
import pytest
from discord.gateway import DiscordWebSocket

from .clubs import DiscordLoopback, TelegramLoopback


@pytest.fixture(autouse=True)
def real_addresses_put_back(monkeypatch):
    """Serving points discord.py at the loopback for good."""
    monkeypatch.setattr(discord.http.Route, "BASE", discord.http.Route.BASE)
    monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", DiscordWebSocket.DEFAULT_GATEWAY)


@pytest.fixture
async def dc(settings):
    async with DiscordLoopback(settings) as club:
        yield club


@pytest.fixture
async def tg(settings):
    async with TelegramLoopback(settings) as club:
        yield club
