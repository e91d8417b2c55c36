"""Two simulated months on Telegram, in which every day brings new groups, and what they leave in memory."""

import asyncio
import gc
from dataclasses import replace
from pathlib import Path

from tests.bench.report import Row
from tests.bench.stores import fresh_stores
from tests.clubs import TelegramClub
from tests.clubs.club import DAY
from tests.memory import held_bytes, strangers_play

DAYS, GROUPS_A_DAY = 60, 12
SHOWN = (1, 10, 20, 30, 40, 50, 60)
MOST_GROWTH_MEGABYTES = 5  # In the second month, once the caches are full.


def forget_chats(server):
    """The stand-in for Telegram is in this process too, and would keep every message and picture."""
    world = server._world
    for held in (server.calls, world.chats, world.users, world.presses):
        held.clear()
    files = server._methods._files._by_id
    files.update({key: replace(file, data=b"gone") for key, file in files.items()})


def resident_bytes():
    return 1024 * int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0])


async def run(settings):
    held, resident = {}, {}
    async with TelegramClub(settings) as club:
        for day in range(1, DAYS + 1):
            ends = club.clock.now() + DAY
            for group in range(GROUPS_A_DAY):
                await strangers_play(club, day * GROUPS_A_DAY + group)
            await club.wait(ends - club.clock.now())
            await club.app.scheduler.prune()
            forget_chats(club.server)
            gc.collect()
            held[day], resident[day] = held_bytes(club.app, club.poller) / 1e6, resident_bytes() / 1e6
    return [
        Row(
            f"{what} after days {', '.join(map(str, SHOWN))}",
            ", ".join(f"{figures[day]:.1f}" for day in SHOWN) + " MB",
            reach=f"{MOST_GROWTH_MEGABYTES} MB more after day {DAYS // 2}",
            met=figures[DAYS] - figures[DAYS // 2] < MOST_GROWTH_MEGABYTES,
        )
        for what, figures in (("The bot's own objects", held), ("The whole process", resident))
    ]


def measure():
    with fresh_stores("sqlite") as fresh:
        return asyncio.run(run(fresh()))
