"""SIGTERM to a real process that polls. `test_chaos.py` stops workers that have a webhook."""

import asyncio
import resource
import sqlite3
import sys
from contextlib import closing

import pytest

from bots.cli.serving import STOP_SECONDS
from tests.fakes.discord import DiscordServer
from tests.fakes.telegram import TelegramServer
from tests.waiting import eventually

from .halls import DiscordHall, TelegramHall, Told
from .workers import Worker, platform_settings

HANGING = """
import asyncio, os, signal, threading
from bots.cli import serving
from bots.settings.model import Settings

async def hang(app, settings):
    threading.Thread(target=threading.Event().wait).start()  # As a query does to a server that is silent.
    os.kill(os.getpid(), signal.SIGTERM)

serving.STOP_SECONDS, serving.serve_telegram = 0.1, hang
asyncio.run(serving.serve(serving.Plan(Settings(data="data", TELEGRAM_TOKEN="1:token"), ["telegram"], {})))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit another process's files")
async def test_a_process_outlives_a_full_disk_and_then_drains_on_sigterm(tmp_path):
    async with DiscordServer(answer_within=60) as discord, TelegramServer(leeway=30) as telegram:
        settings = platform_settings(discord, telegram) | {"PLAYHALL_DATA": "data"}
        async with Worker(tmp_path / "log", settings, webhook=False) as worker:
            guild, group = DiscordHall(discord, worker), TelegramHall(telegram)
            await worker.start()
            await guild.set_up()

            room = resource.prlimit(worker.process.pid, resource.RLIMIT_FSIZE)
            resource.prlimit(worker.process.pid, resource.RLIMIT_FSIZE, (0, room[1]))
            group.newcomer().say(group.group, "/rocket_new 1")
            await guild.give()
            polls = len(telegram.calls)
            await eventually(lambda: len(telegram.calls) > polls)
            assert len(telegram.unconfirmed) == 1
            resource.prlimit(worker.process.pid, resource.RLIMIT_FSIZE, room)
            await eventually(lambda: any("Commitment" in each.text for each in group.messages))

            sent = len(discord.interactions)
            giving = asyncio.gather(*(guild.give() for _ in range(3)))
            await eventually(lambda: len(discord.interactions) == sent + 3)
            status, _ = await worker.terminate()
            await giving

    assert (status, worker.errors(), telegram.unconfirmed) == (0, [], [])
    assert [each.told for each in guild.attempts] == [Told.TRY_AGAIN] + [Told.DONE] * 3
    with closing(sqlite3.connect("data/playhall.db")) as record:
        made = record.execute("SELECT amount FROM posting WHERE reason IN ('gift', 'stake') AND amount > 0")
        assert sorted(amount for (amount,) in made) == [1, *(each.amount for each in guild.attempts[1:])]


async def test_a_process_that_hangs_while_stopping_exits_all_the_same():
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", HANGING, stderr=asyncio.subprocess.PIPE
    )
    try:
        _, errors = await asyncio.wait_for(process.communicate(), 120)
    finally:
        if process.returncode is None:
            process.kill()
            await process.communicate()
    assert (process.returncode, b"stopping now" in errors, STOP_SECONDS < 10) == (1, True, True)
