"""Looking for a game."""

import json

from tests.bots.features.pairing.test_across_platforms import pair
from tests.clubs.club import HOUR


async def test_whoever_opens_the_game_calls_them_once_with_a_button_to_join(chat):
    ana, ben = chat.members("Ana", "Ben")
    games = await ana.presses("Find a game", await ana.says("/play"))
    assert "2 hours" in (await ana.presses("Showdown", games)).text
    await chat.restart()
    await ben.says("/rocket new")
    match = await ben.opens("/showdown new stake:10")
    await ben.says("/showdown new")
    [call] = chat.said("🔎 ")[-1:]
    assert (call.pinged, len(chat.said("has opened Showdown"))) == ({ana.account}, 1)
    await ana.presses("Join for 10", call)
    assert (await chat.view(match))["status"] == "playing"


async def test_asking_calls_whoever_asked_before_and_waits_in_their_place(console):
    ana, ben = console.members("ana", "ben")
    await ana.says("/lfg rocket")
    await ana.says("/lfg rocket")
    assert not console.channel
    assert "called them: ana" in (await ben.says("/lfg rocket")).text
    await ana.presses("Free race")
    assert [seen.pinged for seen in console.said("🔎")] == [{"ana"}, {"ben"}]


async def test_nobody_is_called_who_has_run_out_stopped_or_been_barred_or_erased(console):
    ana, ben, cy, di, host = console.members("ana", "ben", "cy", "di", "host")
    endings = [
        (ana, lambda: console.wait(2 * HOUR)),
        (ben, lambda: ben.presses("Stop looking")),
        (cy, lambda: console.line("/admin ban cy")),
        (di, lambda: di.presses("Confirm")),
    ]
    await di.balance()
    await di.says("/forgetme")
    for player, ending in endings:
        await player.says("/lfg showdown")
        await ending()
        await host.says("/showdown new")
    assert not console.said("🔎")


async def test_practice_and_challenges_call_nobody(console):
    ana, ben, cy = console.members("ana", "ben", "cy")
    await cy.balance()
    await ana.says("/lfg shootout")
    await ben.says("/shootout practice")
    await ben.says("/shootout duel cy")
    assert not console.said("🔎")
    assert "Open tables" in (await ana.says("/lfg shootout")).text
    [file] = (await ana.says("/mydata")).files.values()
    assert list(json.loads(file)["halls"][0]["lookingFor"]) == ["shootout"]


async def test_it_works_across_paired_chats_and_through_the_pairing(both):
    guild, group = both
    ana, ben = guild.member("Ana"), group.member("Ben")
    await ben.says("/lfg showdown")
    await pair(guild, group)
    await ben.says("/lfg rocket")
    for game in ("showdown", "rocket"):
        await ana.says(f"/{game} new")
    assert [seen.pinged for seen in group.said("🔎")] == [{ben.account}] * 2
    assert not guild.said("🔎")
