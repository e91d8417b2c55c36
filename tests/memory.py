"""A day's play by people who never come back, and a measure of what the bot still holds afterwards."""

import asyncio
import gc
import logging
import sys
from concurrent.futures import Executor
from types import FunctionType, ModuleType

import aiohttp
from sqlalchemy import Connection, Engine

from tests.clubs.club import AttendedClock

NOT_THE_BOTS = (
    type,
    ModuleType,
    asyncio.AbstractEventLoop,
    Executor,
    Engine,
    Connection,
    aiohttp.ClientSession,
    logging.Logger,
    AttendedClock,
)


def held_bytes(*roots, without=()):
    """The size of all that these objects lead to, but for code, libraries' pools and the kinds `without`."""
    seen, total, waiting = set(), 0, list(roots)
    while waiting:
        each = waiting.pop()
        if id(each) not in seen and not isinstance(each, NOT_THE_BOTS + without):
            seen.add(id(each))
            total += sys.getsizeof(each)
            waiting += (each.__closure__ or ()) if isinstance(each, FunctionType) else gc.get_referents(each)
    return total


async def strangers_play(club, number):
    """A new Telegram group plays each game, leaves things half done, and asks for costly answers."""
    group = club.another_group()
    ana, ben = group.members(f"Ana {number}", f"Ben {number}")

    async def says(player, text):
        club.clock.advance(20)
        return await player.says(text)

    await says(ana, "/rocket new bid:20")
    await says(ben, "/rocket join")
    await ben.presses("Safe", group.card())
    await ana.presses("Safe", group.card())
    await says(ana, "/rocket start")
    assert (await says(ana, "/verify")).files
    await says(ana, "/showdown new timeout:5m")
    await says(ben, "/showdown join")
    card = group.card()
    for player in (ana, ben):
        club.clock.advance(20)
        builder = await player.presses("Plan my turn", card)  # It is held for a deep link.
        assert builder.upload, builder.text
        await player.whispers("/showdown plan 1f:ahead")
    assert (await says(ben, "/showdown film")).files
    await says(ana, "/shootout practice")
    await says(ana, "/link")
    await says(ben, "/give")
    await says(ben, "/mydata")
    await group.wait(3600)
