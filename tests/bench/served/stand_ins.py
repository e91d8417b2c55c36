"""The loopback platforms, noting what players do so that it can be timed and done again.

They do no more than they must, since their time counts in every wait: requests are not checked against the
specifications, and no rate is enforced. Playhall keeps to its own budgets all the same.
"""

import asyncio
import gc
import time
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from unittest.mock import patch

from tests.fakes.discord import DiscordServer, spec
from tests.fakes.discord.interactions import Interaction
from tests.fakes.telegram import TelegramServer
from tests.fakes.telegram.users import Press

PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Act:
    """A press or a command. Its `key` is in the calls that answer it, unless it is typed on Telegram."""

    platform: str
    key: str
    at: float
    sent: object


class Discord(DiscordServer):
    def __init__(self, acts):
        super().__init__(answer_within=PATIENCE_SECONDS)
        self._acts = acts

    async def deliver(self, interaction):
        """At once. Waiting for the bot to be free, as tests do, would hide the delay that is being timed."""
        await self._dispatch(interaction)
        # Not by `answered_within`, whose `wait_for` can swallow the cancellation that ends a load.
        async with asyncio.timeout(PATIENCE_SECONDS):
            await interaction._answered.wait()
        return interaction

    async def repeat(self, act):
        old = act.sent
        new = Interaction(old.kind, old.member, old.channel, old.source, old.interaction)
        new.id, new.token = old.id, old.token
        if old.source:
            old.source.deleted = False
        await self._dispatch(new)

    def has_acknowledged(self, key):
        return self.interactions[key]._acknowledged

    async def _dispatch(self, interaction):
        self.interactions[interaction.token] = interaction
        interaction.start_clock(self.answer_within)
        self._acts.append(Act("Discord", interaction.token, time.perf_counter(), interaction))
        stream = self._gateway.stream_for(interaction.channel.guild)
        await stream.dispatch("INTERACTION_CREATE", interaction.interaction)


class Telegram(TelegramServer):
    def __init__(self, acts):
        super().__init__(leeway=PATIENCE_SECONDS)
        self._acts, self._spec = acts, None

    def note(self, update):
        key = update["callback_query"]["id"] if "callback_query" in update else ""
        self._acts.append(Act("Telegram", key, time.perf_counter(), update))

    def has_acknowledged(self, key):
        return self._world.presses[key].answered

    def forget_updates(self):
        self._world.updates.drop_all()

    async def repeat(self, act):
        world, kind = self._world, "callback_query" if act.key else "message"
        update = world.updates.add(kind, act.sent[kind])
        if act.key:
            world.presses[act.key] = Press(update, world.now())
        elif "ephemeral_message_id" in (typed := update[kind]):  # It can be answered only while it is new.
            world.chats[typed["chat"]["id"]].ephemerals._kept[
                typed["ephemeral_message_id"]
            ].date = world.now()
        self.note(update)


@dataclass(frozen=True)
class StandIns:
    discord: Discord
    telegram: Telegram
    acts: list

    def clear(self):
        for record in (self.acts, self.discord.calls, self.telegram.calls):
            record.clear()

    def all_are_acknowledged(self):
        servers = {"Discord": self.discord, "Telegram": self.telegram}
        return all(servers[act.platform].has_acknowledged(act.key) for act in self.acts if act.key)

    @property
    def violations(self):
        return self.discord.violations + self.telegram.violations


@asynccontextmanager
async def stand_ins():
    acts = []
    with patch.object(spec, "problems", lambda *request: []):
        async with Discord(acts) as discord, Telegram(acts) as telegram:
            yield StandIns(discord, telegram, acts)


@contextmanager
def no_collections():
    """A pause to collect the stand-ins' garbage would count as the bot's."""
    gc.collect()
    gc.freeze()
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
        gc.unfreeze()


async def soon(found, what):
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not (result := found()):  # noqa: ASYNC110
                await asyncio.sleep(0.02)
    except TimeoutError:
        raise TimeoutError(f"Players gave up waiting for {what}") from None
    return result


async def until(moment):
    await asyncio.sleep(moment - time.perf_counter())
