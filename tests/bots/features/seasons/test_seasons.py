"""Seasons: what counts, how one ends, and what is left of it."""

import json
from datetime import UTC, datetime

import pytest

from bots.app import back_up, restore
from bots.features.seasons import boards
from bots.settings.model import Settings
from core.halls.state import hall_ref
from core.machines.machine import Move
from core.seasons.calendar import next_end
from core.seasons.machine import RECOUNT_SECONDS
from core.seasons.prizes import prizes_due, within
from tests.bots.features.shop.test_roles import Server
from tests.bots.features.tournaments.test_cups import play_out, started
from tests.bots.platforms.web.site import publish, visiting
from tests.clubs import ConsoleClub
from tests.clubs.club import DAY, START

FEBRUARY = int(datetime(2027, 2, 1, tzinfo=UTC).timestamp())


async def beats(winner, loser, stake=100):
    """It is worth 4 points and, for a stake of 100, 90 chips."""
    await winner.says(f"/showdown new stake:{stake}")
    await loser.says("/showdown join")
    await loser.says("/showdown plan pass")
    await loser.says("/showdown surrender")


async def board(player, name, season=""):
    answer = await player.says(f"/season {name} {season}")
    return {each["name"]: each["score"] for each in answer.data["items"]}


async def end(mod):
    return await mod.presses("Confirm", await mod.says("/admin season"))


async def test_a_manager_ends_a_season_by_buttons(chat):
    mod, ana, ben = chat.manager(), *chat.members("Ana", "Ben")
    await mod.presses("monthly", await mod.says("/admin set season"))
    await mod.says("/admin set season_prizes 500 100")
    await mod.says("/admin fund 2000")
    await beats(ana, ben)
    await chat.restart()
    asked = await mod.presses("End it now", await mod.presses("This season", await mod.says("/top")))
    assert "prizes come to 1,000 chips" in asked.text
    assert not chat.said("is over")
    await mod.presses("Confirm", asked)

    [card] = chat.said("Season 1 is over")
    assert (card.pinged, "New badge for Ana" in card.text) == ({ana.account}, True)
    assert (await ana.balance(), await ben.balance()) == (2090, 900)
    assert "Ana «Champion of season 1»" in (await ana.says("/top showdown")).text
    assert "Nobody has scored" in (await ana.says("/season")).text
    assert "Ana «Champion of season 1» · 90" in (await ben.says("/top chips season:1")).text
    fame = await ben.presses("Hall of fame", card)
    assert "Victory points" in (await ben.presses("Season 1", fame)).text
    assert "ended season 1" in (await mod.says("/admin log")).text


async def test_nothing_counts_while_seasons_are_off_and_scores_wait_through_a_pause(console):
    ana, ben = console.members("ana", "ben")
    await beats(ana, ben)
    assert [(await console.line(each)).refusal for each in ("/season", "/admin season")] == [
        "not_allowed"
    ] * 2
    for period in ("monthly", "off"):
        await console.line(f"/admin set season {period}")
        await beats(ana, ben)
    await console.wait(60 * DAY)
    await console.line("/admin set season quarterly")
    assert (await board(ana, "chips"), console.said("is over")) == ({"ana": 90}, [])


async def test_only_three_matches_a_day_between_the_same_people_count(console):
    ana, ben, cy = console.members("ana", "ben", "cy")
    await console.line("/admin set season monthly")
    for _ in range(4):
        await beats(ana, ben)
    assert (await board(ana, "chips"), await board(ana, "showdown")) == ({"ana": 270}, {"ana": 12})
    await beats(ana, cy)
    await console.wait(DAY)
    await beats(ben, ana)
    assert await board(ana, "chips") == {"ana": 260}


async def test_a_pots_winner_gains_its_prize_less_their_fees_and_bots_give_nothing(console):
    ana, ben = console.members("ana", "ben")
    await console.line("/admin set season monthly")
    await ana.says("/rocket practice")
    match = await ana.opens("/shootout new 100 10 winby:1 timeout:1d")
    while (view := await console.view(match))["status"] != "finished":
        step = view["attempt"]["next"] if view["attempt"] else "join"
        await console.wait(DAY * (step == "join" and view["attempts"] % 3 == 0))
        await ben.says("/shootout " + {"kick": "kick placed-high-right", "keep": "keep read"}.get(step, step))
    assert await board(ben, "chips") == {"ben": await ben.balance() - 1000}
    assert await board(ben, "shootout") == {"ben": 1}


@pytest.mark.parametrize(("entrants", "points"), [(4, [3, 2]), (3, [])])
async def test_a_cup_of_four_gives_a_point_for_each_placed_below(console, entrants, points):
    await console.line("/admin set season monthly")
    await play_out(console, await started(console, "game:rocket format:knockout", entrants))
    assert list((await board(console.manager(), "cups")).values())[:2] == points


async def test_it_ends_at_midnight_in_the_halls_zone_and_only_once_if_the_zone_then_changes(console):
    await console.line("/admin set season monthly")
    await console.line("/admin set timezone UTC+9")
    await console.wait(FEBRUARY - 9 * 3600 - 1 - console.clock.now())
    assert not console.said("is over")
    await console.wait(1)
    await console.line("/admin set timezone UTC-8")
    await console.wait(20 * DAY)
    assert len(console.said("is over")) == 1
    assert "It ends: 1 Mar 00:00" in (await console.line("/season")).text


async def test_an_outage_delays_the_end_and_neither_repeats_nor_skips_it(stored):
    ana, ben = stored.members("ana", "ben")
    await stored.line("/admin set season monthly")
    await beats(ana, ben)
    await stored.restart(away=60 * DAY)
    await stored.restart()
    assert [seen.data["number"] for seen in stored.said("is over")] == [1]
    assert await board(ana, "chips", 1) == {"ana": 90}
    assert "It ends: 1 Apr" in (await ana.says("/season")).text


async def test_an_old_confirm_ends_no_later_season(console):
    await console.line("/admin set season monthly")
    await console.line("/admin season")
    await console.wait(FEBRUARY - START)
    assert (await console.line("press Confirm")).refusal == "too_late"


async def test_a_house_that_is_spent_during_the_count_only_delays_it(console, monkeypatch):
    ana, ben = console.members("ana", "ben")
    for line in ("set season monthly", "set season_prizes 100", "fund 190"):
        await console.line(f"/admin {line}")
    await beats(ana, ben)
    engine = console.app.services.engine
    fire = engine.fire

    async def spent_first(timer, errand=None):
        monkeypatch.setattr(engine, "fire", fire)
        payment = {"player": spender, "amount": 100, "manager": True, "channel": errand.args["channel"]}
        await engine.submit(timer.hall, hall_ref(timer.hall), Move("withdraw", spender, payment))
        await fire(timer, errand)

    spender = (await ben.says("/profile")).data["addr"]
    monkeypatch.setattr(engine, "fire", spent_first)
    await end(console.manager())
    assert not console.said("is over")
    await console.wait(RECOUNT_SECONDS)
    [card] = console.said("is over")
    assert "prizes were cut" in card.text
    assert await ana.balance() == 1190


async def test_the_champions_role_moves_and_stays_with_whoever_wins_again(guild):
    server, ben = Server(guild), guild.member("Ben")
    await server.mod.says("/admin set season monthly")
    await server.mod.says("/admin set champion_role VIP")
    holders = []
    for winner, loser in ((server.ana, ben), (server.ana, ben), (ben, server.ana)):
        await beats(winner, loser)
        await end(server.mod)
        holders.append((server.has_role(), server.has_role(ben)))
        assert await guild.audit() == []
    assert holders == [(True, False), (True, False), (False, True)]
    assert server.changes().count("DELETE") == 1


async def test_a_barred_leader_is_off_the_boards_and_no_champion(console):
    ana, ben, cy = console.members("ana", "ben", "cy")
    await console.line("/admin set season monthly")
    await beats(ana, ben, 200)
    await beats(cy, ben)
    await console.line("/admin ban ana")
    await end(console.manager())
    assert await board(cy, "chips", 1) == {"cy": 90}


async def test_scores_follow_pairing_and_linking_and_go_with_erasure(direct):
    host, guest = direct.manager(), direct.manager("second", "telegram")
    anna, cy = direct.member("Anna"), direct.member("Cy")
    ana, ben = (direct.member(name, "second", "telegram") for name in ("Ana", "Ben"))
    for mod in (host, guest):
        await mod.says("/admin set season monthly")
    await end(host)
    await direct.settle()
    await beats(anna, cy)
    await beats(ana, ben)
    await direct.pair(host, guest)
    assert await board(ben, "chips") == {"Anna": 90, "Ana": 90}
    await direct.link(anna, ana)
    assert list((await board(ben, "chips")).values()) == [180]
    [file] = (await ana.says("/mydata")).files.values()
    assert [each["seasons"] for each in json.loads(file)["halls"] if each["seasons"]] == [
        {"2": {"showdown": 8, "chips": 180}}
    ]
    await direct.erase(ana)
    assert await board(ben, "chips") == {}


async def test_the_site_has_the_running_season_and_the_hall_of_fame(console):
    ana, ben = console.members("<b>ana", "ben")
    await console.line("/admin set season monthly")
    await beats(ana, ben)
    await end(console.manager())
    await beats(ben, ana)
    hall = await publish(console)
    async with visiting(console) as site:

        async def page(path):
            response = await site.get(f"/hall/{hall}{path}")
            return await response.text() if response.status == 200 else response.status

        assert f'href="/hall/{hall}/seasons"' in await page("/leaders")
        assert "&lt;b&gt;ana" in await page("/seasons")
        assert ("Champion of season 1" in await page("/season/1"), ">ben<" in await page("/season/2")) == (
            True,
            True,
        )
        assert await page("/season/3") == 404
        await ana.presses("Confirm", await ana.says("/forgetme"))
        assert "ana" not in await page("/seasons") + await page("/season/1")
        await console.line("/admin set public off")
        assert [await page("/seasons"), await page("/season/1")] == [404, 404]


async def test_the_hall_of_fame_pages(console):
    await console.line("/admin set season monthly")
    await console.wait(350 * DAY)
    hall = await publish(console)
    pages = [await boards.past_seasons(console.app.services, hall, page, 10) for page in (1, 2, 3)]
    assert [([each["number"] for each in found][-1:], more) for found, more in pages] == [
        ([2], True),
        ([1], False),
        ([], False),
    ]


async def test_a_restored_hall_ends_its_season_and_lapses_its_titles(tmp_path):
    first, second = (Settings(data=tmp_path / name, key="ab" * 32) for name in ("first", "second"))
    async with ConsoleClub(first) as club:
        ana, ben = club.members("ana", "ben")
        for line in ("set season monthly", "item Guest 5 lasts:1d"):
            await club.line(f"/admin {line}")
        await beats(ana, ben)
        await ben.says("/buy Guest")
        back_up(first, tmp_path / "copy", lambda done, total: None)
    restore(second, tmp_path / "copy", lambda done, total: None)
    async with ConsoleClub(second) as club:
        assert "ben «Guest»" in (await club.line("/top")).text
        assert "First win" in (await club.line("/profile ana")).text
        await club.wait(FEBRUARY - START)
        top = (await club.line("/top")).text
        assert ("Guest" in top, "ana «Champion of season 1»" in top) == (False, True)


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("1000 500 250", "1000 500 250"),
        ("1,000, 500", "1000 500"),
        ("500,300,100", "500 300 100"),
        ("2k/1k", "2000 1000"),
        ("none", ""),
        *((each, None) for each in ("1,500", "1 000", "4 3 2 1", "-5", "half", "100 200")),
    ],
)
async def test_prizes_are_read_or_refused(console, typed, value):
    answer = await console.line(f"/admin set season_prizes {typed}")
    assert (answer.data or {}).get("season_prizes") == value
    assert bool(answer.refusal) == (value is None)


def test_those_who_are_level_share_their_places_prizes_and_a_short_house_cuts_all_alike():
    places = [
        {"rank": rank, "addr": addr, "score": 1} for rank, addr in zip((1, 1, 3, 3), "abcd", strict=True)
    ]
    due = prizes_due({"rocket": places, "chips": places[:1]}, [100, 50, 20])
    assert due == {"a": 175, "b": 75, "c": 10, "d": 10}
    assert within(due, 27) == {"a": 17, "b": 7, "c": 1, "d": 1}


@pytest.mark.parametrize(
    ("period", "now", "ends"),
    [
        ("monthly", "2027-12-31T23:59", "2028-01-01"),
        ("monthly", "2028-02-01T00:00", "2028-03-01"),
        ("quarterly", "2027-03-31T12:00", "2027-04-01"),
        ("quarterly", "2027-10-01T00:00", "2028-01-01"),
    ],
)
def test_a_season_ends_with_its_month_or_quarter(period, now, ends):
    now, ends = (datetime.fromisoformat(each).replace(tzinfo=UTC).timestamp() for each in (now, ends))
    assert next_end(period, "UTC", now) == ends
