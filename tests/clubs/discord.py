import re
from functools import partial
from itertools import count
from unittest.mock import patch

import discord
import simcord

from bots.dispatch.commands import Commands
from bots.dispatch.options import Number
from bots.dispatch.parser import find_command, parse_options
from bots.platforms.discord.client import PlayhallClient
from bots.platforms.discord.tree import register_commands

from .club import Club, Member, Seen


def rendered(markdown):
    """What Discord shows for the markup that we use."""
    return re.sub(r"\\(\W|_)|\*\*|`([^`]*)`|\u200b", lambda found: found[1] or found[2] or "", markdown)


def number_interactions(backend):
    """Their ids feed the draws, and simcord's own shift with each command, message and slow second."""
    ids, new_interaction = count(1 << 61), backend.new_interaction

    def numbered(*args, **named):
        with patch.object(backend, "snowflake", ids.__next__):
            return new_interaction(*args, **named)

    backend.new_interaction = numbered


class DiscordMember(Member):
    def __init__(self, club, name, roles=()):
        super().__init__(club, name)
        self.user = club.env.create_user(f"user{len(club.actors)}", global_name=name)
        self.actor = club.guild.add_member(self.user, roles=roles)
        self.account, self.mention = str(self.actor.id), self.actor.mention
        self.result = None
        self.locale = "en-US"
        club.actors[self.mention] = self.actor

    async def says(self, text, channel=None):
        command, rest = find_command(text, self.club.app.services[Commands])
        options = {
            name: int(value)
            if isinstance(command.option(name), Number)
            else self.club.actors.get(value, value)
            for name, value in parse_options(rest, command.typed_options).items()
        }
        return await self._answer(self.actor.slash(channel or self.club.room, command.name, **options))

    async def presses(self, label, on=None):
        message = (on or self.sees_button(label)).source
        return await self._answer((self.actor if message.guild else self.user).click(message, label=label))

    async def types(self, **answers):
        return await self._answer(
            self.actor.submit_modal(self.result, {k: str(v) for k, v in answers.items()})
        )

    def direct_messages(self):
        return [self.club.seen(message) for message in self.user.dm_channel.history()]

    def visible(self):
        return [self.club.seen(message) for message in self.club.room.history(viewer=self.actor)]

    async def _answer(self, action):
        read = discord.Interaction._from_data  # simcord gives everyone the same language.
        with patch(
            "discord.Interaction._from_data", lambda it, data: read(it, data | {"locale": self.locale})
        ):
            self.result = await action
        answers = [self.result.response, *self.result.followups]
        answer = self.club.seen(answers[-1].message) if answers[-1] else None
        await self.club.settle()
        return answer


class DiscordClub(Club):
    env = None

    async def connect(self):
        self.client = PlayhallClient(self.app)
        self.client.shard_count = 1
        if self.env:
            await self.env.restart_bot(self.client)
            return
        self.env = simcord.Env(self.client, settle_timeout=60)
        # After an action it looks for unfinished work only every 50 ms, and has no setting for that.
        self.env._settle_internal = partial(self.env._settle_internal, idle=0.002)
        number_interactions(self.env.backend)
        await self.env.start()
        await register_commands(self.client.tree)
        self._world.push_async_callback(self.env.shutdown)
        self.actors = {}
        self.guild = self.env.create_guild()
        self.room = self.guild.create_text_channel("games")

    def check_platform(self):
        self.env.raise_errors()

    def member(self, name):
        return DiscordMember(self, name)

    def speak(self, member, language):
        member.locale = language

    def manager(self):
        role = self.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
        return DiscordMember(self, "Mod", [role])

    def seen(self, message):
        parts = [
            message.content,
            *(part for embed in message.embeds for part in (embed.title, embed.description)),
            *(embed.footer.text for embed in message.embeds),
        ]
        files = {each.filename: self.env.backend.cdn.get(each.url) for each in message.attachments}
        return Seen(
            rendered("\n".join(filter(None, parts))),
            [button.label for row in message.components for button in row.children],
            files.pop("picture.png", None),
            files,
            self._pinged(message),
            message.flags.ephemeral,
            message,
        )

    def _pinged(self, message):
        """simcord also lists mentions that were suppressed, so look at what the request allowed."""
        for request in self.env.http_requests:
            body = request.json if isinstance(request.json, dict) else {}
            if request.method == "POST" and message.content and body.get("content") == message.content:
                allowed = body["allowed_mentions"]
                assert not allowed.get("parse")
                return {str(user) for user in allowed.get("users", []) if f"<@{user}>" in message.content}
        return set()

    @property
    def channel(self):
        return [self.seen(message) for message in self.room.history() if not message.flags.ephemeral]

    def news(self, words):
        return [each for each in self.said(words) if each.source.edited_at is None]

    async def delete(self, seen):
        await self.client.get_partial_messageable(self.room.id).get_partial_message(seen.source.id).delete()

    async def chatter(self, member, count):
        for _ in range(count):
            await member.actor.send(self.room, "chatter")

    def close_dms(self, member):
        self.env.inject_error(
            "POST", f"/channels/{member.user.dm_channel.id}/*", status=403, code=50007, times=None
        )

    def shut_out_bot(self):
        self.env.inject_error(
            "*", "/channels/*", status=404, code=10003, message="Unknown Channel", times=None
        )
