"""Serves Discord: logs in, registers the commands, and connects again whenever the client gives up."""

import asyncio
import logging

import discord
import yarl
from discord.backoff import ExponentialBackoff
from discord.gateway import DiscordWebSocket

from bots.app import App
from bots.platforms.discord import problems
from bots.platforms.discord.client import PlayhallClient
from bots.platforms.discord.failures import FAILURES
from bots.platforms.discord.sender import PLATFORM
from bots.platforms.discord.tree import register_commands
from bots.settings.faults import own_shards
from bots.settings.model import BadSettings, Settings, revealed
from core.store.port import StorageDown

log = logging.getLogger(__name__)

TOO_FEW_SHARDS = (4010, 4011)  # The gateway's close codes for an invalid shard, and for one too large.


async def serve_discord(app: App, settings: Settings) -> None:
    """Runs until cancelled. discord.py reconnects by itself, but only once it has logged in."""
    if settings.discord_api_url:
        discord.http.Route.BASE = str(settings.discord_api_url).rstrip("/")
    if settings.discord_gateway_url:
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(str(settings.discord_gateway_url))
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    back_off = ExponentialBackoff()
    while True:
        wait = 0.0
        try:
            await _run_client(app, settings)
        except discord.LoginFailure:
            raise BadSettings(
                "Discord refused DISCORD_TOKEN. Copy it again from the developer portal."
            ) from None
        except discord.RateLimited as limit:
            wait = limit.retry_after
        except (*FAILURES, StorageDown) as error:
            is_refused = isinstance(error, discord.ConnectionClosed) and error.code in TOO_FEW_SHARDS
            if is_refused and settings.discord_shard_count:
                raise BadSettings(
                    "Discord refused PLAYHALL_DISCORD_SHARD_COUNT. The bot may need more shards."
                ) from None
            log.warning("Cannot connect to Discord, and will try again: %r", error)
        finally:
            app.announcer.remove(PLATFORM)
        await asyncio.sleep(wait or back_off.delay())


async def _run_client(app: App, settings: Settings) -> None:
    tasks: list[asyncio.Task[object]] = []
    try:
        async with PlayhallClient(app, own_shards(settings), settings.discord_shard_count) as client:
            await client.login(revealed(settings.discord_token) or "")
            if 0 in (client.shard_ids or [0]):  # The commands are the whole bot's, so one worker sets them.
                registering = app.services.problems.keep_trying(
                    problems.COMMANDS, PLATFORM, lambda: register_commands(client.tree)
                )
                tasks.append(asyncio.create_task(registering))
            await client.wait_for_identifies()
            endings = [
                asyncio.create_task(client.connect()),
                asyncio.create_task(client.is_out_of_identifies.wait()),
            ]
            tasks += endings
            try:
                ended, _ = await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
            finally:
                await client.drain()
            for each in ended:
                each.result()
    finally:  # Only now, because an open client takes a cancelled connection for one to be made again.
        for task in tasks:
            task.cancel()
