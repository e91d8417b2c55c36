import re

from tests.bots.features.tournaments.test_cups import cup

from .site import duel, fight, part, pot, publish, read, text, tournament, visiting


async def rows(site, path, section):
    shown = part(await text(site, path), f'<section id="{section}">', "</section>")
    return [(link, read(row)) for link, row in re.findall('<li><a href="(.*?)">(.*?)</a>', shown)]


async def test_a_matchs_row_has_its_outcome_score_opponent_and_date(console, site):
    ana, ben = console.members("Ana", "Ben")
    duelled = await duel(ana, ben, 3)
    await ana.says("/shootout forfeit")
    running, seats = await fight(ana, ben, 0), (await console.view(duelled))["players"]
    for (own, other), outcome, rival in ((seats, "Lost", "Ben"), (seats[::-1], "Won", "Ana")):
        score = f"{sum(own['goals'])}–{sum(other['goals'])}"
        assert await rows(site, f"/hall/{site.hall}/player/{own['addr']}", "matches") == [
            (f"/game/{running}", f"Under way · against {rival} Showdown · 15 Jan 08:00 UTC · {running}"),
            (
                f"/game/{duelled}",
                f"{outcome} · {score} · against {rival} Shootout duel · 15 Jan 08:00 UTC · {duelled}",
            ),
        ]


async def test_a_profile_has_its_players_lost_attempts_and_nobody_elses(stored, monkeypatch):
    ana, ben, cy = stored.members("Ana", "Ben", "Cy")
    hall, match = await publish(stored), await pot(ana, ben)
    path = f"/hall/{hall}/player/{(await stored.view(match))['lastAttempt']['addr']}"
    for player, move in (
        (cy, "join"),
        (cy, "forfeit"),
        (ben, "join"),
        (ben, "forfeit"),
        (ben, "topup 5"),
        (ben, "join"),
    ):
        assert (await player.says(f"/shootout {move} match:{match}")).refusal is None
    staked = await ana.opens("/shootout duel stake:5")
    for move in ("join", "forfeit"):
        await ben.says(f"/shootout {move} match:{staked}")
    async with visiting(stored) as site:
        third, first = await rows(site, path, "attempts")
        assert third == (
            f"/game/{match}/replay/3/1",
            f"🏳️ Ben gave up at 0–0. Attempt 3 · 15 Jan 08:00 UTC · {match}",
        )
        assert first[0] == f"/game/{match}/replay/1/1"
        monkeypatch.setattr("bots.platforms.web.profile_pages.STAKES_A_PAGE", 3)
        assert "?attempts=2" in await text(site, path)
        assert await rows(site, f"{path}?attempts=2", "attempts") == [first]
        lobby = await text(site, f"/hall/{hall}")
        assert set(re.findall('href="/game/(.*?)"', lobby)) == {match, staked}


async def test_a_profile_leads_to_its_cups_past_and_present(console, site):
    players = console.members("Ana", "Ben")
    past = await tournament(console, "name:Spring", players, 1)
    loser = (await cup(console))["standings"][1]["addr"]
    present = (await console.manager().says("/tournament new game:rocket name:Summer")).data["id"]
    for player in players:
        await player.says("/tournament join")
    assert await rows(site, f"/hall/{site.hall}/player/{loser}", "cups") == [
        (f"/tournament/{present}", "Entered · Summer Rocket · Knockout"),
        (f"/tournament/{past}", "#2 of 2 in Spring Rocket · 15 Jan 08:00 UTC"),
    ]
