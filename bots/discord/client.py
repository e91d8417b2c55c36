"""The Discord client: connecting, and knowing which shards are up."""

import asyncio
import logging

import aiohttp
import discord
import yarl
from discord.backoff import ExponentialBackoff
from discord.gateway import DiscordWebSocket

from bots.app import App
from bots.discord.interactions import Interactions
from bots.discord.outlet import PLATFORM, DiscordOutlet
from bots.discord.tree import build_tree
from bots.settings import BadSettings, Settings, revealed
from core.directory import Connection

log = logging.getLogger(__name__)

# View, send, embed, attach, read history, create public threads and send in threads.
PERMISSIONS = discord.Permissions(309237763072)
MAX_WAIT_SECONDS = 30.0  # Longer rate limits go back to the outbox instead of holding a lease.


class PlayhallClient(discord.AutoShardedClient):
    def __init__(self, app: App) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=MAX_WAIT_SECONDS,
        )
        self._app = app
        self._interactions = Interactions(app)
        self._shards_up: set[int] = set()
        self.tree = build_tree(self, app.services.commands, self._interactions)

    async def setup_hook(self) -> None:
        await self.tree.sync()
        self._app.announcer.add(DiscordOutlet(self))
        self._app.heartbeats.watch(PLATFORM, self._working)
        invite = discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)
        log.info("Discord is set up. Add the bot to a server with %s", invite)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            await self._interactions.component(interaction)

    async def on_shard_connect(self, shard: int) -> None:
        self._shards_up.add(shard)

    async def on_shard_resumed(self, shard: int) -> None:
        self._shards_up.add(shard)

    async def on_shard_disconnect(self, shard: int) -> None:
        self._shards_up.discard(shard)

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
            async with PlayhallClient(app) as client:
                await client.start(revealed(settings.discord_token) or "")
        except discord.LoginFailure:
            raise BadSettings(
                "Discord refused DISCORD_TOKEN. Copy it again from the developer portal."
            ) from None
        except (discord.DiscordException, aiohttp.ClientError, OSError) as error:
            log.warning("Cannot reach Discord, and will try again: %r", error)
        finally:
            app.announcer.remove(PLATFORM)
        await asyncio.sleep(back_off.delay())
