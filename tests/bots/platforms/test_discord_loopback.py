"""What simcord cannot show: real time, nonces and a gateway that drops."""

import asyncio
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import discord
import pytest
from discord.gateway import DiscordWebSocket
from sqlalchemy import select

from bots.app import open_app
from bots.dispatch.requests import Request, Typed, person
from bots.platforms.discord.sender import DISCORD
from bots.platforms.discord.serving import serve_discord
from bots.presentation.text import Words, msg
from bots.settings.model import BadSettings, Settings
from core.engine.audit import audit
from core.engine.clock import SystemClock
from core.store.directory import Place
from core.store.port import StorageDown
from core.store.writes import BreakLeases, Settle
from storage.sql import tables
from tests.fakes.discord import DiscordServer
from tests.slow_answers import defer_every_answer
from tests.waiting import eventually


@pytest.fixture
async def server(monkeypatch):
    # Serving points these at the loopback for good, so they are put back afterwards.
    monkeypatch.setattr(discord.http.Route, "BASE", discord.http.Route.BASE)
    monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", DiscordWebSocket.DEFAULT_GATEWAY)
    async with DiscordServer() as opened:
        opened.hall = opened.guild("Games")
        opened.room = opened.hall.channel("games")
        yield opened
    assert opened.violations == []


def pointed_at(server, settings, token):
    urls = {"discord_api_url": server.api_url, "discord_gateway_url": server.gateway_url}
    return Settings(data=settings.data, DISCORD_TOKEN=token, **urls)


@pytest.fixture
async def app(server, settings):
    async with open_app(settings, SystemClock()) as opened:
        serving = asyncio.create_task(serve_discord(opened, pointed_at(server, settings, server.token)))
        await server.connected()
        yield opened
        await opened.announcer.stop()
        serving.cancel()
        await asyncio.wait([serving])
        assert (await audit(opened.services.store, opened.services.codec)).faults == []


@pytest.mark.no_shortcuts
async def test_when_storage_takes_five_seconds_a_press_is_deferred_applied_once_and_answered(server, app):
    ana, ben = server.hall.member("Ana"), server.hall.member("Ben")
    await ana.slash(server.room, "rocket new", bid="50")
    await app.settle()
    with closing(sqlite3.connect(app.services.settings.folder / "playhall.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        asyncio.get_running_loop().call_later(5, other.rollback)
        answer = await ben.press(server.room.messages[0], "Safe")
    assert (answer.deferred, answer.message.ephemeral, "Sealed: fuel" in answer.message.text) == (
        True,
        True,
        True,
    )
    assert "950" in (await ben.slash(server.room, "balance")).message.text


async def test_a_deferred_answer_keeps_its_audience(server, app, monkeypatch):
    ana, ben = server.hall.member("Ana"), server.hall.member("Ben")
    await ana.slash(server.room, "rocket new")
    await app.settle()
    [first] = server.room.messages
    picker = (await ben.press(first, "Join")).message
    defer_every_answer(monkeypatch)

    assert (await ana.slash(server.room, "show")).deferred
    await eventually(lambda: first not in server.room.messages)
    [card] = server.room.messages
    assert (await ben.press(picker, "Safe")).deferred
    assert (picker.ephemeral, "Sealed: fuel" in picker.text) == (True, True)
    await app.settle()
    assert "Ben: 🔒 loaded" in card.text


async def test_a_redelivered_interaction_is_applied_once(server, app):
    mod = server.hall.member("Mod", manager=True)
    granted = await mod.slash(server.room, "admin grant", player=mod, amount="5")
    await server.redeliver(granted)
    await eventually(lambda: server.calls[-1].status == 400)
    assert "1,005" in (await mod.slash(server.room, "balance")).message.text


async def test_a_card_sent_just_before_a_crash_is_not_posted_twice_or_left_stale(server, app, monkeypatch):
    ana, ben, store = server.hall.member("Ana"), server.hall.member("Ben"), app.services.store
    await ana.slash(server.room, "rocket new")
    run = store.run

    async def crash_before_settling(write, **how):
        if isinstance(write, Settle):
            raise StorageDown
        return await run(write, **how)

    with monkeypatch.context() as patch:
        patch.setattr(store, "run", crash_before_settling)
        await app.settle()
    await ben.press(server.room.messages[0], "Safe")
    await store.run(BreakLeases())
    await app.settle()
    [card] = [message for message in server.room.messages if "Commitment" in message.text]
    assert "Ben: 🔒 loaded" in card.text


async def test_a_shard_beats_by_itself_and_works_again_after_a_drop(server, app):
    def beats():
        with app.services.store.reader.connect() as connection:
            return connection.execute(select(tables.heartbeats)).all()

    app.start()
    [first] = await eventually(beats)
    await server.disconnect()
    await server.connected()
    await eventually(lambda: beats()[0].at > first.at)
    assert "1,000" in (await server.hall.member("Ana").slash(server.room, "balance")).message.text


async def test_notices_wait_while_the_client_cannot_connect(server, settings):
    async with open_app(settings, SystemClock()) as opened:
        request = Request(
            "key", DISCORD, person("discord", 1, "Ana"), Place("discord", "1", str(server.room.id)), None
        )
        await opened.dispatcher.handle(request, Typed("/rocket new"))
        server.fail("GET", "/gateway/bot", 503, 0)
        serving = asyncio.create_task(serve_discord(opened, pointed_at(server, settings, server.token)))
        await eventually(lambda: any(call.status == 503 for call in server.calls))
        opened.start()
        await eventually(lambda: server.room.messages)
        await opened.announcer.stop()
        serving.cancel()
        await asyncio.wait([serving])
    assert len(server.room.messages) == 1


async def test_a_refused_token_is_named_and_not_shown(server, settings):
    async with open_app(settings, SystemClock()) as opened:
        with pytest.raises(BadSettings, match=r"^Discord refused DISCORD_TOKEN"):
            await serve_discord(opened, pointed_at(server, settings, "not-the-token"))


async def welcomed(app, channel):
    async def is_posted():
        await app.settle()
        return channel.messages

    async with asyncio.timeout(30):
        while not await is_posted():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    return channel.messages


async def test_a_new_server_is_welcomed_where_the_bot_may_post_and_told_what_it_lacks(server, app):
    guild = server.guild("New")
    rules, chat = guild.channel("rules"), guild.channel("chat")
    rules.denied = discord.Permissions(send_messages=True).value
    chat.denied = discord.Permissions(create_public_threads=True).value
    await server.add_bot_to(guild)
    [card] = await welcomed(app, chat)
    assert ("Create Public Threads" in card.text, "Attach Files" in card.text) == (True, False)

    ana = guild.member("Ana")
    await ana.press((await ana.press(card, "Play")).message, "Free race")
    await app.settle()
    assert "Rocket" in chat.messages[-1].text
    assert (rules.messages, server.room.messages) == ([], [])


async def test_a_server_that_added_the_bot_before_it_ran_is_welcomed_once_in_its_language(server, settings):
    server.hall.joined_at, server.hall.locale = datetime.now(UTC).isoformat(), "es-ES"
    async with open_app(settings, SystemClock()) as app:
        serving = asyncio.create_task(serve_discord(app, pointed_at(server, settings, server.token)))
        await welcomed(app, server.room)
        await server.reconnect(server.hall)
        await server.hall.member("Ana").slash(server.room, "balance")
        await app.settle()
        [card] = server.room.messages
        serving.cancel()
        await asyncio.wait([serving])
    assert card.buttons[0] == Words("es").plain(msg("Play")) != "Play"
