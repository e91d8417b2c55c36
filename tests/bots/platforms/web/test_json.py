import json

import pytest

from core.matches import record
from tests.statements import noted_statements

from .site import duel, fight, plan, pot, race, tournament


async def get(site, path, status=200):
    response = await site.get(path)
    assert response.status == status, await response.text()
    return await response.json()


async def test_a_showdowns_views_are_those_of_its_rule_book(console, site):
    ana, ben = console.members("Ana", "Ben")
    match = await fight(ana, ben)
    await plan(ana, match)
    game = await get(site, f"/json/game/{match.upper()}")
    assert game == (await ben.says(f"/show {match}")).data
    assert [(seat["name"], seat["committed"]) for seat in game["players"]] == [("Ana", True), ("Ben", False)]
    assert await get(site, f"/json/rev/{match}") == game["rev"]

    history, addr = await get(site, f"/json/history/{match}"), game["players"][0]["addr"]
    assert history["players"] == [{"addr": seat["addr"], "char": seat["char"]} for seat in game["players"]]
    assert (history["turn"], history["phase"], history["turns"][1]) == (3, "planning", game["lastTurn"])
    assert [await get(site, f"/json/history/{match}/{turn}") for turn in (1, 2)] == history["turns"]
    for turn in (0, 3):
        assert (await get(site, f"/json/history/{match}/{turn}", 404))["refusal"] == "turn_not_resolved"
    assert await get(site, f"/json/plan/{match}/{addr}") == {
        "id": match,
        "turn": 3,
        "seat": 0,
        "committed": True,
        "revealed": False,
        "plan": "",
    }
    games = await get(site, f"/json/games/{addr}")
    assert (games["name"], games["open"], games["ended"], games["live"]) == ("Ana", [], [], games["mine"])
    [summary] = games["mine"]
    assert set(summary["players"][0]) == {"addr", "name", "char", "status", "committed", "revealed"}
    assert "lastTurn" not in summary


async def test_the_other_games_have_the_same_routes(console, site):
    ana, ben = console.members("Ana", "Ben")
    raced, duelled, potted = await race(ana, ben), await duel(ana, ben), await pot(ana, ben)
    [launch] = (await get(site, f"/json/history/{raced}"))["turns"]
    assert sorted(flight["fuel"] for flight in launch["flights"]) == [60, 70]
    host = (await console.view(raced))["host"]
    assert (await get(site, f"/json/plan/{raced}/{host}"))["plan"] == "60 40"
    rounds = (await get(site, f"/json/history/{duelled}"))["turns"]
    assert [(each["turn"], len(each["kicks"])) for each in rounds] == [(1, 2), (2, 2)]
    assert (await get(site, f"/json/plan/{duelled}/{host}"))["committed"] is False
    attempt = await get(site, f"/json/history/{potted}/1")
    assert (attempt["status"], len(attempt["kicks"])) == ("forfeited", 3)
    assert [each["id"] for each in (await get(site, f"/json/games/{host}?game=rocket"))["mine"]] == [raced]


async def test_a_hall_is_picked_in_either_case(console, site):
    ana = console.member("Ana")
    games = f"/json/games/{(await console.view(await ana.opens()))['host']}"
    assert (await get(site, f"{games}?hall={site.hall.upper()}"))["hall"] == site.hall
    await get(site, f"{games}?hall=another", 404)


async def test_a_page_from_elsewhere_may_send_a_tag_back(site):
    asked = {"Access-Control-Request-Method": "GET", "Access-Control-Request-Headers": "if-none-match"}
    answer = await site.options("/json/rev/abcdef", headers=asked)
    assert (answer.status, answer.headers["Access-Control-Allow-Headers"]) == (204, "If-None-Match")


async def test_lists_are_paged(console, site, monkeypatch):
    for name in ("LIST_SIZE", "TURNS_A_PAGE", "TABLES_A_PAGE"):
        monkeypatch.setattr(f"bots.platforms.web.json_views.{name}", 2)
    ana, ben = console.members("Ana", "Ben")
    matches = [await fight(ana, ben, turns) for turns in (0, 0, 3)]
    host = (await console.view(matches[0]))["host"]
    cup = await tournament(console, "", console.members(*"abcdef"))

    async def pages(path, key):
        found, at = [], 1
        while at:
            data = await get(site, f"{path}{'&' if '?' in path else '?'}page={at}")
            found, at = [*found, data[key]], data["nextPage"]
        return found

    mine = await pages(f"/json/games/{host}?game=showdown", "mine")
    assert (list(map(len, mine)), {each["id"] for part in mine for each in part}) == ([2, 1], set(matches))
    turns = await pages(f"/json/history/{matches[2]}", "turns")
    assert [[each["turn"] for each in part] for part in turns] == [[1, 2], [3]]
    assert list(map(len, await pages(f"/json/tournament/{cup}", "tables"))) == [2, 2]
    assert (await get(site, f"/json/history/{matches[2]}?page=9"))["turns"] == []
    for page in ("0", "-1", "x", "9" * 30, "١"):
        assert (await get(site, f"/json/games/{host}?page={page}", 400))["refusal"] == "out_of_range"


@pytest.mark.parametrize("path", ["/json/game/{}", "/json/rev/{}", "/game/{}", "/game/{}/picture.png"])
async def test_a_tag_holds_until_the_revision_changes(console, site, path):
    ana, ben = console.members("Ana", "Ben")
    match = await fight(ana, ben, 0)
    tag = (await site.get(path.format(match))).headers["ETag"]
    assert tag.startswith(f'"{(await console.view(match))["rev"]}-')
    for held in (tag, f'"other", W/{tag}'):
        assert (await site.get(path.format(match), headers={"If-None-Match": held})).status == 304
    await plan(ana, match)
    assert (await site.get(path.format(match), headers={"If-None-Match": tag})).status == 200


async def test_an_erased_name_is_gone_even_for_a_reader_with_a_copy(console, site):
    zelda, ben = console.members("Zelda", "Ben")
    match = await race(zelda, ben)
    addr = (await console.view(match))["host"]
    paths = [
        f"/json/game/{match}",
        f"/game/{match}",
        f"/game/{match}/picture.png",
        f"/game/{match}/record.json",
    ]
    before = [await site.get(path) for path in paths]
    bodies = [await each.read() for each in before]
    await zelda.says("/forgetme")
    await zelda.presses("Confirm")
    for path, old, body in zip(paths, before, bodies, strict=True):
        new = await site.get(path, headers={"If-None-Match": old.headers["ETag"]})
        assert (new.status, await new.read() == body, b"Zelda" in await new.read()) == (200, False, False)
    for path in (f"/json/games/{addr}", f"/hall/{site.hall}/player/{addr}"):
        assert (await site.get(path)).status == 404


async def test_one_turn_reads_one_journal_row_however_long_the_match(console, site, monkeypatch):
    match = await fight(*console.members("Ana", "Ben"), turns=4)
    services, opened = console.app.services, []
    entry = services.codec.entry
    monkeypatch.setattr(services.codec, "entry", lambda row: opened.append(row) or entry(row))
    statements = noted_statements(services.store, monkeypatch)
    await get(site, f"/json/history/{match}/2")
    assert len(opened) == 1
    [(statement, values)] = [each for each in statements if "FROM journal" in each[0]]
    with services.store.writer.begin() as connection:
        [step] = connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {statement}", values)
    assert "ix_journal_ref_mark (ref=? AND mark>?)" in step[-1]


async def test_the_record_that_is_downloaded_verifies(console, site):
    match = await fight(*console.members("Ana", "Ben"))
    response = await site.get(f"/game/{match}/record.json")
    assert response.content_disposition.filename == f"showdown-{match}.json"
    assert record.verify(json.loads(await response.read()), console.app.services.registry).id == match


async def test_a_fight_for_hearts_has_its_pages_and_its_own_fields(console, site):
    ana, ben = console.members("Ana", "Ben")
    match = await ana.opens("/showdown new mode:hearts")
    await ben.says("/showdown join")
    for player in (ana, ben) * 3:
        await player.says("/showdown plan pass")
    game = await get(site, f"/json/game/{match}")
    assert (game["mode"], game["safeRange"], game["nextSafeRange"]) == ("hearts", 2, 2)
    assert [(seat["hearts"], seat["hits"]) for seat in game["players"]] == [(2, 0), (2, 0)]
    turns = (await get(site, f"/json/history/{match}"))["turns"]
    assert [turn["safeRange"] for turn in turns] == [4, 3, 2]
    for path, words in (
        (f"/game/{match}", "❤️❤️🖤"),
        (f"/game/{match}", 'href="/help/showdown_hearts"'),
        (f"/game/{match}/replay/3/1", "loses a heart to sundown"),
        ("/help/showdown_hearts", "A hit takes one heart"),
    ):
        assert words in await (await site.get(path)).text()


async def test_someone_who_is_not_seated_has_seat_minus_one(console, site):
    ana, ben, cy = console.members("Ana", "Ben", "Cy")
    onlooker = (await console.view(await cy.opens()))["host"]
    for match, turn in ((await fight(ana, ben, 1), 2), (await race(ana, ben), 1)):
        for player in (onlooker, "nosuch"):
            blank = {"seat": -1, "committed": False, "revealed": False, "plan": ""}
            assert await get(site, f"/json/plan/{match}/{player}") == {"id": match, "turn": turn, **blank}
