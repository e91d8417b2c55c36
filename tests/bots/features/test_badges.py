"""Badges are earned once, told inside their result, and follow their player."""

import json

from bots.features.badges.names import NAMES
from core.badges import earning
from tests.bots.features.tournaments.test_cups import play_out, started
from tests.bots.platforms.web.site import publish, visiting


async def beats(winner, loser, stake=0):
    await winner.says(f"/showdown new stake:{stake}")
    await loser.says("/showdown join")
    await loser.says("/showdown plan pass")
    await loser.says("/showdown surrender")


async def badges_of(player):
    return (await player.says("/badges")).data["items"]


async def test_a_first_win_is_told_once_inside_its_result_and_is_on_the_profile(chat):
    ana, ben = chat.members("Ana", "Ben")
    await beats(ana, ben)
    await chat.restart()
    await beats(ana, ben)
    [told] = chat.said("New badge")
    assert "New badge for Ana: 🥇 First win" in told.text
    assert "Verify" in told.buttons
    profile = await ana.says("/profile")
    assert "🥇 First win" in profile.text
    assert "1 of 12" in (await ana.presses("Badges", profile)).text


async def test_counts_of_wins_matches_games_and_chips_earn_theirs(console, monkeypatch):
    for name, value in {"MANY_WINS": 2, "MANY_MATCHES": 3, "MANY_GAMES": 2, "UPSET_RATING": 100}.items():
        monkeypatch.setattr(earning, name, value)
    ana, ben = console.members("ana", "ben")
    await beats(ana, ben)
    assert await badges_of(ana) == ["first_win"]
    await beats(ana, ben)
    assert await badges_of(ana) == ["first_win", "many_wins"]
    for name in ("ana", "ben"):
        await console.line(f"/admin grant {name} 5000")
    await beats(ben, ana, stake=2000)
    assert await badges_of(ben) == ["first_win", "veteran", "upset", "big_win"]
    await ana.says("/shootout duel")
    await ben.says("/shootout join")
    await ben.says("/shootout kick curler-left")
    await ben.says("/shootout forfeit")
    assert await badges_of(ana) == ["first_win", "many_wins", "veteran", "all_rounder"]


async def test_a_panenka_in_a_duel_is_told_with_the_duels_result(console):
    ana, ben = console.members("ana", "ben")
    match = await ana.opens("/shootout duel")
    await ben.says("/shootout join")
    while (await console.view(match))["status"] == "playing":
        for line in ("kick panenka", "keep read"):
            await ana.says(f"/shootout {line}")
        for line in ("kick driven-low-left", "keep dive-low-left"):
            await ben.says(f"/shootout {line}")
    assert ("panenka" in await badges_of(ana), "panenka" in await badges_of(ben)) == (True, False)
    [told] = console.news("🥄 Panenka")
    assert "Verify" in told.buttons


async def test_winning_a_pot_is_told_with_its_last_kick(console):
    ana, ben = console.members("ana", "ben")
    match = await ana.opens("/shootout new 100 1 winby:1")
    while (view := await console.view(match))["status"] != "finished":
        step = view["attempt"]["next"] if view["attempt"] else "join"
        await ben.says("/shootout " + {"kick": "kick placed-high-right", "keep": "keep read"}.get(step, step))
    assert await badges_of(ben) == ["pot"]
    assert len(console.news("New badge for ben: 🍯 Pot breaker")) == 1


async def test_a_cups_winner_is_told_on_its_last_card_and_shown_on_the_site(console):
    players = await started(console, "game:rocket format:knockout", 4)
    await play_out(console, players)
    [winner] = [addr for addr, each in players.items() if "cup" in await badges_of(each)]
    assert len(console.news(f"New badge for {players[winner].name}: 🏆 Cup winner")) == 1
    hall = await publish(console)
    async with visiting(console) as site:
        assert "🏆 Cup winner" in await (await site.get(f"/hall/{hall}/player/{winner}")).text()


async def test_badges_follow_pairing_and_linking_and_go_with_erasure(direct):
    ana, ben = direct.member("Ana", "second", "telegram"), direct.member("Ben", "second", "telegram")
    await beats(ana, ben)
    await direct.pair(direct.manager(), direct.manager("second", "telegram"))
    other = direct.member("Anna")
    await other.balance()
    await direct.link(other, ana)
    assert await badges_of(other) == ["first_win"]
    [file] = (await ana.says("/mydata")).files.values()
    assert [list(each["badges"]) for each in json.loads(file)["halls"] if each["badges"]] == [["first_win"]]
    await direct.erase(ana)
    assert await badges_of(ana) == []


def test_there_are_a_dozen():
    assert len(NAMES) == 12
    assert {*earning.STREAKS, *earning.TALLIED} < set(NAMES)
