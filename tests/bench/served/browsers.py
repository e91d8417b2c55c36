"""Pairs who play on the web site, each with a request that waits for their screen to change."""

import asyncio
import random
import re
import secrets
import time
from itertools import cycle

import aiohttp

from tests.bench.served.chats import Guild
from tests.bench.served.games import says
from tests.bench.served.stand_ins import Act

PAIRS, THINKING_SECONDS = 4, (0.5, 1.5)
_KICKS = (("shootout kick", "curler-left"), ("shootout keep", "read"))
GAMES = (
    (
        says(0, "rocket new", bid=1),
        says(1, "rocket join", fuel=70, payload=40),
        says(0, "rocket start", fuel=60, payload=30),
    ),
    (
        says(0, "shootout duel", stake=1),
        says(1, "shootout join"),
        *(says(seat, command, preset=preset) for seat in (0, 1) for command, preset in _KICKS),
        says(0, "shootout forfeit"),
    ),
    (
        says(0, "showdown new", stake=1),
        says(1, "showdown join"),
        *(says(seat, "showdown plan", plan="pass") for seat in (0, 1, 0, 1)),
        says(1, "showdown surrender"),
    ),
)


class Browser:
    def __init__(self, site):
        self._site, self._token = site, ""
        self._match = ""

    async def sign_in(self, http, link):
        self._token = (await self._call(http, "sign-in", link=link, confirmed=True))["token"]

    async def act(self, http, step, match):
        body = {
            "key": secrets.token_hex(16),
            "match": match,
            "command": step.command,
            "options": step.options,
        }
        self._match = (await self._call(http, "act", **body))["match"] or match
        return self._match

    async def watch(self, http):
        seen = ""
        while True:
            if screen := await self._call(http, "screen", match=self._match, seen=seen):
                seen = screen["tag"]

    async def _call(self, http, name, **body):
        headers = {"Authorization": f"Bearer {self._token}"}
        async with http.post(f"{self._site}/play/api/{name}", json=body, headers=headers) as response:
            response.raise_for_status()
            return None if response.status == 204 else await response.json()


class Browsers:
    def __init__(self, stand_ins, site):
        self._acts, self._chance = stand_ins.acts, random.Random(1)
        self._pairs = {Guild(stand_ins, 2): (Browser(site), Browser(site)) for _ in range(PAIRS)}
        self.waits = []  # When each act was sent, and how long its answer took.

    async def gather(self):
        async with aiohttp.ClientSession() as http:
            for chat, browsers in self._pairs.items():
                for player, browser in zip(chat.players, browsers, strict=True):
                    answer = await chat.says(player, "web")
                    await browser.sign_in(http, re.search(r"/play#([^>\s]+)", answer.text)[1])

    async def play(self, began):
        async with aiohttp.ClientSession() as http, asyncio.TaskGroup() as group:
            for number, pair in enumerate(self._pairs.values()):
                first = number % len(GAMES)
                group.create_task(self._play(http, pair, GAMES[first:] + GAMES[:first]))
                for browser in pair:
                    group.create_task(browser.watch(http))

    async def _play(self, http, pair, games):
        for steps in cycle(games):
            match = ""
            for step in steps:
                await asyncio.sleep(self._chance.uniform(*THINKING_SECONDS))
                act = Act("Web", "", time.perf_counter(), None)
                self._acts.append(act)
                match = await pair[step.seat].act(http, step, match)
                self.waits.append((act.at, time.perf_counter() - act.at))
