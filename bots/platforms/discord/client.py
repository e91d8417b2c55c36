"""The Discord client: its events, and which shards are up."""

import asyncio
import logging
from contextlib import suppress
from functools import partial

import discord

from bots.app import App
from bots.dispatch.commands import Commands
from bots.platforms.discord import problems
from bots.platforms.discord.identifying import RESERVE, IdentifyRation, IdentifyTurns
from bots.platforms.discord.interactions import Interactions
from bots.platforms.discord.joining import greet_if_new, invite_link
from bots.platforms.discord.kept_pictures import KeptPictures
from bots.platforms.discord.pacing import paced_requests, use_own_buckets
from bots.platforms.discord.roles import DiscordRoles
from bots.platforms.discord.roster import is_in_server
from bots.platforms.discord.sender import PLATFORM, DiscordSender
from bots.platforms.discord.tree import build_tree
from core.store.directory import Connection
from core.store.port import StorageDown

log = logging.getLogger(__name__)

STOP_SECONDS = 3


class PlayhallClient(discord.AutoShardedClient):
    def __init__(self, app: App, shards: list[int] | None = None, shard_count: int | None = None) -> None:
        super().__init__(
            shard_ids=shards,  # type: ignore[arg-type]  # None is its default.
            shard_count=shard_count,
            http_trace=paced_requests(app.services),
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        use_own_buckets(self.http, app.services.clock)
        self.is_out_of_identifies = asyncio.Event()
        self._app = app
        self._pictures = KeptPictures()
        self._interactions = Interactions(app, self._pictures)
        self._shards_up: set[int] = set()
        self._turns = IdentifyTurns(app.services)
        self._ration: IdentifyRation | None = None
        self._concurrency = 1
        self.tree = build_tree(self, app.services[Commands], self._interactions)

    async def setup_hook(self) -> None:
        self._app.announcer.add(DiscordSender(self, self._app.services, self._pictures))
        self._app.services.rosters[PLATFORM] = partial(is_in_server, self)
        self._app.services.role_keepers[PLATFORM] = DiscordRoles(self)
        self._app.heartbeats.watch(PLATFORM, self._working, self._has_every_shard)
        log.info("Discord is set up. Add the bot to a server with %s", invite_link(self.application_id or 0))

    async def wait_for_identifies(self) -> None:
        """Wait until each shard may connect.

        That is done here, since discord.py gives a shard only a minute.
        """
        services = self._app.services
        advised, _, limits = await self.http.get_bot_gateway()
        count, self._concurrency = self.shard_count or advised, limits["max_concurrency"]
        self._ration, own = IdentifyRation(services, count, limits["total"]), self.shard_ids or range(count)
        wait = max([await self._ration.seconds_to_wait(shard) for shard in own])
        if limits["remaining"] < len(own) + RESERVE * limits["total"]:
            wait = max(wait, limits["reset_after"] / 1000)
        if not wait:
            await services.problems.solved(problems.IDENTIFIES, PLATFORM)
            return
        await services.problems.met(problems.IDENTIFIES, PLATFORM)
        log.info("Connecting to Discord in %.0f s", wait)
        await services.clock.sleep(wait)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        assert self._ration is not None
        with suppress(StorageDown):
            if await self._ration.take(shard_id or 0):
                await self._turns.take(shard_id or 0, self._concurrency)
                return
        # discord.py would meet an error by trying again, so this waits for the client to be closed.
        self.is_out_of_identifies.set()
        await asyncio.Future()

    async def drain(self) -> None:
        """Take no more interactions, and answer those under way."""
        with suppress(TimeoutError):
            async with asyncio.timeout(STOP_SECONDS):
                await asyncio.gather(*(shard.disconnect() for shard in self.shards.values()))
                await asyncio.sleep(0)  # One that has just been read has yet to start.
                if answering := list(self._interactions.answering):
                    await asyncio.wait(answering)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            await self._interactions.component(interaction)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await greet_if_new(self._app.services, guild)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        await greet_if_new(self._app.services, guild)

    async def on_shard_connect(self, shard: int) -> None:
        self._shards_up.add(shard)
        await self._turns.used(shard)

    async def on_shard_resumed(self, shard: int) -> None:
        self._shards_up.add(shard)

    async def on_shard_disconnect(self, shard: int) -> None:
        self._shards_up.discard(shard)

    def _has_every_shard(self) -> bool:
        return len(self._working()) == len(self.shard_ids or range(self.shard_count or 1))

    def _working(self) -> list[Connection]:
        shards = () if self.is_closed() else self._shards_up
        return [Connection(PLATFORM, shard, self.shard_count or 1) for shard in shards]
