from collections import Counter
from datetime import date, datetime
from itertools import product

import pytest

from core.games.shootout.challenge import day, keeper
from core.games.shootout.challenge.calendar import CalendarMachine, new_day
from core.games.shootout.challenge.habits import HABITS, SIDES, Kick, likelihood, next_dive
from core.games.shootout.challenge.refs import calendar_ref
from core.machines.chance import Draws, MatchSecret, digest
from core.machines.machine import Context, Move
from core.machines.refusals import Refusal
from tests.balance.challenge import PlayedDay, in_turn


@pytest.mark.parametrize(
    ("habit", "usual"),
    [
        ("favours_left", "left"),
        ("favours_middle", "middle"),
        ("favours_right", "right"),
        ("avoids_left", "middle right"),
        ("avoids_middle", "left right"),
        ("avoids_right", "left middle"),
        ("follows_kick", "left"),
        ("mirrors_kick", "right"),
        ("avoids_kick", "middle right"),
        ("never_twice", "left middle"),
        ("sweeps_right", "left"),
        ("sweeps_left", "middle"),
    ],
)
def test_after_a_kick_left_and_a_dive_right_he_keeps_to_his_habit_nine_times_in_ten(habit, usual):
    draws = Draws(habit)
    dives = Counter(next_dive(habit, Kick("left", "right", "goal"), draws) for _ in range(1500))
    assert set(dives) == set(SIDES)
    for side in usual.split():
        assert dives[side] / 1500 == pytest.approx(0.9 / len(usual.split()), abs=0.04)


def test_every_habit_comes_up_and_can_be_told_from_its_report():
    secrets = [digest(number) for number in range(100)]
    assert set(map(keeper.habit_of, secrets)) == set(HABITS)
    for secret in secrets:
        report = keeper.scouting_report(secret)
        assert len(report) == 10
        assert max(HABITS, key=lambda habit: likelihood(habit, report)) == keeper.habit_of(secret)


def test_his_dive_never_depends_on_the_kick_that_it_meets():
    last = Kick("left", "right", "goal")
    for habit, seed in product(HABITS, map(digest, range(10))):
        assert len({keeper.face(habit, last, side, seed)[0].dive for side in SIDES}) == 1


def test_each_player_has_draws_of_their_own():
    today = PlayedDay(0)
    runs = [today.play(f"p{number}", in_turn(["left"] * 5)) for number in range(20)]
    assert len({tuple(kick["dive"] for kick in run) for run in runs}) > 3


def test_a_full_day_refuses_newcomers_but_lets_its_players_finish(monkeypatch):
    monkeypatch.setattr(day, "MOST_PLAYERS", 1)
    today = PlayedDay(0)

    def kick(state, player, at):
        args = {"side": "left", "at": at, "nonce": "", "channel": "here"}
        return today.machine.apply(state, Move("kick", player, args), today.context).state

    state = kick(kick(today.state, "ana", 0), "ana", 1)
    with pytest.raises(Refusal, match="table_full"):
        kick(state, "ben", 0)


def moment(text):
    return int(datetime.fromisoformat(text).timestamp())


@pytest.mark.parametrize(
    ("now", "zone", "latest", "today", "ends"),
    [
        ("2027-01-15T23:59:59Z", "UTC", None, "2027-01-15", "2027-01-16T00:00Z"),
        ("2027-01-15T16:00Z", "Asia/Tokyo", "2027-01-15", "2027-01-16", "2027-01-16T15:00Z"),
        ("2027-03-28T00:30Z", "Europe/Madrid", None, "2027-03-28", "2027-03-28T22:00Z"),  # Of 23 hours.
        ("2026-09-05T12:00Z", "America/Santiago", None, "2026-09-05", "2026-09-06T04:00Z"),  # No midnight.
        ("2027-01-15T16:00Z", "America/Lima", "2027-01-15", "2027-01-16", "2027-01-17T05:00Z"),  # Moved west.
    ],
)
def test_a_day_follows_the_halls_calendar(now, zone, latest, today, ends):
    assert new_day(moment(now), zone, latest) == {"day": today, "endsAt": moment(ends)}


@pytest.mark.parametrize(
    ("runs", "streak"),
    [
        ([(-3, -1)], 3),
        ([(-3, -2)], 0),
        ([(-9, -4), (-3, -1)], 9),
        ([(-2, -1), (-9, -4)], 2),
        ([(-2, 0), (-5, -1)], 6),
        ([(0, 1)], 1),  # From a hall that is a day ahead.
    ],
)
def test_streaks_join_where_they_meet(runs, streak):
    machine, state, today = CalendarMachine(), None, date(2027, 1, 15).toordinal()
    context = Context(calendar_ref("hall"), "hall", 0, MatchSecret(digest("secret")))
    for first, last in runs:
        played = Move("played", args={"first": today + first, "last": today + last})
        state = machine.apply(state, played, context).state
    [opening] = machine.apply(state, Move("open", args={"day": "2027-01-15", "endsAt": 1}), context).sends
    assert opening.move.args["streak"] == streak
