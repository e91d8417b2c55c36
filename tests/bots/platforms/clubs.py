"""The real adapters, in this process, against the loopback servers and on the manual clock."""

import asyncio

from bots.platforms.discord.serving import serve_discord
from bots.settings.model import Settings
from core.store.reads import KnownProblems
from tests.clubs import TelegramClub
from tests.clubs.club import Club
from tests.fakes.discord import DiscordServer
from tests.waiting import eventually

from .playing import Players
from .venues import DiscordVenue, TelegramVenue


class AtVenue:
    size = 4

    @property
    def players(self):
        return Players(self.venue, self.app.services, self.settle)

    async def problems(self):
        known = await self.app.services.store.read(KnownProblems(int(self.clock.now())))
        return {each.kind for each in known}


class DiscordLoopback(AtVenue, Club):
    server = None

    async def prepare(self):
        """Start the server alone, for a test that sets it up before the bot connects."""
        self.server = await self._world.enter_async_context(DiscordServer(answer_within=60))
        self.server.limit_rates(self.clock.now)
        self.venue = DiscordVenue(self.server, self._act, self.size)

    def serve(self):
        urls = {"discord_api_url": self.server.api_url, "discord_gateway_url": self.server.gateway_url}
        serving = asyncio.create_task(
            serve_discord(self.app, Settings(DISCORD_TOKEN=self.server.token, **urls))
        )

        async def stop():
            serving.cancel()
            await asyncio.wait([serving])

        self._running.push_async_callback(stop)

    async def connect(self):
        if self.server is None:
            await self.prepare()
        self.serve()
        await self.server.connected()
        await eventually(lambda: self.app.heartbeats.is_connected("discord"))
        self.client = self.app.announcer._senders["discord"]._client

    def check_platform(self):
        assert self.server.violations == []

    async def _act(self, request):
        """The interaction, unless its answer was lost."""
        answering = self.client._interactions.answering
        before, asking = set(answering), asyncio.create_task(request)
        known = len(self.server.interactions)
        await eventually(lambda: asking.done() or self._has_failed_answer(known), pause=0.002)
        await asyncio.gather(*(task for task in answering if task not in before))
        await asyncio.sleep(0)
        answer = asking.result() if asking.done() else None
        asking.cancel()
        await self.settle()
        return answer

    def _has_failed_answer(self, known):
        return any(each.has_failed for each in list(self.server.interactions.values())[known:])


class TelegramLoopback(AtVenue, TelegramClub):
    venue = None

    async def connect(self):
        await super().connect()
        self.venue = self.venue or TelegramVenue(self.server, self._act, self.size)

    async def _act(self, confirmation):
        confirmation.close()
        await self.poll()
        await self.settle()
