"""The server as a test sees it."""

import asyncio
import secrets
import time
from datetime import UTC, datetime

from aiohttp import web

from .gateway import Gateway
from .guilds import Guild
from .ids import snowflake, snowflake_on_shard
from .limits import FILE_BYTES
from .rates import Rates
from .rest import PREFIX, Failure, Rest
from .routes import ENTRY_POINT
from .users import User


class DiscordServer:
    """`answer_within` is Discord's limit for a first response; `timeout` bounds every other wait.

    Rate limits, but for that on new threads, are enforced once `limit_rates` is called.
    """

    def __init__(self, shards=1, *, answer_within=3.0, timeout=60.0, max_concurrency=16):
        self.max_concurrency = max_concurrency
        self.rates = Rates(time.time)
        self.daily_identifies, self.identifies = 1000, 0
        self.shards = shards
        self.answer_within = answer_within
        self.timeout = timeout
        self.bot = User("Playhall", bot=True)
        self.reset_token()
        self.calls = []
        self.violations = []
        self.commands = []
        self.synced = False
        self.guilds = []
        self.channels = {}
        self.interactions = {}
        self._gateway = Gateway(self)
        self._rest = Rest(self)

    async def __aenter__(self):
        # Roomy, so that an oversized file is refused by the limits and named in the violation.
        app = web.Application(client_max_size=20 * FILE_BYTES)
        app.router.add_get("/gateway", self._gateway.serve)
        self._rest.mount(app.router)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        host, port = self._runner.addresses[0]
        self.api_url = f"http://{host}:{port}{PREFIX}"
        self.gateway_url = f"ws://{host}:{port}/gateway"
        return self

    async def __aexit__(self, *exception):
        # Stop listening first, or a bot that is still running would resume at once.
        for site in self._runner.sites:
            await site.stop()
        await self._gateway.drop()
        await self._runner.cleanup()

    def guild(self, name):
        """Add a guild, before the bot connects. Guilds go to the shards in turn."""
        guild_id = snowflake_on_shard(len(self.guilds) % self.shards, self.shards)
        self.guilds.append(Guild(self, guild_id, name))
        return self.guilds[-1]

    async def add_bot_to(self, guild):
        """As when someone follows the invite link while the bot runs."""
        guild.joined_at = datetime.now(UTC).isoformat()
        joined = {key: value for key, value in guild.payload().items() if key != "unavailable"}
        await self._gateway.stream_for(guild).dispatch("GUILD_CREATE", joined)

    async def reconnect(self, guild):
        """As when a guild comes back after an outage of Discord's."""
        await self._gateway.stream_for(guild).dispatch("GUILD_CREATE", guild.payload())

    def limit_rates(self, now=time.time, leeway=0):
        self.rates.now, self.rates.leeway, self.rates.is_strict = now, leeway, True

    def reset_token(self):
        self.token = f"loopback.{secrets.token_hex(3)}.{secrets.token_hex(16)}"

    def enable_activities(self):
        """Discord then gives the app an Entry Point command of its own."""
        launch = {"name": "launch", "description": "Launch an activity", "type": ENTRY_POINT, "handler": 2}
        self.commands.append(launch | {"id": str(snowflake()), "application_id": str(self.bot.id)})

    async def connected(self):
        """Wait for every shard and for commands, which outlive a restart as they do on Discord."""
        try:
            async with asyncio.timeout(self.timeout):
                while True:
                    if self.synced and await self._gateway.all_shards_respond():
                        return
                    await asyncio.sleep(0.01)
        except TimeoutError:
            raise self._gave_up(f"the bot did not connect (commands synced: {self.synced})") from None

    async def disconnect(self, code=4000, *, resumable=True):
        """Close every gateway socket, by default in a way that invites a RESUME."""
        if not resumable:
            self._gateway.forget_sessions()
        await self._gateway.drop(code)

    def fail(self, method, path_glob, status, code, times=1, **how):
        """Refuse the next matching calls, such as `"/channels/*/messages"`.

        With no status, the connection drops. They are carried out first only if it fails `after`.
        """
        self._rest.failures.append(Failure(method.upper(), path_glob, status, code, times, **how))
        return self._rest.failures[-1]

    async def deliver(self, interaction):
        stream = self._gateway.stream_for(interaction.channel.guild)
        # discord.py listens for a modal or a view only once it has read the reply to sending it.
        # No person is quicker than that, but a test is, so let the bot's loop catch up.
        async with asyncio.timeout(self.timeout):
            await stream.connection.responds()
            await stream.connection.responds()
        self.interactions[interaction.token] = interaction
        interaction.start_clock(self.answer_within)
        await stream.dispatch("INTERACTION_CREATE", interaction.interaction)
        if not await interaction.answered_within(self.timeout):
            raise self._gave_up(f"no answer to {interaction} (deferred: {interaction.deferred})")
        return interaction

    async def redeliver(self, result):
        """Dispatch an interaction again, without waiting for the bot."""
        result.redelivered = True
        stream = self._gateway.stream_for(result.channel.guild)
        await stream.dispatch("INTERACTION_CREATE", result.interaction)

    def _gave_up(self, what):
        recent = [f"{call.method} {call.path} {call.status}" for call in self.calls[-5:]]
        return TimeoutError(f"{what}; violations: {self.violations}; last calls: {recent}")
