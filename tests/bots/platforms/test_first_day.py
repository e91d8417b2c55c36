"""The real process, with both tokens, in real time. `make first-day` plays it at full size."""

import asyncio
import os
import signal
from contextlib import asynccontextmanager

import aiohttp
import pytest

from bots.app import open_app
from bots.gamekit.plugin import Games
from bots.presentation.text import Words, players_in
from bots.settings.model import Settings
from core.engine.clock import SystemClock
from tests.command import PLAYHALL, playhall
from tests.fakes.discord import DiscordServer
from tests.fakes.discord.permissions import EMBED
from tests.fakes.telegram import TelegramServer
from tests.servers import free_port
from tests.waiting import eventually

from .playing import Players
from .venues import DiscordVenue, TelegramVenue

IS_FULL = bool(os.environ.get("PLAYHALL_TEST_FIRST_DAY"))
ENTRANTS = 32
LEEWAY_SECONDS = 0.5


async def as_it_is(request):
    return await request


@pytest.fixture
async def servers():
    async with DiscordServer(answer_within=60) as discord, TelegramServer(leeway=LEEWAY_SECONDS) as telegram:
        discord.limit_rates(leeway=LEEWAY_SECONDS)
        discord.enable_activities()
        yield discord, telegram
    assert discord.violations + telegram.violations == []


@asynccontextmanager
async def running(discord, telegram, log, **changes):
    settings = {
        "PLAYHALL_DATA": "data",
        "PLAYHALL_REQUEST_LIMIT": "0",
        "DISCORD_TOKEN": discord.token,
        "PLAYHALL_DISCORD_API_URL": discord.api_url,
        "PLAYHALL_DISCORD_GATEWAY_URL": discord.gateway_url,
        "TELEGRAM_TOKEN": telegram.token,
        "PLAYHALL_TELEGRAM_API_URL": telegram.base_url,
    } | changes
    with log.open("w") as output:
        process = await asyncio.create_subprocess_exec(PLAYHALL, env=os.environ | settings, stderr=output)
    try:
        yield settings
    finally:
        if process.returncode is None:
            process.send_signal(signal.SIGTERM)
        await process.wait()
    assert (process.returncode, '"ERROR"' in log.read_text()) == (0, False), log.read_text()


def onlooker():
    return open_app(Settings(data="data"), SystemClock(), onlooker=True)


async def evening(venue, services, language):
    players, words = Players(venue, services, lambda: asyncio.sleep(1)), Words(language)
    await venue.say("P0", "admin set", setting="language", value=language)
    for game, options in (("rocket", {"bid": 10}), ("showdown", {"turns": 10}), ("shootout", {"stake": 10})):
        match = await players.open_match(game, **options)
        await players.play_out()
        await result_told(players, services, match, words)
    cup = await players.open_cup()
    await patiently(lambda: venue.pinged() == set(venue.people))
    await players.play_out()
    await patiently(lambda: venue.button("tournament export", cup))
    [ended] = await players.views("past_cups")
    assert [each["status"] for each in ended["entrants"]] == ["playing"] * ENTRANTS
    assert all(message.text.strip() for message in venue.messages)


async def result_told(players, services, match, words):
    """In the hall's language: alone, in a digest, or in place of the card."""
    [view] = [each for each in await players.views("ended") if each["id"] == match]
    card = services[Games][view["game"]].card(view)
    named = {*players_in(card.summary), *players_in(card.lines[0])}  # A race may have no winner to name.
    words = await services.wording.words(named, await players.hall(), "", words)
    await patiently(
        lambda: any(players.venue.said(words.plain(each)) for each in (card.summary, card.lines[0]))
    )


async def patiently(holds):
    await eventually(holds, pause=0.2, seconds=300)


@pytest.mark.skipif(
    not IS_FULL, reason="it takes minutes, as Telegram's flood limits are kept: `make first-day`"
)
@pytest.mark.parametrize("is_restricted", [False, True], ids=["all allowed", "no photos, no embeds"])
async def test_each_game_and_a_cup_are_played_out_in_each_language(servers, tmp_path, is_restricted):
    discord, telegram = servers
    venues = {
        kind(server, as_it_is, ENTRANTS): language
        for kind, server in ((DiscordVenue, discord), (TelegramVenue, telegram))
        for language in ("en", "es", "ru")
    }
    for venue in venues if is_restricted else ():
        if venue.platform == "discord":
            venue.room.denied = EMBED
        else:
            venue.group.permissions["can_send_photos"] = False
    async with running(discord, telegram, tmp_path / "log") as settings:
        await discord.connected()
        async with onlooker() as app:
            await asyncio.gather(
                *(evening(venue, app.services, language) for venue, language in venues.items())
            )
        _, findings, _ = await asyncio.to_thread(playhall, "doctor", **settings)
    assert [findings.count(each) for each in ("Embed Links there", "send photos there")] == [
        3 * is_restricted
    ] * 2
    assert [bool(venue.pictures) for venue in venues] == [True] * 3 + [not is_restricted] * 3
    assert (await asyncio.to_thread(playhall, "audit", "--data", "data"))[0] == 0


async def readiness(port):
    async with aiohttp.ClientSession() as web, web.get(f"http://127.0.0.1:{port}/readyz") as answer:
        return answer.status, await answer.json()


@pytest.mark.parametrize(
    ("bad", "token", "reason"),
    [
        ("discord", "was.reset.since-it-was-copied-here", "Discord refused DISCORD_TOKEN"),
        ("telegram", "not a token", "TELEGRAM_TOKEN must look like"),
    ],
)
async def test_a_bad_token_parks_its_platform_and_the_other_plays_on(servers, tmp_path, bad, token, reason):
    (discord, telegram), port, log = servers, free_port(), tmp_path / "log"
    venue = TelegramVenue(telegram, as_it_is) if bad == "discord" else DiscordVenue(discord, as_it_is)
    changes = {f"{bad.upper()}_TOKEN": token, "PLAYHALL_MONITOR": f"127.0.0.1:{port}"}
    async with running(discord, telegram, log, **changes) as settings:
        await (eventually(lambda: reason in log.read_text()) if bad == "discord" else discord.connected())
        async with onlooker() as app:
            players = Players(venue, app.services, lambda: asyncio.sleep(0.1))
            match = await players.open_match("rocket")
            await players.play_out()
            await result_told(players, app.services, match, Words())
        status, checks = await readiness(port)
        _, findings, _ = await asyncio.to_thread(playhall, "doctor", **settings)
    assert (status, checks[bad], checks[venue.platform], reason in checks["parked"][bad]) == (
        503,
        False,
        True,
        True,
    )
    assert (log.read_text().count(reason), token in log.read_text(), "not being served" in findings) == (
        1,
        False,
        True,
    )
