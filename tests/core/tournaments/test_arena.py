"""An arena's points, pairing, sides and end."""

from collections import Counter

import pytest

from core.machines.refusals import Refusal
from core.tournaments.arena import REMATCH_SECONDS
from core.tournaments.arena_scores import points_by_game

from .driving import FEE, Hall


def pairs(hall):
    return sorted(map(sorted, hall.tables.values()))


def test_points_double_after_two_wins_until_a_game_is_not_won():
    assert points_by_game("WWWWDWWLWDMWW") == [2, 2, 4, 4, 2, 2, 2, 0, 2, 1, 0, 2, 2]


def test_the_free_meet_their_nearest_and_not_their_last_opponent():
    hall = Hall(4, format="arena")
    assert pairs(hall) == [["p0", "p1"], ["p2", "p3"]]
    hall.win("p0")
    assert pairs(hall) == [["p2", "p3"]]
    hall.win("p3")
    assert pairs(hall) == [["p0", "p3"], ["p1", "p2"]]
    hall.win("p0")
    hall.wait(REMATCH_SECONDS)  # Nobody else came free.
    assert pairs(hall) == [["p0", "p3"], ["p1", "p2"]]


def test_a_no_show_loses_and_rests_and_comes_back_without_a_second_fee():
    hall = Hall(2, format="arena")
    hall.miss("p1")
    assert (hall.status("p1"), hall.tables, hall.rows["p1"]["lost"]) == ("resting", {}, 1)
    hall.move("p1", "join")
    hall.move("p1", "leave")
    hall.move("p1", "join")
    assert (pairs(hall), hall.gain("p1"), hall.rows["p0"]["points"]) == ([["p0", "p1"]], -FEE, 4)
    hall.order("drop", "p1")
    with pytest.raises(Refusal):
        hall.move("p1", "join")


def test_a_table_open_at_the_end_counts_and_none_opens_in_the_last_minute():
    hall = Hall(4, format="arena")
    hall.wait(1800 - 60)
    hall.win("p0")
    hall.wait(600)
    assert (hall.state.phase, pairs(hall)) == ("running", [["p2", "p3"]])
    hall.win("p2")
    assert (hall.state.phase, hall.gain("p0"), hall.gain("p2")) == ("finished", 100, 100)


def test_a_correction_scores_the_streak_again():
    hall = Hall(2, format="arena")
    hall.win("p0")
    hall.win("p0")
    third = hall.table_of("p0")
    hall.win("p1")
    hall.order("award", "p0", match=third)
    assert [(row["form"], row["points"]) for row in hall.view["standings"]] == [("WWW", 8), ("LLL", 0)]


def test_named_sides_stay_level_and_the_winners_split_the_pool_by_points():
    hall = Hall(13, format="arena", teams=["Red", "Blue"])
    hall.move("late", "join")
    side = {each.player: each.side for each in hall.state.entrants}
    assert Counter(side.values()) == {"Red": 7, "Blue": 7}
    while hall.state.phase == "running":
        assert all(side[first] != side[second] for first, second in hall.tables.values())
        hall.wait(200)
        hall.play_round(
            lambda seated: min(seated, key=lambda each: (side[each] != "Red" or each == "p0", each))
        )
    red, points = hall.view["sides"][0], {player: row["points"] for player, row in hall.rows.items()}
    assert (red["team"], red["points"]) == ("Red", sum(sorted(map(points.get, red["players"]))[-5:]))
    total = sum(map(points.get, red["players"]))
    for player, row in hall.rows.items():
        assert abs(row["prize"] - (side[player] == "Red") * 14 * FEE * row["points"] / total) < 1
    assert sum(row["prize"] for row in hall.rows.values()) == 14 * FEE


def test_one_that_nobody_played_in_gives_the_fees_back():
    hall = Hall(2, format="arena")
    hall.miss("p0", "p1")
    hall.wait(1800)
    assert (hall.view["endReason"], hall.gain("p0")) == ("no_games", 0)


def test_its_state_keeps_only_the_latest_tables():
    hall = Hall(8, format="arena")
    for _ in range(50):
        hall.play_round()
        hall.wait(REMATCH_SECONDS)
    assert hall.state.tables_opened > 200 and len(hall.state.ties) <= 12
