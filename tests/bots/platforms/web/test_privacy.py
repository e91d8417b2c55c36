import re

import pytest

from bots.settings.model import Settings
from tests.bots.games.shootout.test_challenge import takes_kicks
from tests.clubs import ConsoleClub
from tests.conftest import CLUBS

from .site import HOSTILE, duel, fight, paths_of, plan, publish, race, tournament, visiting

FOR_ANYONE = ("/", "/help", "/help/rocket", "/static/site.css")


async def every_path(club, client, hall, match):
    """With a tournament, a season and a daily challenge to fill its routes, and the match's first player."""
    await club.manager().says("/admin set season monthly")
    cup = await tournament(club, "", club.members("Cy", "Dee"))
    await takes_kicks(club.member("Cy"))
    player = (await club.view(match))["players"][0]["addr"]
    ids = {"hall": hall, "id": match, "tournament": cup, "player": player, "contest": "challenge"}
    return paths_of(client.app, **ids, turn=1, step=1, section="live", topic="rocket", name="site.css")


async def sealed_plan(ana, ben, choice):
    match = await fight(ana, ben, 1)
    await plan(ana, match, ("1f:ahead", "pass")[choice])
    return match


async def sealed_load(ana, ben, choice):
    match = await ana.opens("/rocket new")
    assert (await ana.says(("/rocket load 61 37", "/rocket load 88 12")[choice])).refusal is None
    return match


async def sealed_shot(ana, ben, choice):
    match = await duel(ana, ben, 1)
    assert (await ana.says(f"/shootout kick {('curler-left', 'curler-right')[choice]}")).refusal is None
    return match


@pytest.mark.parametrize("seal", [sealed_plan, sealed_load, sealed_shot])
async def test_no_route_changes_with_a_sealed_choice_but_for_its_hash(tmp_path, seal):
    worlds, hashes = [], []
    for choice in (0, 1):
        async with ConsoleClub(Settings(data=tmp_path / str(choice))) as club, visiting(club) as client:
            hall, match = await publish(club), await seal(*club.members("Ana", "Ben"), choice)
            commit, seen = (await club.view(match))["players"][0]["commit"], {}
            for path in await every_path(club, client, hall, match):
                response = await client.get(path, headers={"Host": "site"})
                body = (
                    (await response.read())
                    .replace(commit.encode(), b"HASH")
                    .replace(commit[:12].encode(), b"HASH")
                )
                headers = {
                    key: value
                    for key, value in response.headers.items()
                    if key not in ("Date", "Etag", "ETag")
                }
                seen[path] = (response.status, headers, body)
            worlds.append(seen)
            hashes.append(commit)
    assert hashes[0] != hashes[1]
    assert worlds[0] == worlds[1]
    assert b"HASH" in worlds[0][f"/json/game/{match}"][2]
    # A race that has not been flown has no replay or picture, and nobody has a rating to chart.
    # Today's challenge has no record yet.
    missing = [path for path, (status, _, _) in worlds[0].items() if status != 200]
    assert all(re.search("picture|replay|history/.*/|challenge/", path) for path in missing)
    assert len(missing) <= (7 if seal is sealed_load else 4)


async def test_a_private_hall_answers_exactly_as_an_unknown_id_does(console, site):
    match = await race(*console.members("Ana", "Ben"))
    paths = await every_path(console, site, site.hall, match)
    assert [path for path in paths if (await site.get(path)).status != 200] == [
        *(f"/hall/{site.hall}/contest/challenge/{part}" for part in ("fairness", "record.json")),
    ]
    await console.manager().says("/admin set public off")
    for path in paths:
        response = await site.get(path)
        if path in FOR_ANYONE:
            assert site.hall not in await response.text()
            continue
        unknown = await site.get("/json/game/nosuch" if path.startswith("/json") else "/game/nosuch")
        assert (response.status, await response.read()) == (404, await unknown.read()), path


async def test_private_practice_is_on_no_page(console, site):
    ana = console.member("Ana")
    practice = await ana.opens("/shootout practice")
    player = (await console.view(practice))["host"]
    for path in (
        f"/game/{practice}",
        f"/json/game/{practice}",
        f"/json/rev/{practice}",
        f"/game/{practice}/record.json",
    ):
        assert (await site.get(path)).status == 404
    for path in (f"/json/games/{player}", f"/hall/{site.hall}", f"/hall/{site.hall}/player/{player}"):
        response = await site.get(path)
        assert (response.status, practice in await response.text()) == (200, False)


async def test_users_text_is_escaped_on_every_page_under_a_strict_policy(console, site):
    await console.manager().says(f"/admin set title {HOSTILE[0]}")
    match = await race(*console.members(*HOSTILE[:2]))
    shown = ""
    for path in [*await every_path(console, site, site.hall, match), "/game/<script>x()"]:
        response = await site.get(path)
        policy = response.headers["Content-Security-Policy"]
        assert ("default-src 'none'" in policy, "unsafe" in policy) == (True, False)
        shown += await response.text() if response.content_type == "text/html" else ""
    assert "&lt;img src=x" in shown
    assert not re.search('<img src=x|<script>|</title>"', shown)


async def test_no_chat_id_is_on_any_page(group):
    ana, ben, mod = group.member("Ana"), group.member("Ben"), group.manager()
    await mod.says("/admin set public on")
    match = await race(ana, ben)
    await takes_kicks(ana)
    async with visiting(group) as client:
        hall = re.search("/hall/(\\w+)", await (await client.get("/")).text())[1]
        player = (await group.view(match))["host"]
        paths = paths_of(
            client.app,
            hall=hall,
            id=match,
            tournament="none",
            contest="challenge",
            player=player,
            turn=1,
            step=1,
            section="ended",
            topic="rocket",
            name="site.js",
        )
        shown = b"".join([await (await client.get(path)).read() for path in paths])
    assert b"Ana" in shown
    assert not re.search(rf"\b({ana.account}|{-group.group.id})\b|{ana.mention[1:]}".encode(), shown)


async def test_cards_link_to_their_pages_only_in_a_public_hall_with_an_address(settings):
    async with ConsoleClub(settings.model_copy(update={"public_url": "https://games.example.org"})) as club:
        ana, ben = club.members("Ana", "Ben")
        assert "example.org" not in club.said(await ana.opens("/showdown new"))[-1].text
        hall = await publish(club)
        assert f"https://games.example.org/hall/{hall}" in (await ana.says("/play")).text
        match = await race(ana, ben)
        assert f"https://games.example.org/game/{match}" in club.card(match).text
        assert f"https://games.example.org/game/{match}" in club.news("\n1. ")[0].text
        cup = await tournament(club, "", [ana, ben])
        assert club.said(f"https://games.example.org/tournament/{cup}")
        assert "example.org" not in (await ana.says("/shootout practice")).text
        async with visiting(club) as client:
            page = await (await client.get(f"/game/{match}")).text()
        assert f'property="og:image" content="https://games.example.org/game/{match}/picture.png' in page


@pytest.mark.parametrize("platform", ["discord", "telegram"])
async def test_a_cards_link_is_accepted_by_each_platform(settings, platform):
    async with CLUBS[platform](
        settings.model_copy(update={"public_url": "https://games.example.org"})
    ) as club:
        await club.manager().says("/admin set public on")
        match = await club.member("Ana").opens()
        assert f"https://games.example.org/game/{match}" in club.card(match).text
