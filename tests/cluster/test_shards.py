"""Discord clients with their own shards, on the manual clock."""

import asyncio
from contextlib import asynccontextmanager

import discord
import pytest
from discord.gateway import DiscordWebSocket

from bots.platforms.discord import client
from bots.platforms.discord.client import PlayhallClient
from bots.platforms.discord.serving import serve_discord
from bots.settings.model import BadSettings, Settings
from tests.fakes.discord import DiscordServer
from tests.waiting import eventually


@pytest.fixture
async def server(monkeypatch, clock):
    async with DiscordServer(3, answer_within=60, max_concurrency=1) as opened:
        monkeypatch.setattr(discord.http.Route, "BASE", opened.api_url)
        monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", DiscordWebSocket.DEFAULT_GATEWAY)
        opened.limit_rates(clock.now)
        yield opened


def pointed_at(server, shards, count=3):
    return Settings(
        DISCORD_TOKEN=server.token,
        discord_api_url=server.api_url,
        discord_gateway_url=server.gateway_url,
        discord_shards=shards,
        discord_shard_count=count,
    )


@asynccontextmanager
async def serving(app, settings):
    task = asyncio.create_task(serve_discord(app, settings))
    try:
        yield task
    finally:
        task.cancel()
        await asyncio.wait([task])


async def test_workers_take_turns_to_identify_and_each_is_ready_only_with_all_its_shards(
    server, apps, clock, monkeypatch
):
    waits = []

    async def sleep(seconds):
        waits.append(asyncio.Event())
        await waits[-1].wait()
        clock.advance(seconds)

    monkeypatch.setattr(clock, "sleep", sleep)
    first, second = (app.heartbeats for app in apps[:2])
    async with serving(apps[0], pointed_at(server, "0")):
        await eventually(lambda: first.is_connected("discord"))
        async with serving(apps[1], pointed_at(server, "1,2")):
            await eventually(lambda: waits or server.violations)
            assert server.violations == []
            waits[0].set()
            await eventually(lambda: waits[1:] and second._sources["discord"]())
            assert not second.is_connected("discord")
            waits[1].set()
            await eventually(lambda: second.is_connected("discord"))
    assert not first.is_connected("discord")
    assert ([call.method for call in server.calls].count("PUT"), server.violations) == (1, [])


async def test_workers_together_keep_to_the_bots_requests_a_second(server, apps):
    async with PlayhallClient(apps[0]) as one, PlayhallClient(apps[1]) as other:
        for each in (one, other):
            await each.http.static_login(server.token)
        for each in (one, other) * 30:
            await each.http.get_bot_gateway()
    assert (len(server.calls), server.violations) == (62, [])


async def test_a_stopping_worker_answers_the_interaction_that_it_has_begun(server, apps, monkeypatch):
    guild, handle, begun = server.guild("Games"), apps[0].dispatcher.handle, asyncio.Event()
    room = guild.channel("games")

    async def held_until_the_gateway_closes(request, said):
        begun.set()
        await eventually(lambda: not apps[0].heartbeats.is_connected("discord"))
        return await handle(request, said)

    monkeypatch.setattr(client, "STOP_SECONDS", 60)
    monkeypatch.setattr(apps[0].dispatcher, "handle", held_until_the_gateway_closes)
    async with serving(apps[0], pointed_at(server, "0")):
        await eventually(lambda: apps[0].heartbeats.is_connected("discord"))
        asking = asyncio.create_task(guild.member("Ana").slash(room, "daily"))
        await begun.wait()
    assert "1,100" in (await asking).message.text


async def test_a_shard_count_that_discord_refuses_stops_the_worker(server, apps):
    with pytest.raises(BadSettings, match="refused PLAYHALL_DISCORD_SHARD_COUNT"):
        await serve_discord(apps[0], pointed_at(server, "0", count=2))
