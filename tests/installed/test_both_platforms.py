"""One real process with both tokens, against loopback servers, in real time."""

import asyncio
import os
import signal
from functools import partial
from pathlib import Path

from tests.command import PLAYHALL, playhall
from tests.fakes.discord import DiscordServer
from tests.fakes.telegram import TelegramServer
from tests.waiting import eventually

NAMES = ("Ana", "Ben", "Cy", "Dee", "Eli")


class Side:
    async def sees(self, *words):
        return await eventually(
            lambda: next((m for m in self.messages if all(w in m.text for w in words)), None)
        )

    async def open_two_lobbies(self):
        await self.command("Ana", "rocket new", bid="50")
        self.card = await self.sees("Ana (host)")
        assert "Sealed: fuel" in await self.load("Ben", 67, 43)
        await self.command("Eli", "admin set", setting="lobby_expiry", value="20s")
        await self.command("Eli", "rocket new", bid="200")
        await self.sees("Eli (host)")

    async def finish_the_story(self):
        assert "Sealed: fuel" in await self.press("Cy", self.card, "Safe")
        assert "Sealed: fuel" in await self.press("Dee", self.card, "Bold")
        assert not any("payload 43" in message.text for message in self.messages)
        await self.press("Ana", self.card, "Safe")
        result = await self.sees("1. ", "fuel 67, payload 43")
        assert self.picture(result).startswith(b"\x89PNG")

        record = Path(f"{type(self).__name__}.json")
        await asyncio.to_thread(record.write_bytes, await self.record("Ben", result))
        assert (await asyncio.to_thread(playhall, "verify", record))[0] == 0
        await self.sees("expired before it could start. Every stake went back.")
        for name in NAMES:
            # Three rockets in four survive, so now and then all are lost and the bids go back.
            refunded = name == "Eli" or "Every rocket was lost" in result.text
            held = "1,000" if refunded else "1,150" if f"{name} wins 200 chips" in result.text else "950"
            assert f"{held} chips" in await self.balance(name)


class DiscordSide(Side):
    def __init__(self, server):
        guild = server.guild("Games")
        self.room = guild.channel("games")
        self.people = {name: guild.member(name, manager=name == "Eli") for name in NAMES}

    @property
    def messages(self):
        return self.room.messages

    async def command(self, name, command, **options):
        return await self.people[name].slash(self.room, command, **options)

    async def press(self, name, message, label):
        return (await self.people[name].press(message, label)).message.text

    async def load(self, name, fuel, payload):
        form = await self.people[name].press(self.card, "Custom…")
        preview = await self.people[name].submit(form, {"fuel": str(fuel), "payload": str(payload)})
        return await self.press(name, preview.message, "Confirm")

    async def record(self, name, result):
        [data] = (await self.people[name].press(result, "Verify")).message.files.values()
        return data

    async def balance(self, name):
        return (await self.command(name, "balance")).message.text

    def picture(self, message):
        return message.files["picture.png"]


class TelegramSide(Side):
    def __init__(self, server):
        self.group = server.group("Games")
        self.people = {name: server.user(name) for name in NAMES}
        self.group.add(self.people["Eli"], admin=True)

    @property
    def messages(self):
        return self.group.bot_messages

    async def command(self, name, command, **options):
        self.people[name].say(
            self.group, " ".join([f"/{command}", *(f"{k}:{v}" for k, v in options.items())])
        )

    async def press(self, name, message, label):
        press = self.people[name].press(message, label)
        await eventually(lambda: press.answered)
        return press.text or press.url

    async def for_them_alone(self, name, message, label):
        shown = partial(self.group.ephemerals.shown_to, self.people[name])
        before = len(shown())
        await self.press(name, message, label)
        return (await eventually(lambda: shown()[before:]))[0]

    async def in_private(self, name, text):
        user = self.people[name]
        before = len(user.private.bot_messages)
        user.open_link(text) if text.startswith("https") else user.say(user.private, text)
        return (await eventually(lambda: user.private.bot_messages[before:]))[0]

    async def load(self, name, fuel, payload):
        prompt = await self.for_them_alone(name, self.card, "Custom…")
        await self.in_private(name, await self.press(name, prompt, "Use the private chat"))
        preview = await self.in_private(name, f"{fuel} {payload}")
        await self.press(name, preview, "Confirm")
        await eventually(lambda: preview.edits)
        return preview.text

    async def record(self, name, result):
        return (await self.for_them_alone(name, result, "Verify")).document[1]

    async def balance(self, name):
        return (await self.in_private(name, "/balance")).text

    def picture(self, message):
        return message.photo


def start(log, **settings):
    environment = os.environ | {"PLAYHALL_DATA": "data", "PLAYHALL_LOG_LEVEL": "debug"} | settings
    return asyncio.create_subprocess_exec(PLAYHALL, env=environment, stdout=log, stderr=log)


async def test_one_process_serves_both_platforms_through_a_sigkill(tmp_path):
    async with DiscordServer() as discord, TelegramServer() as telegram:
        sides = [DiscordSide(discord), TelegramSide(telegram)]
        settings = {
            "DISCORD_TOKEN": discord.token,
            "PLAYHALL_DISCORD_API_URL": discord.api_url,
            "PLAYHALL_DISCORD_GATEWAY_URL": discord.gateway_url,
            "TELEGRAM_TOKEN": telegram.token,
            "PLAYHALL_TELEGRAM_API_URL": telegram.base_url,
        }
        with (tmp_path / "log").open("w+") as log:
            for chapter, ending, status in (
                (Side.open_two_lobbies, signal.SIGKILL, -signal.SIGKILL),
                (Side.finish_the_story, signal.SIGTERM, 0),
            ):
                process = await start(log, **settings)
                try:
                    await discord.connected()
                    await asyncio.gather(*map(chapter, sides))
                    assert (await asyncio.to_thread(playhall, "audit", "--data", "data"))[0] == 0
                finally:
                    process.send_signal(ending)
                    await process.wait()
                assert process.returncode == status
            log.seek(0)
            logged = log.read()

    # The in-process rate limiter dies with the process, so Telegram may have to ask for one pause.
    assert [
        fault for fault in discord.violations + telegram.violations if "Too Many Requests" not in fault
    ] == []
    assert [
        word
        for word in (discord.token, telegram.token, "ERROR", "Traceback", "67,43", "67|43")
        if word in logged
    ] == []
    status, _, errors = await asyncio.to_thread(playhall, "console", "--data", "data")
    assert (status, "has served Discord or Telegram" in errors) == (2, True)


async def test_a_token_that_telegram_refuses_stops_the_bot_without_being_shown():
    async with TelegramServer() as telegram:
        settings = {"TELEGRAM_TOKEN": "1:wrong-token", "PLAYHALL_TELEGRAM_API_URL": telegram.base_url}
        status, _, errors = await asyncio.to_thread(playhall, "--data", "data", **settings)
    assert (status, "Telegram refused TELEGRAM_TOKEN" in errors, "wrong-token" in errors) == (2, True, False)
