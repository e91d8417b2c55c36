"""Time away, at slow tables in tournaments and out of them."""

import pytest

from core.players.away import seconds_left
from tests.bots.features.tournaments.test_cups import cup, open_tables, started
from tests.clubs.club import DAY, HOUR


async def duel(club, ana, ben, turn="1d"):
    match = await ana.opens(f"/shootout duel timeout:{turn}")
    await ben.says(f"/shootout join match:{match}")
    return match


async def left(club, match):
    return (await club.view(match))["deadline"] - int(club.clock.now())


async def test_it_stops_a_slow_clock_through_a_restart_and_the_opponent_is_told_once(club):
    ana, ben = club.members("Ana", "Ben")
    match = await duel(club, ana, ben)
    deadline = (await club.view(match))["deadline"]
    await club.wait(HOUR)
    await ana.presses("5 days", await ana.says("/away"))
    assert abs((await club.view(match))["deadline"] - deadline - 5 * DAY) < 10
    await club.restart()
    await club.wait(2 * DAY)
    await ana.says("/away 4d")
    await club.wait(4 * DAY)
    [told] = club.news("is away until")
    assert (len(told.pinged), club.news("is waiting for you")) == (1, [])
    assert abs(await left(club, match) - 23 * HOUR) < 60
    assert (await ben.says(f"/verify match:{match}")).refusal is None


@pytest.mark.parametrize("ending", ["/away off", "/shootout kick curler-left match:{quick}", "/rocket new"])
async def test_coming_back_or_any_move_ends_it_everywhere_and_a_quick_table_never_stops(console, ending):
    ana, ben = console.members("ana", "ben")
    slow = await duel(console, ana, ben)
    quick = await duel(console, ana, ben, "59m")
    await ana.says("/away 5d")
    assert (await left(console, slow), await left(console, quick)) == (6 * DAY, 59 * 60)
    await console.wait(600)
    await ana.says(ending.format(quick=quick))
    assert await left(console, slow) == DAY
    assert (await ana.says("/away off")).refusal == "wrong_phase"
    assert (await ana.says("/away 13d")).data["left"] == DAY - 600


@pytest.mark.parametrize(
    ("opening", "joining", "sealing"),
    [
        ("/shootout duel timeout:1d", "/shootout join", "/shootout kick curler-left"),
        ("/showdown new timeout:1d", "/showdown join", "/showdown plan pass"),
    ],
)
async def test_where_someone_has_sealed_it_starts_with_the_next_turn(console, opening, joining, sealing):
    ana, ben = console.members("ana", "ben")
    match = await ana.opens(opening)
    await ben.says(joining)
    await ben.says(sealing)
    await ana.says("/away 5d")
    assert await left(console, match) == DAY
    await console.wait(DAY + HOUR)
    assert (await console.view(match))["round"] == 2
    assert abs(await left(console, match) - (5 * DAY - HOUR)) <= 300
    assert (await ben.says(f"/verify {match}")).data["verified"]


async def test_a_deadline_does_not_come_forward_past_an_opponents_timelock(console):
    ana, ben = console.members("ana", "ben")
    match = await ana.opens("/showdown new timeout:1d")
    await ben.says("/showdown join")
    await ana.says("/away 5d")
    assert (await ben.says(f"/showdown commit hash:{'ab' * 32} locked:copy")).refusal is None
    await ana.says("/away off")
    assert await left(console, match) == 6 * DAY
    await ana.says("/showdown surrender")


@pytest.mark.parametrize(("name", "days"), [("roundrobin", 16), ("swiss", 7)])
async def test_it_holds_a_leagues_later_tables_too_but_no_swiss_past_its_round(console, name, days):
    await console.member("p0").says("/away 10d")
    await started(console, f"game:rocket format:{name} every:7d", 2)
    [table] = open_tables(await cup(console))
    assert await left(console, table["match"]) == days * DAY


async def test_fourteen_days_in_any_ninety(console):
    ana = console.member("ana")
    assert (await ana.says("/away 15d")).refusal == "out_of_range"
    await ana.says("/away 10d")
    await console.wait(20 * DAY)
    refused = await ana.says("/away 5d")
    assert refused.refusal == "out_of_range" and "left: 4 days" in refused.text
    assert [seconds_left([(0, 10 * DAY)], day * DAY) // DAY for day in (85, 86, 200)] == [4, 14, 14]
