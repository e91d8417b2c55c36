"""Players who send real commands to the dispatcher. Replies are worded, but their pictures are not drawn."""

import asyncio
import os
import time
from contextlib import asynccontextmanager
from itertools import count

from bots.app import open_app
from bots.cli.tuning import tune_garbage_collection
from bots.dispatch.platform import Platform
from bots.dispatch.requests import Request, Role, Typed, person
from core.engine.clock import SystemClock
from core.frozen import replace
from core.store.directory import Place

PLATFORM = Platform("bench", shows_data=False)  # Nor do Discord and Telegram, so views get no names.
HALLS = 20
KEYS = count(time.time_ns())


class Crowd:
    def __init__(self, app):
        self.app = app

    async def says(self, name, line, hall=0):
        async def role_in(place):
            return Role.MANAGER

        who, place = person(PLATFORM.name, name, name, name), Place(PLATFORM.name, str(hall))
        request = Request(f"{os.getpid()}:{next(KEYS)}", PLATFORM, who, place, role_in)
        message = (await self.app.dispatcher.handle(request, Typed(line))).message
        assert message.refusal is None, (line, message.text)
        return message

    async def table(self, number, prefix):
        """Two players who go from game to game. Yields after each move."""
        ana, ben, hall = f"{prefix}a{number}", f"{prefix}b{number}", number % HALLS
        games = (self._race, self._duel, self._fight)
        for played in count(number):
            script, answer = games[played % len(games)](ana, ben), None
            try:
                while True:
                    answer = await self.says(*script.send(answer), hall)
                    yield
            except StopIteration:
                pass

    async def seat(self, tables, prefix=""):
        """Opens everyone's wallet, which is no part of what is timed."""
        for number in range(0, tables, 100):
            batch = range(number, min(tables, number + 100))
            await asyncio.gather(
                *(
                    self.says(f"{prefix}{side}{each}", "/balance", each % HALLS)
                    for each in batch
                    for side in "ab"
                )
            )
        return [self.table(number, prefix) for number in range(tables)]

    @staticmethod
    def _race(ana, ben):
        match = (yield ana, "/rocket new bid:1").match
        yield ben, f"/rocket join 70 40 match:{match}"
        yield ana, f"/rocket start 60 30 match:{match}"

    @staticmethod
    def _duel(ana, ben):
        match = (yield ana, "/shootout duel stake:1").match
        yield ben, f"/shootout join match:{match}"
        for _ in range(2):
            for player in (ana, ben):
                yield player, f"/shootout kick curler-left match:{match}"
                yield player, f"/shootout keep read match:{match}"
        yield ana, f"/shootout forfeit match:{match}"

    @staticmethod
    def _fight(ana, ben):
        match = (yield ana, "/showdown new stake:1").match
        yield ben, f"/showdown join match:{match}"
        for _ in range(4):
            yield ana, f"/showdown plan plan:3b:ahead_left match:{match}"
            yield ben, f"/showdown plan plan:pass match:{match}"
        yield ben, f"/showdown surrender match:{match}"


@asynccontextmanager
async def crowd(settings, clock=None):
    async with open_app(settings, clock or SystemClock()) as app:
        wording = app.services.wording
        finish = wording.finish
        wording.finish = lambda card, *rest, **how: finish(replace(card, picture=None), *rest, **how)
        tune_garbage_collection()
        yield Crowd(app)


async def rate(players, moves_each):
    """Moves a second, with every player making their next move as soon as the last is answered."""

    async def play(player):
        for _ in range(moves_each):
            await anext(player)

    began = time.perf_counter()
    await asyncio.gather(*map(play, players))
    return len(players) * moves_each / (time.perf_counter() - began)
