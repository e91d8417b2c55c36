"""An arena of races on Discord, whose pilots load a while after each table reaches their private chat."""

import asyncio
import random
from contextlib import suppress

from tests.bench.served.chats import Guild

PILOTS, THINKING_SECONDS = 16, (1, 3)


class Arena:
    def __init__(self, stand_ins):
        self._chat, self._chance = Guild(stand_ins, PILOTS), random.Random(1)

    async def gather(self):
        chat = self._chat
        await chat.says(chat.players[0], "tournament new", game="rocket", format="arena", lasts="30m")
        for pilot in chat.players:
            await chat.says(pilot, "tournament join")

    async def play(self, began):
        await self._chat.says(self._chat.players[0], "tournament start")
        async with asyncio.TaskGroup() as group:
            for pilot in self._chat.players:
                group.create_task(self._fly(pilot))

    async def _fly(self, pilot):
        played = set()
        while True:
            await asyncio.sleep(self._chance.uniform(*THINKING_SECONDS))
            for card in pilot.private.messages:
                if card not in played and "Safe" in card.buttons:
                    played.add(card)
                    with suppress(ValueError):  # The table has closed meanwhile.
                        await pilot.press(card, "Safe")
