"""Games in many chats at once, which begin on time however the bot is coping."""

import asyncio
import random
import time
from itertools import count, cycle

from tests.bench.served.chats import Group, Guild
from tests.bench.served.games import LOBBY_LEFT_TO_EXPIRE
from tests.bench.served.stand_ins import until

GAME_SECONDS = 8  # Of every game, on average, so the load is steady from then on.
AGAIN_SECONDS = 30  # Between a chat's games, which keeps a Telegram group within its 20 messages a minute.
ONE_ON_TELEGRAM_IN, ONE_EXPIRES_IN = 5, 12
PLAYERS, GATHERED_AT_ONCE = 4, 12


class Table:
    """One chat, which plays one game again and again."""

    def __init__(self, chat, game, first_at):
        self.chat, self.first_at = chat, first_at
        self._game, self._chance = game, random.Random(first_at)

    async def gather(self):
        await self.chat.gather()
        for setting, value in self._game.hall_settings.items():
            await self.chat.says(self.chat.players[0], "admin set", setting=setting, value=value)

    async def play(self, began, results):
        for number in count():
            await self._play_once(began + self.first_at + number * AGAIN_SECONDS, number, results)

    async def _play_once(self, due, number, results):
        chat, steps = self.chat, self._game.steps
        # Seats go round, since some things are once a day. Only the first player has the menu, though.
        shift = 0 if steps[0].on_menu else number
        for step in steps:
            await until(due)
            if step is steps[0]:
                chat.begin_game()
            player = chat.players[(step.seat + shift) % PLAYERS]
            card = chat.menu if step.on_menu else step.label and await chat.card(player, step.label)
            acted = time.perf_counter()
            if card:
                await chat.presses(player, card, step.label)
            else:
                await chat.says(player, step.command, **step.options)
            due += self._chance.uniform(0.5, 1.5) * GAME_SECONDS / max(1, len(steps) - 1)
        if self._game.ends_with:
            await chat.card(player, self._game.ends_with)
            results.append((chat.platform, acted, time.perf_counter() - acted))


class Tables:
    """Enough of them for `rate` presses and commands a second, for so many `seconds`."""

    def __init__(self, stand_ins, games, rate, seconds):
        self.results = []  # Each one's platform, the time of its last press, and the wait from then.
        self._tables, games, first_at = [], cycle(games), 0
        while first_at < min(seconds, AGAIN_SECONDS):
            number = len(self._tables) + 1
            kind = Guild if number % ONE_ON_TELEGRAM_IN else Group
            game = next(games) if number % ONE_EXPIRES_IN or kind is Group else LOBBY_LEFT_TO_EXPIRE
            self._tables.append(Table(kind(stand_ins, PLAYERS), game, first_at))
            first_at += len(game.steps) / rate

    async def gather(self):
        room = asyncio.Semaphore(GATHERED_AT_ONCE)

        async def gather(table):
            async with room:
                await table.gather()

        await asyncio.gather(*map(gather, self._tables))

    async def play(self, began):
        async with asyncio.TaskGroup() as group:
            for table in self._tables:
                group.create_task(table.play(began, self.results))
