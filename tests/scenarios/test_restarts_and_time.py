"""Restarts, outages and deadlines."""

import asyncio
import time

import pytest

from tests.clubs import TelegramClub
from tests.clubs.club import DAY, HOUR, MINUTE
from tests.waiting import eventually


async def dice_table(club):
    players = club.members("Ana", "Ben", "Cy")
    match = await players[0].opens("/dice new stake:100")
    for player in players[1:]:
        await player.presses("Sit")
    return match, players


async def test_a_restart_with_redis_emptied_keeps_what_was_sealed(club):
    match, (ana, ben, cy) = await dice_table(club)
    await ana.presses("Call 3")
    await ben.presses("Call 4")
    await club.restart()
    await cy.presses("Call 3")
    view = await club.view(match)
    assert view["round"] == 2
    assert max(view["misses"]) <= 3


async def test_sealed_loads_outlive_a_real_redis_being_emptied(stored):
    ana, ben, cy = stored.members("ana", "ben", "cy")
    await ana.says("/rocket new bid:50")
    await ben.says("/rocket join 71 41")
    await cy.says("/rocket join 72 42")
    await stored.restart()
    await stored.empty_live()
    flights = (await ana.says("/rocket start 73 43")).data["result"]["flights"]
    assert {flight["name"]: flight["fuel"] for flight in flights} == {"ben": 71, "cy": 72, "ana": 73}


async def test_a_two_day_old_button_works_after_a_restart(club):
    await club.manager().says("/admin set lobby_expiry 5d")
    ana, ben = club.members("Ana", "Ben")
    await ana.says("/rocket new bid:50")
    card = club.card()
    await club.wait(2 * DAY)
    await club.restart()
    assert "Sealed: fuel" in (await ben.presses("Safe", card)).text
    assert await ben.balance() == 950


@pytest.mark.full_chatter
async def test_a_button_for_an_earlier_round_explains_itself_and_changes_nothing(chat):
    match, players = await dice_table(chat)
    [first_call] = chat.news("call the die")
    for player in players:
        await player.presses("Call 3", first_call)
    await chat.restart()
    before = await chat.view(match)
    assert "another round" in (await players[0].presses("Call 4", first_call)).text
    assert await chat.view(match) == before


@pytest.mark.parametrize("noticed_by", ["the timer", "a move"])
async def test_nobody_loses_time_to_an_outage(chat, noticed_by):
    ana, ben = chat.members("Ana", "Ben")
    match = await ana.opens("/rocket new bid:50")
    await chat.wait((await chat.view(match))["timeoutAt"] - 3 * MINUTE - int(chat.clock.now()))
    await chat.stop()
    chat.clock.advance(20 * MINUTE)
    back_at = int(chat.clock.now())
    await chat.start()
    if noticed_by == "a move":
        assert "Sealed: fuel" in (await ben.presses("Safe", chat.card())).text
    await chat.settle()
    await chat.restart()

    assert (await chat.view(match))["timeoutAt"] == back_at + 3 * MINUTE
    assert len(chat.news("gets 20 minutes back")) == 1
    await chat.wait(2 * MINUTE)
    assert not chat.said("expired")
    await chat.wait(MINUTE)
    assert len(chat.news("expired")) == 1


async def test_a_move_decided_from_a_redis_that_outlived_the_outage_is_extended_first(server_settings):
    async with TelegramClub(server_settings) as club:
        ana, ben = club.members("Ana", "Ben")
        match = await ana.opens()
        deadline = (await club.view(match))["timeoutAt"]
        await club.restart(away=HOUR)
        await ben.presses("Safe", club.card())
        assert f"{match} gets 1 hour back" in club.channel[1].text
        assert (await club.view(match))["timeoutAt"] == deadline + HOUR


async def test_a_short_gap_moves_no_clock(chat):
    match = await chat.member("Ana").opens()
    before = await chat.view(match)
    await chat.restart(away=25)
    assert await chat.view(match) == before


async def test_a_deadline_fires_once_though_the_event_loop_stalls_across_it(group):
    match = await group.member("Ana").opens("/rocket new bid:50")
    await group.wait((await group.view(match))["timeoutAt"] - 2 - group.clock.now())
    group.clock.run()
    group.app.start()
    await asyncio.sleep(0.1)
    time.sleep(5)  # noqa: ASYNC251 (the stall is the point)
    await eventually(lambda: group.news("expired") and not group.owed())
    assert len(group.news("expired")) == 1
    assert await group.member("Ben").balance() == 1000


async def test_the_running_scheduler_plays_house_bots_at_once(console):
    console.app.start()
    ana = console.member("ana")
    match = await ana.opens("/rocket new")
    await ana.presses("Add bot")
    await eventually(
        lambda: [seat["loaded"] for seat in console.card(match).data["players"]] == [False, True]
    )


async def test_the_card_is_still_updated_a_day_after_the_last_interaction(chat):
    await chat.member("Ana").says("/rocket new")
    if hasattr(chat, "env"):
        await chat.env.advance_time(DAY)
    await chat.wait(DAY)
    assert "expired" in chat.channel[0].text
    assert chat.channel[0].buttons == []


@pytest.mark.full_chatter
async def test_a_player_who_has_gone_times_out_and_the_rest_finish(club):
    match, (ana, ben, cy) = await dice_table(club)
    for _ in range(2):
        await ana.presses("Call 3")
        await ben.presses("Call 3")
        await club.wait(5 * MINUTE)
    assert club.news("is waiting for you")[0].pinged == {cy.account}
    assert (await club.view(match))["payouts"] == [135, 135, 0]
    assert "30 chips" in (await club.manager().says("/admin house")).text


async def test_anyone_may_claim_a_deadline_that_has_passed(console):
    ana, ben = console.members("ana", "ben")
    await ana.says("/rocket new bid:50")
    assert (await ben.says("/claim")).refusal == "too_early"
    console.clock.advance(DAY)
    assert (await ben.says("/claim")).data["endReason"] == "expired"
    assert len(console.news("expired")) == 1
    assert await ana.balance() == 1000
