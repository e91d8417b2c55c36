import asyncio
import io
from contextlib import redirect_stderr, redirect_stdout

import pytest

from bots.cli.commands import main
from tests.fakes.discord import DiscordServer
from tests.fakes.telegram import TelegramServer


@pytest.fixture
async def discord(monkeypatch):
    async with DiscordServer() as server:
        monkeypatch.setenv("PLAYHALL_DISCORD_API_URL", server.api_url)
        yield server
    assert server.violations == []


@pytest.fixture
async def telegram(monkeypatch):
    async with TelegramServer() as server:
        monkeypatch.setenv("PLAYHALL_TELEGRAM_API_URL", server.base_url)
        yield server
    assert server.violations == []


@pytest.fixture
def playhall(monkeypatch, discord, telegram):
    """The command in this process, with lines piped to it. Whatever a test does, no token may be printed."""
    monkeypatch.delenv("MAKELEVEL", raising=False)
    monkeypatch.setattr("gc.freeze", lambda: None)  # It would keep earlier tests' garbage for good.

    def run():
        with (
            redirect_stdout(io.StringIO()) as output,
            redirect_stderr(output),
            pytest.raises(SystemExit) as end,
        ):
            main()
        return end.value.code, output.getvalue()

    async def call(*arguments, typed=(), encoding="utf-8"):
        piped = "".join(f"{line}\n" for line in typed).encode(encoding)
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(piped)))
        monkeypatch.setattr("sys.argv", ["playhall", *map(str, arguments)])
        status, output = await asyncio.to_thread(run)
        assert discord.token[-20:] not in output
        assert telegram.token[-20:] not in output
        return status, output

    return call
