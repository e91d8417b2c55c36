import re

import pytest

from tests.bots.features.tournaments.test_cups import cup, open_tables

from .site import duel, fight, part, plan, pot, race, read, text, tournament


async def test_a_table_says_while_its_tournament_is_paused(console, site):
    await tournament(console, "", console.members("Ana", "Ben"))
    [table] = open_tables(await cup(console))
    for command, shown in (("pause", True), ("resume", False)):
        await console.manager().says(f"/tournament {command}")
        assert ("is paused" in await text(site, f"/game/{table['match']}")) == shown


async def test_a_cancelled_tournament_gives_nobody_a_place(console, site):
    page = f"/tournament/{await tournament(console, 'format:swiss', console.members('Ana', 'Ben'))}"
    assert "Standings" in await text(site, page)
    await console.manager().says("/tournament cancel")
    await console.manager().presses("Confirm")
    shown = await text(site, page)
    assert ("It was cancelled" in shown, "Standings" in shown, "Ana" in shown) == (True, False, True)


@pytest.mark.parametrize(
    ("accepted", "language"), [("uk-UA, es-419;q=0.9, ru;q=0.8", "es"), ("en-GB,es", "en"), ("*;;,", "en")]
)
async def test_a_halls_pages_are_in_its_language_and_others_in_the_browsers(
    console, site, accepted, language
):
    await console.manager().says("/admin set language ru")
    expected = {f"/hall/{site.hall}": "ru"} | dict.fromkeys(("/", "/help/rocket", "/game/nosuch"), language)
    for path, wanted in expected.items():
        response = await site.get(path, headers={"Accept-Language": accepted})
        assert f'<html lang="{wanted}">' in await response.text(), path


async def test_a_leagues_page_has_its_figures_and_the_rounds_to_come(console, site):
    name = await tournament(console, "format:roundrobin every:7d", console.members(*"abcd"), 2)
    whole, first = [await text(site, f"/tournament/{name}{query}") for query in ("", "?round=1")]
    assert ("W–D–L" in whole, "1–0–0" in whole, whole.count("It opens"), first.count("It opens")) == (
        True,
        True,
        2,
        0,
    )
    assert "No table is being played" in whole and "pool" not in whole


async def test_an_arenas_page_has_its_teams_as_text_and_leads_to_its_tables(console, site):
    name = await tournament(console, "format:arena teams:<b>Red,Blue", console.members(*"abcd"), 1)
    page, match = await text(site, f"/tournament/{name}"), open_tables(await cup(console))[0]["match"]
    assert "&lt;b&gt;Red" in page and "<b>Red" not in page and f"/game/{match}" in page
    assert "Its tournament" in await text(site, f"/game/{match}")


async def test_a_knockouts_page_has_its_match_for_third_place(console, site):
    name = await tournament(console, "third:on", console.members(*"abcd"), 2)
    assert "Third place" in await text(site, f"/tournament/{name}")


@pytest.mark.parametrize("chatter", ["normal", "full"])
async def test_a_live_page_tells_the_last_round_and_whom_it_waits_for(console, site, chatter):
    await console.manager().says(f"/admin set chatter {chatter}")
    ana, ben = console.members("Ana", "Ben")
    fought, duelled = await fight(ana, ben, 1), await duel(ana, ben, 1)
    await plan(ana, fought)
    shown = read(await text(site, f"/game/{fought}"))
    assert "Ana moves to" in shown and "Waiting for Ben." in shown
    assert re.search("Ana (scores!|does not score)", read(await text(site, f"/game/{duelled}")))


async def test_no_live_page_tells_a_spectator_to_move(console, site):
    ana, ben = console.members("Ana", "Ben")
    hearts = await ana.opens("/showdown new mode:hearts")
    await ben.says("/showdown join")
    potted = await pot(ana, ben)
    for move in ("join", "kick curler-left"):
        await ben.says(f"/shootout {move} match:{potted}")
    for match in (hearts, potted, await fight(ana, ben, 0), await duel(ana, ben, 0), await ana.opens()):
        shown = read(await text(site, f"/game/{match}"))
        assert "Commitment" in shown
        assert not re.search(
            "Build a plan|plan turn|time slot|End this|[Pp]ick a|your |go in goal|Dive early", shown
        )


@pytest.mark.logs_errors
async def test_a_game_that_cannot_word_a_match_for_spectators_spoils_no_page(console, site, monkeypatch):
    match = await race(*console.members("Ana", "Ben"))
    monkeypatch.delattr("bots.games.rocket.spectating.mission_of")
    monkeypatch.delattr("bots.games.rocket.spectating.race_card")
    assert "scores" in await text(site, f"/game/{match}")
    assert "against Ben" in read(
        await text(site, f"/hall/{site.hall}/player/{(await console.view(match))['host']}")
    )


async def test_the_fairness_page_says_what_is_checked_and_what_is_not(console, site):
    ana, ben = console.members("Ana", "Ben")
    unplayed = read(await text(site, f"/game/{await fight(ana, ben, 0)}/fairness"))
    assert "No round has finished" in unplayed and "check out" not in unplayed
    assert "Whoever runs this bot holds its key" in unplayed
    for play, name in ((race, "the mission"), (duel, "the toss")):
        shown = read(await text(site, f"/game/{await play(ana, ben)}/fairness"))
        assert f"Round 0, {name} This is the draw that sets the match up" in shown


async def test_a_cups_tables_stay_out_of_the_lobby_but_can_be_found(console, site, monkeypatch):
    monkeypatch.setattr("bots.platforms.web.hall_pages.ON_A_PAGE", 2)
    ana, ben = console.members("Ana", "Ben")
    own = {await fight(ana, ben, 0), await race(ana, ben)}
    await console.wait(5)
    name = await tournament(console, "", console.members(*"cdefghij"), 1)
    lobby = await text(site, f"/hall/{site.hall}")
    assert set(re.findall('href="/game/(.*?)"', lobby)) == own
    assert f"/tournament/{name}" in lobby and f"/hall/{site.hall}/live" in lobby
    assert f"/game/{name}" in await text(site, f"/hall/{site.hall}/live")
    assert "Open tables" not in lobby and "Ana, Ben · 15 Jan" in read(lobby)


async def test_a_halls_pages_say_how_to_join_it(console, site):
    lobby, manager = f"/hall/{site.hall}", console.manager()
    assert "ask one of the hall's members" in read(await text(site, lobby))
    await manager.says("/admin set join_link https://discord.gg/aB3 t.me/+x_Y")
    for path in (lobby, f"/game/{await console.member('Ana').opens()}"):
        links = re.findall('href="(https.*?)".*>Join the hall at (.*)<', await text(site, path))
        assert links == [("https://discord.gg/aB3", "discord.gg"), ("https://t.me/+x_Y", "t.me")]
    await manager.says("/admin set join_link none")
    assert "Join the hall" not in await text(site, lobby)


async def test_a_trailing_slash_leads_to_the_page_and_never_off_the_site(site):
    for path in (f"/hall/{site.hall}/ended/?page=2", "/help/", "/json/game/nosuch/"):
        response = await site.get(path, allow_redirects=False)
        assert (response.status, response.headers["Location"]) == (308, re.sub(r"/(\?|$)", r"\1", path))
        assert "Content-Security-Policy" in response.headers
    for path, location in (("//example.invalid/", None), ("//help/", "/help")):
        response = await site.session.get(f"http://{site.host}:{site.port}{path}", allow_redirects=False)
        assert response.headers.get("Location") == location


async def test_a_swiss_has_all_its_rounds_on_one_page_unless_it_is_huge(console, site, monkeypatch):
    page = f"/tournament/{await tournament(console, 'format:swiss', console.members(*'abcd'), 2)}"

    async def rounds(query=""):
        return re.findall('<h2 id="round-(.)">', await text(site, page + query))

    assert (await rounds(), await rounds("?round=1")) == (["2", "1"], ["1"])
    monkeypatch.setattr("bots.platforms.web.tournament_pages.MOST_TABLES", 3)
    assert await rounds() == ["2"] and "?round=1" in await text(site, page)


async def test_a_bracket_names_its_last_rounds_and_seats_whoever_waits(console, site):
    path = f"/tournament/{await tournament(console, 'third:on', console.members(*'abcdefgh'), 1)}"
    page = await text(site, path)
    assert re.findall("<h3>(.*)</h3>", page) == ["Quarter-finals", "Semi-finals", "Final"]
    [winner] = (await cup(console))["tables"][0]["winners"]
    assert f"/player/{winner}" in part(page, "Semi-finals", "</li>")
    await console.manager().says(f"/tournament drop #{winner}")
    assert read(part(await text(site, path), "Semi-finals", "</li>")) == "bye …"


async def test_a_loser_waits_in_the_lower_bracket(console, site):
    page = await text(
        site, f"/tournament/{await tournament(console, 'format:double', console.members(*'abcd'), 1)}"
    )
    played = (await cup(console))["tables"][0]
    [loser] = set(played["players"]) - set(played["winners"])
    slot = part(page, "Lower 1", "</li>")
    assert f"/player/{loser}" in slot and "Loser in Upper 1" in slot
