"""One hall in a Discord server and a Telegram group, through both real adapters."""

import json

import pytest

from tests.bots.features.tournaments.test_cups import cup, open_tables
from tests.bots.games.showdown.test_fights import seal_first_preset
from tests.clubs.club import MINUTE
from tests.clubs.direct import code_in


async def pair(host, guest):
    first, second = host.manager(), guest.manager()
    asked = await second.says(f"/admin pair code:{code_in(await first.says('/admin pair'))}")
    await second.presses("Confirm", asked)
    return first, second


@pytest.mark.full_chatter
async def test_a_staked_showdown_between_the_platforms_runs_to_the_end(both):
    guild, group = both
    ana, ben = guild.member("Ana"), group.member("Ben")
    await ben.says("/daily")
    await pair(guild, group)
    assert len(guild.news("A Telegram chat has joined")) == len(group.news("has joined another's hall")) == 1

    match = await ana.opens("/showdown new stake:100 timeout:5m turns:10")
    await ben.presses("Join for 100")
    assert [seen.pinged for club in both for seen in club.news("begins")] == [{ana.account}, {ben.account}]
    await guild.restart()
    for player in (ana, ben):
        await seal_first_preset(player, player.club.card(match))
    while (view := await guild.view(match))["phase"] != "finished":  # Typed, which draws fewer pictures.
        await ana.says("/showdown plan pass")
        await ben.whispers("/showdown plan pass")
        assert (await guild.view(match))["rev"] > view["rev"]

    assert [await ana.balance(), await ben.balance()] == [900 + view["payouts"][0], 1000 + view["payouts"][1]]
    for player in (ana, ben):
        [result] = [seen for seen in player.club.channel if "Verify" in seen.buttons]
        assert result.picture
        assert "Ana" in result.text or "Ben" in result.text
        assert "check out" in (await player.presses("Verify", result)).text


async def test_a_tournament_with_entrants_from_both_runs_to_the_end(both):
    guild, group = both
    _, mod = await pair(guild, group)
    await mod.says("/tournament new name:Both game:rocket fee:50")
    people = [*guild.members("Ana", "Cy"), *group.members("Ben", "Dee")]
    for person in people:
        await person.presses("Join for 50", person.club.said("Seeding commitment")[-1])
    players = dict(zip((each["addr"] for each in (await cup(guild))["entrants"]), people, strict=True))
    await mod.says("/tournament start")
    for club in both:
        called = set().union(*(seen.pinged for seen in club.news("Round 1")))
        assert called == {person.account for person in people if person.club is club}
    await guild.wait(0)
    first = await guild.view(open_tables(await cup(guild))[0]["match"])
    assert first["deadline"] - guild.clock.now() <= 5 * MINUTE  # The clock began once both chats were told.

    loads = iter(["Safe", "Bold"] * 20)
    while (view := await cup(guild))["phase"] == "running":
        player = players[(await guild.view(open_tables(view)[0]["match"]))["awaited"][0]]
        table = await player.presses("Where do I play next?", player.club.said("being played")[-1])
        await player.presses(next(loads), table)
    prizes = {row["addr"]: row["prize"] for row in view["standings"]}
    assert sum(prizes.values()) == 200
    assert [await player.balance() for player in people] == [950 + prizes[addr] for addr in players]
    assert all(club.news("Won by")[0].picture for club in both)


async def test_a_reminder_reaches_only_the_chat_that_its_player_is_in(both):
    guild, group = both
    await pair(guild, group)
    ana, ben = guild.member("Ana"), group.member("Ben")
    match = await ana.opens("/showdown new timeout:5m")
    await ben.says(f"/showdown join match:{match}")
    await ana.says("/showdown plan pass")
    await guild.wait(4 * MINUTE + 30)
    assert guild.news("is waiting for you") == []
    assert [seen.pinged for seen in group.news("is waiting for you")] == [{ben.account}]


@pytest.mark.full_chatter
async def test_private_calls_survive_pairing_and_their_buttons_work_from_the_other_platform(both):
    guild, group = both
    ana, ben = guild.member("Ana"), group.member("Ben")
    await ben.balance()
    await ben.whispers("/notify dm")
    await pair(guild, group)
    match = await ana.opens("/showdown new timeout:5m")
    await ben.says(f"/showdown join match:{match}")
    [call] = [seen for seen in ben.direct_messages() if "it is your move" in seen.text]
    await seal_first_preset(ben, call)
    assert len((await guild.view(match))["awaited"]) == 1


async def test_an_unpaired_chat_hears_no_more_and_its_old_buttons_lead_nowhere(both):
    guild, group = both
    _, mod = await pair(guild, group)
    ana, ben = guild.member("Ana"), group.member("Ben")
    await ben.says("/daily")
    match = await ben.opens("/rocket new bid:50")
    card = group.card(match)
    await mod.presses("Unpair this chat", await mod.says("/admin unpair"))
    assert len(guild.news("A Telegram chat has left")) == len(group.news("starts afresh")) == 1

    heard = [seen.text for seen in group.channel]
    await ana.presses("Safe", guild.card(match))
    assert "Ana" in guild.card(match).text
    assert [seen.text for seen in group.channel] == heard
    assert "no such match" in (await group.member("Cy").presses("Safe", card)).text
    assert await ben.balance() == 1000


def thread_names(guild):
    return [each.name for each in guild.env.backend.channels.values() if each.name != "games"]


async def test_a_mirrored_table_has_a_thread_named_after_its_match(both):
    guild, group = both
    _, mod = await pair(guild, group)
    await mod.says("/tournament new game:rocket")
    for person in guild.members("Ana", "Cy"):
        await person.says("/tournament join")
    await mod.says("/tournament start")
    assert thread_names(guild) == [f"🎲 {open_tables(await cup(guild))[0]['match']}"]


async def test_a_cup_opens_no_table_in_its_home_chat_once_that_is_unpaired(both):
    guild, group = both
    founder, mod = await pair(group, guild)
    await mod.says("/tournament new game:rocket")
    for person in group.members("Ben", "Dee"):
        await person.says("/tournament join")
    await mod.presses("Unpair this chat", await mod.says("/admin unpair"))
    await founder.says("/tournament start")
    assert open_tables(await cup(guild))
    assert thread_names(guild) == []


async def test_linking_by_buttons_makes_one_wallet_and_one_seat(both):
    guild, group = both
    await pair(guild, group)
    here, there = guild.member("Ana"), group.member("Anya")
    await there.says("/daily")
    await here.balance()
    issued = await here.says("/link")
    assert issued.private
    assert "other account" in (await here.presses("Continue", issued)).text
    await there.presses("Enter a code", await there.whispers("/link"))
    asked = await there.types(code=code_in(issued).lower())
    assert "Is Ana on Discord you?" in asked.text
    await there.presses("Confirm", asked)
    asked = await here.presses("Continue", issued)
    assert "Is Anya on Telegram you?" in asked.text
    assert "are linked" in (await here.presses("Confirm", asked)).text

    assert await here.balance() == await there.balance() == 2100
    assert "You have had your daily" in (await here.says("/daily")).text
    match = await here.opens("/showdown new")
    assert "already" in (await there.says(f"/showdown join match:{match}")).text


async def test_a_link_code_typed_in_a_group_is_not_used(both):
    guild, group = both
    here, there = guild.member("Ana"), group.member("Anya")
    code = code_in(await here.says("/link"))
    assert "Everyone can read" in (await there.says(f"/link {code}", openly=True)).text
    assert "Is Ana on" in (await group.member("Cy").whispers(f"/link {code}")).text


async def test_export_and_erasure_work_on_each_platform(chat):
    ana = chat.member("Ana")
    await ana.says("/daily")
    export = await ana.says("/mydata")
    assert export.private
    held = json.loads(export.files["playhall-data.json"])
    assert ([each["id"] for each in held["accounts"]], held["halls"][0]["balance"]) == ([ana.account], 1100)
    asked = await ana.says("/forgetme")
    assert "One keyed hash" in asked.text
    assert "You are erased" in (await ana.presses("Confirm", asked)).text
    assert await ana.balance() == 0


async def test_games_in_private_spans_halls_with_those_waiting_on_me_first(group):
    other = group.another_group()
    ana, ben, cy = group.member("Ana"), group.member("Ben"), other.member("Cy")
    waiting = await ben.opens("/showdown new")
    await ana.says(f"/showdown join match:{waiting}")
    idle = await cy.opens("/rocket new")
    await ana.visiting(other).presses("Safe", other.card(idle))

    listed = await ana.whispers("/games")
    assert listed.buttons == [waiting, idle]
    assert listed.text.count("👉") == 1
    assert "former player" not in listed.text
    assert "Ben" in (await ana.presses(waiting, listed)).text

    other.group.remove(ana.user)
    assert (await ana.whispers("/games")).buttons == [waiting]
    assert "Games are played in a group" in (await ana.presses(idle, listed)).text
