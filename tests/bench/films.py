"""Twelve films of different long fights at once on the real process, while another hall takes penalties."""

import asyncio
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from sqlalchemy import delete

from bots.settings.model import Settings
from core.games.showdown.sheets import Street
from core.machines.chance import Draws
from storage.sql import tables
from tests.bench.report import Row
from tests.clubs import DirectClub
from tests.cluster.workers import Worker, platform_settings
from tests.fakes.discord import DiscordServer
from tests.fakes.telegram import TelegramServer
from tests.games.showdown_opponents import random_player
from tests.waiting import eventually

FILMS, HALLS, TURNS = 12, 3, 30
MOST_MEGABYTES, LONGEST_SECONDS = 350, 1
PAUSE_SECONDS = 0.3


async def long_fight(club, chat, number):
    """Four players plan at random. Returns its id, or None if it ended early."""
    players = [club.member(f"Fighter {number}-{seat}", chat) for seat in range(4)]
    match = (await players[0].says(f"/showdown new seats:4 turns:{TURNS}")).match
    for player in players[1:]:
        await player.says(f"/showdown join match:{match}")
    draws = Draws(f"film {number}")
    while (view := await club.view(match))["status"] == "playing":
        seat = next(each["seat"] for each in view["players"] if each["addr"] in view["awaited"])
        plan = random_player(Street.from_view(view), seat, TURNS, view["vp"], draws) or "pass"
        answer = await players[seat].says(f"/showdown plan plan:{plan} match:{match}")
        assert answer.refusal is None, answer.text
    return match if view["lastTurn"]["turn"] == TURNS else None


async def stored_fights(folder, guilds):
    fights = []
    async with DirectClub(Settings(data=folder), int(time.time())) as club:
        for number in range(10 * FILMS):
            guild = guilds[len(fights) % HALLS]
            if len(fights) < FILMS and (match := await long_fight(club, str(guild.id), number)):
                fights.append((guild, match))
        club.sql(delete(tables.notices))
    assert len(fights) == FILMS
    return fights


def peaks(pid):
    """The most memory that a process and each of its descendants has had, in bytes."""
    found = {}
    with suppress(FileNotFoundError, ProcessLookupError, IndexError):  # It has just ended.
        found[pid] = 1024 * int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                found |= peaks(int(child))
    return found


async def timed_kick(player, room):
    """The seconds until a kick in a new practice has its whole answer, picture and all."""
    await player.slash(room, "shootout practice")
    began = time.perf_counter()
    answer = (await player.slash(room, "shootout kick", preset="curler-left")).message
    seconds = time.perf_counter() - began
    assert answer.files, answer.text
    await player.slash(room, "shootout forfeit")
    return seconds


async def run(folder):
    async with DiscordServer(timeout=600) as discord, TelegramServer() as telegram:
        guilds = [discord.guild(f"Hall {number}") for number in range(HALLS)]
        fights = await stored_fights(folder, guilds)
        viewers = [(guild.member("Viewer"), guild.channel("games"), match) for guild, match in fights]

        def posted():
            files = (each.files for _, room, _ in viewers for each in room.messages)
            return [len(data) for each in files for name, data in each.items() if name.endswith(".gif")]

        other = discord.guild("Another hall")
        kick = partial(timed_kick, other.member("Kicker"), other.channel("games"))
        settings = platform_settings(discord, telegram) | {
            "PLAYHALL_DATA": str(folder),
            "PLAYHALL_REQUEST_LIMIT": "0",
            "PLAYHALL_DAILY_BACKUPS": "off",  # A new store's first would start at once.
        }
        async with Worker(folder / "log", settings, webhook=False) as worker:
            await worker.start()
            await discord.connected()
            for who, room, match in viewers:  # As a bot that has drawn these fights would have.
                await who.slash(room, "replay", match=match, turn=1)
                await who.slash(room, "show", match=match)
            calm = [await kick() for _ in range(6)][2:]
            before, began = peaks(worker.process.pid), time.perf_counter()
            films = asyncio.gather(*(who.slash(room, "showdown film", match=id) for who, room, id in viewers))
            kicks, memory = [], {}
            while not films.done():
                kicks.append(await kick())
                await asyncio.wait([films], timeout=PAUSE_SECONDS)
                memory |= peaks(worker.process.pid)
            await films
            await eventually(lambda: len(posted()) == FILMS)
            seconds, sizes = time.perf_counter() - began, posted()
            assert worker.errors() == []
    total = sum(memory.values()) / 1e6
    return [
        Row(
            f"Peak memory for {FILMS} films of {TURNS} turns at once",
            f"{total:.0f} MB in {len(memory)} process(es)",
            f"Before them: {sum(before.values()) / 1e6:.0f} MB",
            reach=f"{MOST_MEGABYTES} MB",
            met=total < MOST_MEGABYTES,
        ),
        Row(
            f"The slowest of {len(kicks)} kicks in another hall meanwhile",
            f"{max(kicks):.2f} s",
            f"Before them: {max(calm):.2f} s",
            reach=f"{LONGEST_SECONDS} s",
            met=max(kicks) < LONGEST_SECONDS,
        ),
        Row("Until the last film is posted", f"{seconds:.0f} s; up to {max(sizes) / 1e6:.1f} MB each"),
    ]


def measure():
    with tempfile.TemporaryDirectory() as folder:
        return asyncio.run(run(Path(folder)))
