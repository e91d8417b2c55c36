import asyncio
from dataclasses import replace
from unittest.mock import AsyncMock, patch

import pytest

from bots.gamekit.boards import Board
from bots.gamekit.plugin import Games
from bots.platforms.web.play import watching
from bots.platforms.web.play.limits import BURST, SCREENS_BURST, PlayerLimit
from bots.platforms.web.throttle import Throttle
from bots.presentation.text import Who, chips
from tests.clubs import ConsoleClub, DirectClub

from .hall import Tab, keys_of, text_of, with_site


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(watching, "LOOK_SECONDS", 0.01)
    for module in ("bots.platforms.web.site", "bots.platforms.web.play.routes"):
        monkeypatch.setattr(f"{module}.REFUSAL_HELD_SECONDS", 0)


async def held(tab, screen):
    """The page's request for the next change, once the server is holding it."""
    is_held, wait = asyncio.Event(), watching.Watcher.wait
    with patch.object(watching.Watcher, "wait", lambda *given: is_held.set() or wait(*given)):
        waiting = asyncio.create_task(tab.screen(screen["match"], seen=screen["tag"]))
        await is_held.wait()
    return waiting


async def test_the_first_screen_is_what_waits_for_the_player(hall):
    ana, ben = hall.members("ana", "ben")
    tab = await Tab.of(hall, ana)
    assert "Race bots" in keys_of((await tab.screen(first=True))["card"])
    fights = {}
    for timeout in ("2h", "30m", "10m"):
        fights[timeout] = await ben.opens(f"/showdown new timeout:{timeout}")
        await ana.says(f"/showdown join match:{fights[timeout]}")
    await ana.says(f"/showdown plan pass match:{fights['10m']}")
    screen = await tab.screen(first=True)
    assert (screen["match"], [row["match"] for row in screen["waiting"]]) == (fights["30m"], [fights["2h"]])
    assert [row["match"] for row in (await tab.screen())["running"]] == [fights["10m"]]

    await hall.manager().says("/tournament new game:rocket start:in 20m checkin:15m")
    await ana.says("/tournament join")
    await hall.wait(6 * 60)
    [check_in] = (await tab.screen(first=True))["checkIns"]
    assert (await tab.acts(button=keys_of(check_in)["Check in"]["id"]))["screen"]["checkIns"] == []


async def test_a_table_opened_in_the_browser_is_posted_in_chat_and_a_repeat_acts_once(hall):
    tab = await Tab.of(hall, hall.member("ana"))
    answers = [await tab.acts("showdown new", key="k" * 16, stake=30) for _ in range(2)]
    await hall.settle()
    [match] = hall.matches()
    assert [(each["screen"]["match"], each["screen"]["balance"]) for each in answers] == [
        (match, "970 chips")
    ] * 2
    assert "Play on the board" in hall.said(match)[-1].buttons
    assert "Play on the board" not in keys_of(answers[0]["screen"]["card"])


async def test_managers_and_organisers_acts_and_a_persons_data_stay_in_chat(chats):
    mod = chats.manager()
    await mod.says("/tournament new game:rocket")
    await mod.says("/admin treasurer " + mod.name)
    tab = await Tab.of(chats, mod)
    for command in (
        "admin set",
        "admin withdraw",
        "cup",
        "tournament cancel",
        "link",
        "forgetme",
        "mydata",
        "web",
    ):
        assert (await tab.acts(command))["text"] == "That can be done only in the chat.", command
    assert (await tab.acts(button="tournament.start"))["refusal"] == "not_allowed"
    assert list(keys_of((await tab.acts("tournament show"))["card"])) == ["Join", "Leave"]


async def test_others_screens_are_the_same_whatever_was_sealed(settings):
    seen = []
    for number, plan in enumerate(("1f:ahead", "pass")):
        async with with_site(
            DirectClub, settings.model_copy(update={"data": settings.folder / str(number)})
        ) as club:
            ana, ben, watcher = club.members("Ana", "Ben", "Cy")
            match = (await ana.says("/showdown new")).match
            await ben.says("/showdown join")
            assert (await ana.says(f"/showdown plan {plan}")).refusal is None
            seen.append([await (await Tab.of(club, each)).screen(match) for each in (ana, ben, watcher)])
    assert [one == other for one, other in zip(*seen, strict=True)] == [False, True, True]


async def test_a_session_is_for_one_hall(chats):
    match = (await chats.member("Ben").says("/showdown new")).match
    outsider = await Tab.of(chats, chats.member("Ben", "second"))
    assert (await outsider.screen(match))["match"] == ""
    assert (await outsider.acts("showdown cancel", match))["refusal"] == "no_such_match"


async def test_only_the_page_itself_may_call_and_bad_calls_are_told_so(chats):
    tab = await Tab.of(chats, chats.member("Ana"))
    move = {"key": "k" * 16, "command": "rocket new"}
    for headers in ({"Sec-Fetch-Site": "cross-site"}, {"Content-Type": "text/plain"}):
        assert (await tab.calls("act", headers, **move))["refusal"] == "cross_site"
    async with chats.http.options("/play/api/act") as preflight:
        assert (preflight.status, "Access-Control-Allow-Origin" in preflight.headers) == (403, False)
    assert (await Tab(chats, tab.token[:-1] + "x").calls("act", **move))["status"] == 401
    for fault in ({"key": "k"}, {"match": "../x"}, {"options": {"bid": [1]}}, {"button": "x" * 20_000}):
        assert (await tab.calls("act", **move | fault))["refusal"] == "bad_request"
    assert (await tab.acts("no such"))["status"] == 400
    assert (await tab.acts(button="no|such"))["refusal"] == "unknown_command"
    assert (await tab.acts("rocket new", bid="lots\0"))["isTypo"]
    assert chats.matches() == []


async def test_a_waiting_page_hears_of_a_new_table_a_move_on_another_worker_and_a_bar(server_settings):
    async with with_site(DirectClub, server_settings) as club, DirectClub(server_settings) as other:
        other.app.services.entropy.seed("another worker")
        ana, ben = other.members("Ana", "Ben")
        tab = await Tab.of(club, club.member("Ana"))
        waiting = await held(tab, await tab.screen())
        match = (await ben.says("/showdown new")).match
        screen = (await tab.presses(match, await waiting))["screen"]
        waiting = await held(tab, screen)
        await ana.says("/showdown join")
        screen = await waiting
        assert "plan turn 1" in text_of(screen["card"])
        waiting = await held(tab, screen)
        await other.manager().says("/admin ban Ana")
        assert (await waiting)["status"] == 401


async def test_a_session_holds_only_a_few_requests_open(chats):
    tab = await Tab.of(chats, chats.member("Ana"))
    screen = await tab.screen()
    oldest, *rest = [await held(tab, screen) for _ in range(watching.WAITS_FOR_ONE + 1)]
    assert await oldest == {"status": 204}
    await chats.restart()
    assert [each["status"] for each in await asyncio.gather(*rest)] == [204] * len(rest)


async def test_no_board_is_worked_out_for_a_request_that_the_page_gave_up(hall, tmp_path):
    describe, games = AsyncMock(return_value={}), hall.app.services[Games]
    games["rocket"] = replace(games["rocket"], board=Board(tmp_path, describe))
    ana, ben = hall.members("ana", "ben")
    tab = await Tab.of(hall, ana)
    screen = await tab.screen(await ana.opens("/rocket new"))
    for _ in range(watching.WAITS_FOR_ONE - 1):
        (await held(tab, screen)).cancel()
    waiting = await held(tab, screen)
    describe.reset_mock()
    await ben.says("/rocket join 50 20")
    assert (await waiting)["status"] == 200
    assert describe.await_count == 1


async def test_nobody_else_can_use_up_a_players_allowance(settings):
    spent = Throttle(lambda: 0)  # Its time never comes back.
    limited = settings.model_copy(update={"request_limit": 5})
    async with with_site(ConsoleClub, limited, spent, PlayerLimit(lambda: 0)) as club:
        ana, ben = [await Tab.of(club, each) for each in club.members("ana", "ben")]
        spent._site.charge(10**6, 0)
        for path, status in (("/help", 429), ("/play", 200), ("/static/site.css", 200)):
            async with club.http.get(path) as response:
                assert response.status == status
        assert {(await Tab(club, "0" * 48).screen())["status"] for _ in range(BURST + 5)} == {401}
        answers = [await ben.acts("balance") for _ in range(BURST + 5)]
        assert [each["refusal"] for each in answers[4:6]] == [None, "slow_down"]
        assert answers[-1]["status"] == 429
        assert (await ana.acts("daily"))["refusal"] is None


@pytest.mark.logs_errors
async def test_a_board_is_worded_for_its_player_and_one_that_fails_leaves_the_card(hall, tmp_path):
    async def describe(call, view):
        return {"seats": [{"who": Who(call.player), "has": chips(2)}], "odds": 1 / view["stake"]}

    games = hall.app.services[Games]
    games["showdown"] = replace(games["showdown"], board=Board(tmp_path, describe))
    tab = await Tab.of(hall, hall.member("ana"))
    match = (await tab.acts("showdown new", stake=4))["match"]
    screen = await tab.calls("screen", {"Accept-Language": "es"}, match=match)
    assert screen["board"]["data"] == {"seats": [{"who": "ana", "has": "2 fichas"}], "odds": 0.25}
    assert (screen["card"]["picture"], screen["words"]["signOut"]) == (None, "Cerrar sesión")
    broken = (await tab.acts("showdown new"))["screen"]
    assert (broken["board"], bool(broken["card"]["picture"])) == (None, True)


async def test_a_player_who_asks_for_costly_screens_without_end_slows_only_themselves(settings, tmp_path):
    spent = []

    async def describe(call, view):
        spent.append(SCREENS_BURST + 1)
        return {}

    async with with_site(DirectClub, settings, limit=PlayerLimit(lambda: sum(spent))) as club:
        games = club.app.services[Games]
        games["rocket"] = replace(games["rocket"], board=Board(tmp_path, describe))
        match = (await club.member("Ana").says("/rocket new")).match
        tabs = [await Tab.of(club, each) for each in club.members("Ana", "Ana", "Ben")]
        assert [(await tab.screen(match))["status"] for tab in tabs] == [200, 429, 200]


async def test_an_answer_that_a_chat_would_share_is_in_the_players_language_and_not_shown_twice(hall):
    match = await hall.member("ben").opens("/showdown new")
    tab = await Tab.of(hall, hall.member("ana"))
    answer = await tab.calls("act", {"Accept-Language": "es"}, key="k" * 16, button=f"show|{match}")
    assert (answer["shown"], answer["screen"]["match"]) == ("screen", match)
    assert "wants a gunfight" not in answer["text"]
