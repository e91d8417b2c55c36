"""How many messages a match posts, who is called and when, and what the `chatter` setting changes."""

import sqlite3
from contextlib import closing
from unittest.mock import AsyncMock

import pytest
from sqlalchemy import delete

from bots.dispatch.sending import MessageGone
from bots.settings.model import Settings
from core.matches.telling import CALL_AFTER_SECONDS
from storage.sql.tables import cards
from tests.bots.features.pairing.test_across_platforms import pair
from tests.clubs import ConsoleClub
from tests.clubs.club import MINUTE
from tests.paths import ROOT
from tests.released.make import KEY

THINKING = 20


class Watched:
    """Notes every message that the bot has had in a club's channel, though it be deleted since."""

    def __init__(self, club):
        self.club, self.posted, settle = club, {}, club.settle

        async def noting():
            await settle()
            self.posted |= {seen.source.id: seen for seen in club.channel}

        club.settle = noting


def whispers(player, line):
    return getattr(player, "whispers", player.says)(line)


async def race(club):
    host, *guests = club.members("Ana", "Ben", "Cy", "Dee")
    match = await host.opens("/rocket new")
    for player in guests:
        await player.presses("Safe", club.card())
    await club.wait(THINKING)
    await host.presses("Safe", club.card())
    return match


async def fight(club):
    ana, ben = club.members("Ana", "Ben")
    match = await ana.opens("/showdown new turns:10")
    await ben.presses("Join")
    for _ in range(10):
        await ana.presses("Pass", club.card(match))
        await club.wait(THINKING - 4)  # Telegram's budget for edits takes some of the rest.
        await ben.presses("Pass", club.card(match))
    return match


async def duel(club):
    ana, ben = players = club.members("Ana", "Ben")
    await whispers(ana, "/help"), await whispers(ben, "/help")
    match = await ana.opens("/shootout duel")
    await ben.presses("Accept")
    while (await club.view(match))["status"] == "playing":
        await club.wait(THINKING - 8)
        for player in players:
            for line in ("/shootout kick curler-left", "/shootout keep read"):
                await whispers(player, line)
    return match


async def pot(club):
    ana, ben = club.members("Ana", "Ben")
    await whispers(ben, "/help")
    match = await ana.opens("/shootout new pot:100 fee:1")
    for _ in range(3):
        await ben.presses("Join for 1", club.card(match))
        await whispers(ben, "/shootout kick curler-left")
        await whispers(ben, "/shootout forfeit")
    await club.manager().says(f"/admin void {match}")
    return match


async def dice(club):
    players = club.members("Ana", "Ben", "Cy")
    match = await players[0].opens("/dice new")
    for player in players[1:]:
        await player.says("/dice join")
    for player in players * 2:
        await whispers(player, "/dice call 3")
    return match


@pytest.mark.parametrize("play", [race, fight, duel, pot, dice])
async def test_a_match_of_prompt_players_posts_at_most_three_messages(chat, play):
    watched = Watched(chat)
    match = await play(chat)
    await chat.wait(MINUTE)
    assert (await chat.view(match))["status"] in ("finished", "cancelled")
    assert len(watched.posted) <= 3, [seen.text for seen in watched.posted.values()]


async def begun(club, options="timeout:5m", ana=None):
    ana, ben = ana or club.member("Ana"), club.member("Ben")
    await whispers(ana, "/help"), await whispers(ben, "/help")
    match = await ana.opens(f"/showdown new {options}")
    await ben.presses("Join")
    return ana, ben, match


def calls(club):
    return [seen.pinged for seen in club.channel if seen.pinged]


async def test_only_who_has_not_acted_is_called_and_the_call_goes_when_answered_even_after_a_restart(chat):
    ana, ben, match = await begun(chat)
    await ana.presses("Pass", chat.card(match))
    await chat.restart()
    assert calls(chat) == []
    await chat.wait(CALL_AFTER_SECONDS)
    assert calls(chat) == [{ben.account}]
    await chat.restart()
    await ben.presses("Pass", chat.card(match))
    assert calls(chat) == []


async def test_a_call_to_two_stands_until_both_have_acted_and_a_reminder_takes_its_place(chat):
    ana, ben, match = await begun(chat)
    await chat.wait(CALL_AFTER_SECONDS)
    assert calls(chat) == [{ana.account, ben.account}]
    await chat.wait(4 * MINUTE)
    assert [seen.text[0] for seen in chat.channel if seen.pinged] == ["⏰"]
    await ana.presses("Pass", chat.card(match))
    assert len(calls(chat)) == 1
    await ben.presses("Pass", chat.card(match))
    assert calls(chat) == []


async def test_a_slow_table_calls_at_once_but_not_whoever_began_the_turn(chat):
    ana, ben, match = await begun(chat, "timeout:1d")
    assert calls(chat) == [{ana.account}]
    await chat.wait(CALL_AFTER_SECONDS)
    assert calls(chat) == [{ana.account}, {ben.account}]
    await ben.presses("Pass", chat.card(match))
    await chat.wait(60 * MINUTE)
    await ana.presses("Pass", chat.card(match))
    assert calls(chat) == [{ben.account}]


async def test_a_private_call_waits_too(chat):
    ana = chat.member("Ana")
    await whispers(ana, "/help")
    await ana.says("/notify dm")
    _, ben, _ = await begun(chat, ana=ana)
    assert not [seen for seen in ana.direct_messages() if "your move" in seen.text]
    await chat.wait(CALL_AFTER_SECONDS)
    assert len([seen for seen in ana.direct_messages() if "your move" in seen.text]) == 1
    assert calls(chat) == [{ben.account}]


async def test_the_card_tells_the_last_turn(chat):
    ana, ben, match = await begun(chat)
    before = chat.card(match).text
    for player in (ana, ben):
        await whispers(player, "/showdown plan 1f:ahead")
    assert "moves" in chat.card(match).text
    assert "moves" not in before


@pytest.mark.parametrize(("chatter", "called"), [("normal", True), ("quiet", False)])
async def test_a_missed_deadline_is_announced(chat, chatter, called):
    await chat.manager().says(f"/admin set chatter {chatter}")
    await begun(chat)
    await chat.wait(MINUTE)
    assert bool(calls(chat)) == called
    await chat.wait(4 * MINUTE)
    assert len(chat.said("Time ran out")) == 1
    assert bool(calls(chat)) == called


async def test_a_challenge_is_told_at_once_even_in_a_quiet_hall_and_goes_when_accepted(chat):
    ana, ben = chat.members("Ana", "Ben")
    await ben.balance()
    await chat.manager().says("/admin set chatter quiet")
    await ana.says(f"/shootout duel {ben.mention} timeout:5m")
    assert calls(chat) == [{ben.account}]
    await ben.presses("Accept")
    assert calls(chat) == []


async def test_a_buried_card_comes_back_only_for_players_who_have_not_acted(group):
    ana, ben, match = await begun(group)
    first = group.card(match).source.id
    for _ in range(2):
        await group.chatter(ana, 10)
        await ben.says("/balance")  # Which shows the bot how far the chat has got.
        for player in (ana, ben):
            await player.presses("Pass", group.card(match))
    assert group.card(match).source.id == first
    await group.wait(CALL_AFTER_SECONDS)
    assert group.card(match).source.id != first


async def test_a_paired_chat_follows_turns_only_for_its_own_people_or_when_asked(both):
    guild, group = both
    await pair(guild, group)
    ana, ben = guild.members("Ana", "Ben")
    match = await ana.opens("/showdown new")
    assert "Join" in group.said(match)[-1].buttons

    await ben.presses("Join")
    await guild.wait(MINUTE)
    assert [seen.buttons for seen in group.said(match)] == [[]]
    await group.member("Cy").says(f"/show {match}")
    for player in (ana, ben):
        await player.presses("Pass", guild.card(match))
    assert "turn 2" in group.card(match).text
    assert calls(group) == []
    await ben.says("/showdown surrender")
    assert group.said("wins")

    match = await ana.opens("/showdown new timeout:5m")
    await (cy := group.member("Cy")).presses("Join", group.said(match)[-1])
    await guild.wait(MINUTE)
    assert (calls(guild), calls(group)) == ([{ana.account}], [{cy.account}])


async def test_a_released_hall_keeps_being_told_everything_and_a_new_one_is_not(settings, console, tmp_path):
    assert (await console.line("/admin set chatter")).data == {"chatter": "normal"}
    (old := tmp_path / "old").mkdir()
    with closing(sqlite3.connect(old / "playhall.db")) as database:
        database.executescript((ROOT / "tests/released/v0_1/store.sql").read_text(encoding="utf-8"))
    async with ConsoleClub(Settings(data=old, key=KEY)) as club:
        assert (await club.line("/admin set chatter")).data == {"chatter": "full"}
        await club.line("/admin set chatter quiet")
        await club.restart()
        assert (await club.line("/admin set chatter")).data == {"chatter": "quiet"}


@pytest.mark.parametrize("card", ["standing", "deleted", "never posted"])
async def test_a_result_against_house_bots_is_shown_once_whatever_became_of_its_card(
    console, monkeypatch, card
):
    ana = console.member("ana")
    match = await ana.opens("/rocket new")
    await ana.says("/bot")
    if card == "deleted":
        monkeypatch.setattr(
            console.app.announcer._senders["console"], "edit", AsyncMock(side_effect=MessageGone)
        )
    if card == "never posted":
        console.sql(delete(cards))
    await ana.says("/rocket start 60 30")
    results = [seen for seen in console.channel if seen.data.get("status") == "finished"]
    assert [seen.data["id"] for seen in results] == [match]
