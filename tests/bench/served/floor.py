"""The floor: a bot on the same libraries that makes Playhall's calls again, and does nothing else.

It is a process of its own, given a file of cues. It has no storage, rules, wording or drawing, and no site.
It builds each request and reads each answer in the libraries' usual way.
"""

import asyncio
import gc
import io
import os
import pickle
import sys
import warnings
from collections import defaultdict
from pathlib import Path

import discord
import telegram
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route, handle_message_parameters

from bots.platforms.telegram.connecting import ALLOWED_UPDATES, make_bot
from bots.platforms.telegram.poller import POLL_SECONDS
from tests.fakes.discord.interactions import Callback
from tests.fakes.discord.messages import EPHEMERAL


class Player:
    """Plays one platform's cues. The messages that it posts take the place of those on the tape."""

    def __init__(self, cues, tasks):
        self._cues, self._tasks = iter(cues), tasks
        self._turns = defaultdict(asyncio.Lock)
        calls = (call for cue in cues for call in (*cue.answers, *(call for _, call in cue.later)))
        self._made = {self.name(call, call.made): asyncio.Future() for call in calls if call.made}

    def hear(self, act):
        cue = next(self._cues)
        self._tasks.create_task(self._answer(cue.answers, act))
        for delay, call in cue.later:
            asyncio.get_running_loop().call_later(delay, self._start, call)

    async def own_id(self, call, taped):
        made = self._made.get(self.name(call, int(taped)))
        return await made if made else taped

    def _start(self, call):
        self._tasks.create_task(self._in_turn(call))

    async def _answer(self, calls, act):
        for call in calls:
            await self._play(call, act)

    async def _in_turn(self, call):
        async with self._turns[self.chat(call)]:
            await self._play(call, None)

    async def _play(self, call, act):
        made = await self.make(call, act)
        if call.made and not (taped := self._made[self.name(call, call.made)]).done():
            taped.set_result(made or call.made)


class DiscordPlayer(Player):
    def name(self, call, message):
        return message

    def chat(self, call):
        return call.path.split("/")[2]

    async def serve(self):
        Route.BASE = os.environ["PLAYHALL_DISCORD_API_URL"]
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(os.environ["PLAYHALL_DISCORD_GATEWAY_URL"])
        client = discord.AutoShardedClient(intents=discord.Intents(guilds=True), max_messages=None)
        self._http = client.http

        @client.event
        async def on_ready():
            gc.freeze()
            print("ready", flush=True)

        @client.event
        async def on_interaction(interaction):
            self.hear(interaction)

        await client.start(os.environ["DISCORD_TOKEN"])

    async def make(self, call, interaction):
        body, path = call.body, call.path.split("/")
        if call.kind == "acknowledgements":
            return await self._acknowledge(call, interaction.response)
        if path[-2] == "messages" and path[-1].isdecimal():
            path[-1] = str(await self.own_id(call, path[-1]))
        if call.kind == "others" or path[-1] == "threads":
            await self._http.request(Route(call.method, "/".join(path)), **({"json": body} if body else {}))
            return None
        if path[1] == "webhooks" and call.kind == "posts":
            return (await interaction.followup.send(**_parts(call, body), ephemeral=_is_private(body))).id
        if path[1] == "webhooks":
            await interaction.edit_original_response(**_parts(call, body, "attachments"))
            return None
        if call.kind == "posts":
            with handle_message_parameters(**_parts(call, body), nonce=os.urandom(8).hex()) as params:
                return (await self._http.send_message(path[2], params=params))["id"]
        with handle_message_parameters(**_parts(call, body, "attachments")) as params:
            await self._http.edit_message(path[2], path[-1], params=params)
        return None

    async def _acknowledge(self, call, response):
        kind, body = call.body["type"], call.body.get("data") or {}
        if kind == Callback.MESSAGE:
            return (await response.send_message(**_parts(call, body), ephemeral=_is_private(body))).message_id
        if kind == Callback.UPDATE:
            return (await response.edit_message(**_parts(call, body, "attachments"))).message_id
        return (await response.defer(ephemeral=True, thinking=kind == Callback.DEFER_MESSAGE)).message_id


def _is_private(body):
    return bool(body.get("flags", 0) & EPHEMERAL)


def _parts(call, body, files_as="files"):
    view = discord.ui.View(timeout=None)
    for number, row in enumerate(body.get("components") or []):
        for key in row["components"]:
            given = {name: key.get(name) for name in ("label", "custom_id", "url")}
            view.add_item(discord.ui.Button(style=discord.ButtonStyle(key["style"]), row=number, **given))
    view.stop()
    files = [discord.File(io.BytesIO(data), name) for name, data in call.uploads.items()]
    embeds = [discord.Embed.from_dict(each) for each in body.get("embeds") or []]
    return {"content": body.get("content"), "embeds": embeds, "view": view} | (
        {files_as: files} if files else {}
    )


class TelegramPlayer(Player):
    def name(self, call, message):
        return self.chat(call), message

    def chat(self, call):
        return call.body.get("chat_id")

    async def serve(self):
        """Playhall's own function makes the bot, so that both send their requests the same way."""
        self._bot = make_bot(os.environ["TELEGRAM_TOKEN"], os.environ["PLAYHALL_TELEGRAM_API_URL"])
        async with self._bot:
            offset = None
            while True:
                updates = await self._bot.get_updates(
                    offset, timeout=POLL_SECONDS, allowed_updates=ALLOWED_UPDATES
                )
                for update in updates:
                    offset = update.update_id + 1
                    self.hear(update)

    async def make(self, call, update):
        fields = call.body | {
            name: telegram.InputFile(data) for name, data in call.uploads.items() if name.isalpha()
        }
        for name in fields.keys() & {"message_id", "ephemeral_message_id"}:
            fields[name] = await self.own_id(call, fields[name])
        if "inline_keyboard" in (markup := fields.get("reply_markup", {})):
            rows = [
                [telegram.InlineKeyboardButton(**key) for key in row] for row in markup["inline_keyboard"]
            ]
            rest = {name: value for name, value in markup.items() if name != "inline_keyboard"}
            fields["reply_markup"] = telegram.InlineKeyboardMarkup(rows, api_kwargs=rest)
        if media := fields.get("media"):
            kind = telegram.InputMediaPhoto if media["type"] == "photo" else telegram.InputMediaDocument
            source = call.uploads.get(media["media"], media["media"])
            fields["media"] = kind(source, caption=media.get("caption"), parse_mode=media.get("parse_mode"))
        gives_message = call.kind in ("posts", "edits") and "Ephemeral" not in call.method
        answer = await self._bot.do_api_request(
            call.method, fields, telegram.Message if gives_message else None
        )
        return call.made and (answer.api_kwargs.get("ephemeral_message_id") or answer.message_id)


async def serve(cues):
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(DiscordPlayer(cues["Discord"], tasks).serve())
        tasks.create_task(TelegramPlayer(cues["Telegram"], tasks).serve())


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "Please use 'Bot.")
    asyncio.run(serve(pickle.loads(Path(sys.argv[1]).read_bytes())))
