import asyncio
import json
import logging

import pytest
from sqlalchemy import select
from yarl import URL

from bots.background.reseeding import reseed_if_restored
from bots.features.web_play.commands import LINK_SECONDS
from bots.platforms.web.play.sessions import ASK_AFTER_SECONDS, SESSION_SECONDS
from core.store.port import RESTORED_NOTE
from core.store.web_sessions import MOST_SESSIONS
from core.store.writes import PutNotes
from storage.sql.tables import web_sessions
from tests.bots.platforms.web.site import text
from tests.clubs import DirectClub, DiscordClub, TelegramClub

from .hall import Tab, link_for, with_site


async def test_without_a_public_address_there_is_no_button_and_web_says_why(console, site):
    ana = console.member("ana")
    await ana.opens()
    assert "Play on the board" not in console.card().buttons + (await ana.says("/play")).buttons
    assert "no web site" in (await ana.says("/web")).text
    assert "/web" not in await text(site, "/")


async def test_with_a_public_address_the_site_tells_of_web(hall):
    async with hall.http.get("/") as response:
        assert "send /web there to play in a browser" in await response.text()


@pytest.mark.parametrize("kind", [DiscordClub, TelegramClub])
async def test_a_cards_button_gives_a_private_link_to_its_match(kind, settings):
    async with with_site(kind, settings) as club:
        ana = club.member("Ana")
        match = await ana.opens()
        answer = await ana.presses("Play on the board", club.card())
        assert answer.private
        assert f"{club.origin}/play?match={match}#" in answer.text
        assert club.said("/play?") == []
        tab = await Tab.of(club, ana)
        assert (await tab.screen())["player"] == "Ana"
        await ana.presses("Sign out everywhere", answer)
        assert not await tab.is_signed_in()


async def test_a_link_works_once_and_no_preview_log_or_table_gets_it(any_settings, caplog):
    caplog.set_level(logging.DEBUG)
    async with with_site(DirectClub, any_settings) as club:
        answer = await club.member("Ana").says("/web")
        link, tab = answer.data["url"], Tab(club)
        secret = URL(link).fragment
        async with club.http.get(URL(link).relative()) as preview:
            assert (preview.status, "Ana" in await preview.text()) == (200, False)
        assert await tab.calls("sign-in", link=secret) == {"status": 200, "question": "Play as Ana"}
        assert not await Tab(club, secret).is_signed_in()
        tries = await asyncio.gather(*(tab.spends(link) for _ in range(3)))
        [tab.token] = [each["token"] for each in tries if each["status"] == 200]
        assert [each["refusal"] for each in tries if each["status"] != 200] == ["link_spent"] * 2
        assert (await tab.calls("sign-in", link=tab.token, confirmed=True))["refusal"] == "link_spent"
        await club.restart()
        assert await tab.is_signed_in()
        kept = caplog.text + str(club.sql(select(web_sessions)))
        assert (secret in kept, tab.token in kept) == (False, False)


async def test_links_and_sessions_expire_and_are_cleared(chats):
    ana = chats.member("Ana")
    tab, late = await Tab.of(chats, ana), await link_for(ana)
    chats.clock.advance(LINK_SECONDS)
    assert (await tab.spends(late))["refusal"] == "link_spent"
    chats.clock.advance(SESSION_SECONDS - LINK_SECONDS - 1)
    assert await tab.is_signed_in()
    chats.clock.advance(2)
    assert not await tab.is_signed_in()
    await chats.app.scheduler.prune()
    assert chats.sql(select(web_sessions)) == []


async def test_signing_out_ends_one_session_and_too_many_end_the_oldest(chats):
    tabs = []
    for _ in range(MOST_SESSIONS + 1):
        tabs.append(await Tab.of(chats, chats.member("Ana")))
        chats.clock.advance(1)
    assert (await tabs[-1].calls("sign-out"))["status"] == 204
    assert [await tabs[each].is_signed_in() for each in (0, 1, -1)] == [False, True, False]


async def test_a_bar_ends_sessions_and_links_in_its_hall_for_good(chats):
    ana, mod = chats.member("Ana"), chats.manager()
    here, there = [await Tab.of(chats, each) for each in (ana, chats.member("Ana", "second"))]
    link = await link_for(ana)
    await mod.says("/admin ban Ana")
    assert (await ana.says("/web")).refusal == "not_allowed"
    await mod.says("/admin unban Ana")
    assert (await here.is_signed_in(), await there.is_signed_in()) == (False, True)
    assert (await here.spends(link))["status"] == 401


async def test_leaving_a_group_ends_its_sessions_for_good(telegram):
    ana, ben = telegram.members("Ana", "Ben")
    noticed, unnoticed = [await Tab.of(telegram, each) for each in (ana, ben)]
    assert await unnoticed.is_signed_in()
    telegram.group.remove(ana.user, announce=True)
    telegram.group.remove(ben.user)
    await telegram.poll()
    telegram.group.add(ana.user)
    await ana.says("/balance")
    assert not await noticed.is_signed_in()
    telegram.clock.advance(ASK_AFTER_SECONDS + 1)
    assert not await unnoticed.is_signed_in()


async def test_sessions_are_in_mydata_and_go_with_forgetme(chats):
    ana = chats.member("Ana")
    tab = await Tab.of(chats, ana)
    await link_for(ana)
    [held] = json.loads((await ana.says("/mydata")).files["playhall-data.json"])["halls"]
    assert sorted(each["kind"] for each in held["webSessions"]) == ["link", "session"]
    await chats.erase(ana)
    assert chats.sql(select(web_sessions)) == []
    assert not await tab.is_signed_in()
    assert (await ana.says("/forgetme")).refusal == "no_data"


async def test_pairing_and_linking_end_the_sessions_of_the_side_that_is_given_up(chats):
    ana, anya = chats.member("Ana"), chats.member("Anya", "second", "telegram")
    host, guest = [await Tab.of(chats, each) for each in (ana, anya)]
    await chats.pair(chats.manager("first"), chats.manager("second", "telegram"))
    assert (await host.is_signed_in(), await guest.is_signed_in()) == (True, False)
    guest = await Tab.of(chats, anya)
    match = (await host.acts("rocket new"))["match"]  # Whoever is seated lives on.
    await chats.link(ana, anya)
    assert (await host.is_signed_in(), await guest.is_signed_in()) == (True, False)
    assert (await (await Tab.of(chats, anya)).screen(first=True))["match"] == match


async def test_a_restore_signs_everyone_out(chats):
    tab = await Tab.of(chats, chats.member("Ana"))
    await chats.app.services.store.run(PutNotes({RESTORED_NOTE: b"1"}))
    await reseed_if_restored(chats.app.services)
    assert not await tab.is_signed_in()
