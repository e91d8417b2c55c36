"""Leagues over weeks, and series over months, as their players see them."""

import os
from datetime import UTC, datetime

import pytest

from core.machines.machine import Move
from core.machines.refusals import Refusal
from core.matches.match import match_ref
from core.tournaments.cup import Terms
from core.tournaments.series import next_edition
from tests.bots.features.pairing.test_across_platforms import pair
from tests.clubs.club import DAY, HOUR, MINUTE

from .test_cups import cup, cups, open_tables, play_table, started

WEEK = 7 * DAY
IS_FULL_SIZE = bool(os.environ.get("PLAYHALL_TEST_FULL_CUPS"))
PLAYERS = 12 if IS_FULL_SIZE else 4
ROUNDS = PLAYERS - 1
# The weeks that two players miss. The second misses one more than is forgiven.
FORGIVEN, TOO_MANY = ((2, 9), (1, 4, 8)) if IS_FULL_SIZE else ((1, 2), (1, 2, 3))


async def test_a_league_runs_week_by_week_with_absences_through_restarts_on_both_platforms(both):
    """`make cups` runs it with twelve players, for eleven weeks."""
    guild, group = both
    mod, _ = await pair(guild, group)
    await mod.says("/tournament new name:Winter game:rocket format:roundrobin every:7d fee:50")
    people = [
        *guild.members(*(f"D{n}" for n in range(PLAYERS // 2))),
        *group.members(*(f"T{n}" for n in range(PLAYERS // 2))),
    ]
    for person in people:
        await person.says("/tournament join")
    players = dict(zip((each["addr"] for each in (await cup(guild))["entrants"]), people, strict=True))
    await mod.says("/tournament start")
    view = await cup(guild)
    start, (twice, thrice) = view["nextRoundAt"] - WEEK, (next(iter(players)), list(players)[-1])
    assert (len(view["tables"]), len(open_tables(view)), view["timeout"], view["absences"]) == (
        PLAYERS * ROUNDS // 2,
        PLAYERS // 2,
        6 * DAY,
        2,
    )
    assert (
        f"Round {ROUNDS} of {ROUNDS}" in (await people[1].says(f"/tournament fixtures round:{ROUNDS}")).text
    )

    for week in range(1, PLAYERS):
        absent = {twice: FORGIVEN, thrice: TOO_MANY}
        tables = open_tables(await cup(guild))
        results = len(guild.news(" beat ") + guild.news("Tied"))
        assert {table["round"] for table in tables} == {week}
        for table in tables:
            here = [addr for addr in table["players"] if week not in absent.get(addr, ())]
            for addr in here:
                await getattr(players[addr], "whispers", players[addr].says)("/rocket load 60 30")
        if week == ROUNDS // 2 + 2:  # Days before the round is over.
            assert len(guild.news(" beat ") + guild.news("Tied")) > results
        if week % 3 == 2:
            await guild.restart()
        await guild.wait(start + week * WEEK - guild.clock.now())

    view = await cup(guild)
    statuses = {each["addr"]: (each["status"], each["noShows"]) for each in view["entrants"]}
    assert (view["phase"], statuses[twice], statuses[thrice]) == ("finished", ("playing", 2), ("no_show", 3))
    assert players[thrice].account in group.news("did not turn up, and is out")[0].pinged
    assert players[twice].account in guild.news("Misses still allowed: 1")[-1].pinged
    assert sum(row["prize"] for row in view["standings"]) == 50 * PLAYERS
    for row in view["standings"]:
        assert row["points"] == row["won"] + row["drawn"] / 2
        assert await players[row["addr"]].balance() == 950 + row["prize"]
    assert len({row["played"] for row in view["standings"]}) == 1


async def test_a_postponed_table_gets_its_time_and_holds_up_no_other(console):
    players = await started(console, "game:rocket format:roundrobin every:7d", 4)
    late, other = open_tables(await cup(console))
    deadline, admin = (await console.view(late["match"]))["deadline"], console.manager()
    await admin.presses("Organise…")
    picker = await admin.presses("Postpone a table")
    label = " – ".join(players[addr].name for addr in late["players"])
    assert label in picker.buttons
    await admin.presses(label)
    await admin.presses("3 days")
    assert (await console.view(late["match"]))["deadline"] == deadline + 3 * DAY
    await play_table(console, players, other)
    await console.wait(WEEK)
    assert [table["round"] for table in open_tables(await cup(console))] == [1, 2, 2]
    assert (await players[late["players"][0]].says("/tournament next")).data["id"] == late["match"]


async def test_a_call_states_no_deadline_later_than_the_real_one(group):
    """The group's budget holds the call back, and the table neither closes nor promises more meanwhile."""
    mod, people = group.manager(), group.members("Ana", "Ben")
    await mod.says("/tournament new game:shootout")
    for person in people:
        await person.whispers("/help")
        await person.says("/tournament join")
    mod.user.say(group.group, "/tournament start")
    await group.poll()
    [match] = group.matches()
    stated = (await group.view(match))["deadline"]
    assert stated == int(group.clock.now()) + 5 * MINUTE
    group.clock.advance(7 * MINUTE)
    await group.app.scheduler.fire_due(in_order=True)
    assert (await group.view(match))["round"] == 1
    called = int(group.clock.now())
    await group.settle()
    assert 0 <= (await group.view(match))["deadline"] - called - 5 * MINUTE <= group.clock.now() - called
    assert group.news("Time for your first move, from now: 5 minutes")


@pytest.mark.parametrize(
    ("repeat", "first", "days"),
    [
        ("fortnightly", "2027-01-08", ["01-22", "02-05", "02-19"]),
        ("monthly", "2027-01-08", ["02-12", "03-12", "04-09"]),
        ("monthly", "2027-01-29", ["02-26", "03-26", "04-30"]),
        ("monthly", "2027-11-22", ["12-27", "01-24", "02-28"]),
    ],
)
def test_a_series_keeps_its_weekday_and_a_fifth_becomes_the_last(repeat, first, days):
    start = int(datetime.fromisoformat(f"{first}T19:00Z").timestamp())
    terms, found = Terms("Cup", "any", 45, start=start, repeat=repeat, local_time=19 * HOUR), []
    for _ in days:
        terms = next_edition(terms, terms.start)
        found.append(f"{datetime.fromtimestamp(terms.start, UTC):%m-%d %H}")
    assert found == [f"{day} 19" for day in days]


async def test_a_series_that_nobody_enters_says_nothing_and_rests_until_it_is_resumed(console):
    admin = console.manager()
    await admin.says("/tournament new name:Nightly game:rocket start:in 2h repeat:daily")
    before = len(console.channel)
    await console.wait(10 * DAY)
    assert [view["endReason"] for view in await cups(console)] == ["unentered"] * 3 + ["resting"]
    posted = [seen for seen in console.channel[before:] if not seen.source.is_edit]
    assert ["Seeding commitment" in seen.text for seen in posted] == [True] * 3 + [False]
    assert "rests until you resume" in posted[-1].text and posted[-1].pinged
    await console.restart()
    assert (await console.member("ana").says("/tournament resume")).refusal == "not_allowed"
    await admin.says("/tournament resume")
    newest = (await cups(console))[-1]
    assert newest["phase"] == "signup" and 0 < newest["startAt"] - console.clock.now() <= DAY
    assert (await admin.says("/tournament resume")).refusal == "wrong_phase"


async def test_a_series_bonus_is_paid_while_the_house_can_and_not_ahead_of_time(console):
    admin, (ana, ben) = console.manager(), console.members("ana", "ben")
    await ana.says("/shootout duel stake:1000")
    await ben.says("/shootout join")
    await ben.says("/shootout forfeit")
    house = (await admin.says("/admin house")).data["balance"]
    bonus = house * 2 // 5
    await admin.says(f"/tournament new game:rocket start:in 2h repeat:daily checkin:0s seriesbonus:{bonus}")
    for player in (ana, ben):
        await player.says("/tournament join")
    await admin.says("/tournament start")
    assert [view["bonus"] for view in await cups(console)] == [bonus, 0]
    for player in (ana, ben):
        await player.says("/rocket load 60 30")
    await console.wait(2 * HOUR)
    second = (await cups(console))[1]
    for player in (ana, ben):
        await player.says(f"/tournament join {second['id']}")
    await console.wait(DAY)
    assert [(view["bonus"], view["phase"]) for view in await cups(console)][1:] == [
        (bonus, "running"),
        (0, "signup"),
    ]


async def test_someone_a_little_late_is_asked_before_paying_for_the_next_edition(club):
    mod, (ana, ben, late) = club.manager(), club.members("Ana", "Ben", "Late")
    await mod.says("/tournament new name:Friday game:rocket fee:50 start:in 10m repeat:weekly checkin:0s")
    for player in (ana, ben):
        await player.says("/tournament join")
    await club.wait(11 * MINUTE)
    asked = await late.says("/tournament join")
    assert "has started already" in asked.text and await late.balance() == 1000
    await late.presses("Join for 50", await late.says("/tournament join"))
    assert await late.balance() == 950


async def test_a_call_that_goes_out_after_the_clock_has_started_takes_no_time_back(direct):
    mod = direct.manager()
    await mod.says("/tournament new game:rocket")
    for name in ("Ana", "Ben"):
        await direct.member(name).says("/tournament join")
    await mod.says("/tournament start")
    [match] = direct.matches()
    await direct.wait(10 * MINUTE)  # Nothing is delivered in this club.
    await mod.says(f"/tournament postpone {match} 1h")
    hall = (await direct.app.services.store.load(match_ref(match))).hall
    with pytest.raises(Refusal):
        await direct.app.services.engine.submit(hall, match_ref(match), Move("start_clock"))
    assert (await direct.view(match))["deadline"] == direct.clock.now() + 65 * MINUTE


async def test_a_modes_longer_game_still_fits_in_the_period(console):
    view = (await console.manager().says("/tournament new mode:hearts format:swiss every:7d")).data
    assert view["timeout"] == 12 * HOUR
