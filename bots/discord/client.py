"""The Discord client: connecting, and knowing which shards are up."""

import asyncio
import logging
from contextlib import suppress

import aiohttp
import discord
import yarl
from discord.backoff import ExponentialBackoff
from discord.gateway import DiscordWebSocket

from bots.app import App
from bots.discord.interactions import Interactions
from bots.discord.joining import PERMISSIONS, greet_if_new
from bots.discord.outlet import PLATFORM, DiscordOutlet
from bots.discord.pacing import IdentifyTurns, paced_requests
from bots.discord.tree import Translations, build_tree
from bots.settings import BadSettings, Settings, revealed
from bots.workers import own_shards
from core.directory import Connection

log = logging.getLogger(__name__)

MAX_WAIT_SECONDS = 30.0  # Longer rate limits go back to the outbox instead of holding a lease.
STOP_SECONDS = 3
TOO_FEW_SHARDS = (4010, 4011)  # The gateway's close codes for an invalid shard, and for one too large.


class PlayhallClient(discord.AutoShardedClient):
    def __init__(self, app: App, shards: list[int] | None = None, shard_count: int | None = None) -> None:
        super().__init__(
            shard_ids=shards,  # type: ignore[arg-type]  # None is its default.
            shard_count=shard_count,
            http_trace=paced_requests(app.services),
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=MAX_WAIT_SECONDS,
        )
        self._app = app
        self._interactions = Interactions(app)
        self._shards_up: set[int] = set()
        self._turns = IdentifyTurns(app.services)
        self._concurrency = 0
        self.tree = build_tree(self, app.services.commands, self._interactions)

    async def setup_hook(self) -> None:
        if 0 in (self.shard_ids or [0]):  # The commands are the whole bot's, so one worker sets them.
            await self.tree.set_translator(Translations())
            await self.tree.sync()
        self._app.announcer.add(DiscordOutlet(self))
        self._app.heartbeats.watch(PLATFORM, self._working, self._has_every_shard)
        invite = discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)
        log.info("Discord is set up. Add the bot to a server with %s", invite)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        self._concurrency = self._concurrency or (await self.fetch_session_start_limits()).max_concurrency
        await self._turns.take(shard_id or 0, self._concurrency)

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


async def serve_discord(app: App, settings: Settings) -> None:
    """Runs until cancelled. discord.py reconnects by itself, but only once it has logged in."""
    if settings.discord_api_url:
        discord.http.Route.BASE = str(settings.discord_api_url).rstrip("/")
    if settings.discord_gateway_url:
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(str(settings.discord_gateway_url))
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    back_off = ExponentialBackoff()
    while True:
        try:
            async with PlayhallClient(app, own_shards(settings), settings.discord_shard_count) as client:
                try:
                    await client.start(revealed(settings.discord_token) or "")
                finally:
                    await client.drain()
        except discord.LoginFailure:
            raise BadSettings(
                "Discord refused DISCORD_TOKEN. Copy it again from the developer portal."
            ) from None
        except (discord.DiscordException, aiohttp.ClientError, OSError) as error:
            is_refused = isinstance(error, discord.ConnectionClosed) and error.code in TOO_FEW_SHARDS
            if is_refused and settings.discord_shard_count:
                raise BadSettings(
                    "Discord refused PLAYHALL_DISCORD_SHARD_COUNT. The bot may need more shards."
                ) from None
            log.warning("Cannot reach Discord, and will try again: %r", error)
        finally:
            app.announcer.remove(PLATFORM)
        await asyncio.sleep(back_off.delay())
