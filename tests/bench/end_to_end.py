"""The real process behind the loopback platforms, at a steady 50 presses a second and at 15, with pictures.

Races go on in many chats at once. Each takes five presses: one opens it, and the fourth load launches it.
Everyone has a wallet beforehand.
"""

import asyncio
import statistics
import tempfile
import time
from itertools import count
from pathlib import Path

import aiohttp
from prometheus_client.parser import text_string_to_metric_families

from tests.bench.report import Row
from tests.cluster.workers import Worker, platform_settings
from tests.fakes.discord import DiscordServer
from tests.fakes.telegram import TelegramServer

RATES, PRESSES_A_RACE, SECONDS = (50, 15), 5, 20
THINKING_SECONDS, LOBBY_SECONDS = 2, 10
POLL_SECONDS = 0.005


async def soon(found):
    async with asyncio.timeout(120):
        while not (result := found()):  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)
    return result


class Chat:
    def __init__(self, figures):
        self.figures = figures

    def card(self, label):
        return next((each for each in reversed(self.messages) if label in each.buttons), None)

    async def timed_press(self, player, card, label):
        began = time.perf_counter()
        await self.press(player, card, label)
        self.figures["acknowledged"].append(time.perf_counter() - began)
        return began

    async def race(self, host, guests, menu):
        await self.timed_press(host, menu, "Free race")
        for player in (*guests, host):
            await asyncio.sleep(THINKING_SECONDS)
            launched = await self.timed_press(player, await soon(lambda: self.card("Safe")), "Safe")
        await soon(lambda: self.card("Verify"))
        self.figures["result shown"].append(time.perf_counter() - launched)


class Guild(Chat):
    def __init__(self, server, figures):
        super().__init__(figures)
        self.guild = server.guild("Games")
        self.room = self.guild.channel("games")

    messages = property(lambda self: self.room.messages)

    async def gather(self):
        players = [self.guild.member(f"Player{number}") for number in range(4)]
        for player in players[1:]:
            await player.slash(self.room, "balance")
        return players[0], players[1:], (await players[0].slash(self.room, "play")).message

    async def press(self, player, card, label):
        await player.press(card, label)

    async def leave_a_lobby_to_expire(self):
        manager = self.guild.member("Mod", manager=True)
        await manager.slash(self.room, "admin set", setting="lobby_expiry", value=f"{LOBBY_SECONDS}s")
        await manager.slash(self.room, "rocket new")


class Group(Chat):
    def __init__(self, server, figures):
        super().__init__(figures)
        self.server, self.group = server, server.group("Games")

    messages = property(lambda self: self.group.bot_messages)

    async def gather(self):
        players = [self.server.user(f"Player{number}") for number in range(4)]
        for player in players:
            self.group.add(player)
        players[0].say(self.group, "/play")
        menu = await soon(lambda: self.card("Free race"))
        for player in players[1:]:
            await self.press(player, menu, "Balance")
        return players[0], players[1:], menu

    async def press(self, player, card, label):
        press = player.press(card, label)
        await soon(lambda: press.answered)


def percentiles(seconds):
    cuts = statistics.quantiles(seconds, n=100, method="inclusive")
    return f"p50 {cuts[49] * 1000:,.0f} ms, p99 {cuts[98] * 1000:,.0f} ms"


async def histograms(worker):
    async with aiohttp.request("GET", f"http://127.0.0.1:{worker.monitor_port}/metrics") as response:
        families = text_string_to_metric_families(await response.text())
    return {
        each.name: {
            float(sample.labels["le"]): sample.value for sample in each.samples if "le" in sample.labels
        }
        for each in families
    }


def bounds(before, after):
    counts = {bound: after[bound] - before[bound] for bound in after}
    below = (
        min(bound for bound in counts if counts[bound] >= share * max(counts.values()))
        for share in (0.5, 0.99)
    )
    return "p50 up to {:,.0f} ms, p99 up to {:,.0f} ms".format(*(1000 * each for each in below))


def cpu_seconds(worker):
    """Of each of its threads, the event loop's first."""
    threads = sorted(Path(f"/proc/{worker.process.pid}/task").iterdir(), key=lambda path: int(path.name))
    return [int((each / "schedstat").read_text().split()[0]) / 1e9 for each in threads]


async def run(folder, rate, telegram_share):
    races = rate * SECONDS // PRESSES_A_RACE
    figures = {name: {"acknowledged": [], "result shown": []} for name in ("Discord", "Telegram")}
    async with DiscordServer() as discord, TelegramServer() as telegram:
        chats = [
            Guild(discord, figures["Discord"])
            if number % telegram_share
            else Group(telegram, figures["Telegram"])
            for number in range(races)
        ]
        idle = [Guild(discord, None) for _ in range(SECONDS)]
        settings = platform_settings(discord, telegram) | {"PLAYHALL_DATA": str(folder)}
        async with Worker(folder / "log", settings, webhook=False) as worker:
            await worker.start()
            await discord.connected()
            gathered = [await chat.gather() for chat in chats]
            before, began = await histograms(worker), time.perf_counter()
            used, own_used = cpu_seconds(worker), time.process_time()

            async def later(seconds, act, *given):
                await asyncio.sleep(began + seconds - time.perf_counter())
                await act(*given)

            await asyncio.gather(
                *(
                    later(number * SECONDS / races, chat.race, *each)
                    for number, chat, each in zip(count(), chats, gathered)
                ),
                *(later(number / 2, chat.leave_a_lobby_to_expire) for number, chat in enumerate(idle)),
            )
            after, now_used = await histograms(worker), cpu_seconds(worker)
    spent = (sum(now_used) - sum(used), now_used[0] - used[0], time.process_time() - own_used)
    each_press = (1000 * seconds / (races * PRESSES_A_RACE) for seconds in spent)
    own = {
        "Deadline lateness": "playhall_deadline_lateness_seconds",
        "Event-loop lag": "playhall_event_loop_lag_seconds",
    }
    return [
        *(
            Row(f"{platform}, {rate} presses a second in all: {what}", percentiles(seconds))
            for platform, kinds in figures.items()
            for what, seconds in kinds.items()
        ),
        *(Row(f"{what} meanwhile", bounds(before[name], after[name])) for what, name in own.items()),
        Row(
            "CPU time for a press and all that follows from it",
            "{:.0f} ms, {:.0f} of them in the event loop; the stand-ins {:.0f} more".format(*each_press),
        ),
    ]


def measure():
    rows = []
    for rate in RATES:
        with tempfile.TemporaryDirectory() as folder:
            rows += asyncio.run(run(Path(folder), rate, telegram_share=5))
    return rows
