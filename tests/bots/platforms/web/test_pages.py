import pytest

from tests.bots.features.tournaments.test_cups import cup, open_tables

from .site import tournament


async def text(site, path):
    response = await site.get(path)
    assert response.status == 200
    return await response.text()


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
    now, later = [await text(site, f"/tournament/{name}{query}") for query in ("", "?round=3")]
    assert ("Won–drawn–lost" in now, "1–0–0" in now, "It opens" in now, "It opens" in later) == (
        True,
        True,
        False,
        True,
    )


async def test_an_arenas_page_has_its_teams_as_text_and_leads_to_its_tables(console, site):
    name = await tournament(console, "format:arena teams:<b>Red,Blue", console.members(*"abcd"), 1)
    page, match = await text(site, f"/tournament/{name}"), open_tables(await cup(console))[0]["match"]
    assert "&lt;b&gt;Red" in page and "<b>Red" not in page and f"/game/{match}" in page
    assert "Its tournament" in await text(site, f"/game/{match}")


async def test_a_knockouts_page_has_its_match_for_third_place(console, site):
    name = await tournament(console, "third:on", console.members(*"abcd"), 2)
    assert "Third place" in await text(site, f"/tournament/{name}")
