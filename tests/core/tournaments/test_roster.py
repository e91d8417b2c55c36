"""Mending a roster, and the ends of a knockout."""

import pytest

from core.machines import ledger
from core.machines.refusals import Refusal

from .driving import FEE, Hall


def refusal_of(act, *args, **named):
    with pytest.raises(Refusal) as refused:
        act(*args, **named)
    return refused.value.why


def test_when_both_finalists_stay_away_those_who_played_share_the_whole_pool():
    hall = Hall(4)
    hall.play_round()
    hall.miss("p0", "p1")
    assert [(row["place"], row["prize"]) for row in hall.view["standings"]] == [(1, 200), (1, 200)]
    assert (hall.view["endReason"], hall.balances[ledger.house("h")]) == ("no_final", 0)


def test_a_match_for_third_place_parts_the_beaten_semi_finalists():
    hall = Hall(8, third=True)
    hall.play_round()
    hall.play_round()
    assert not any(each["knockedOut"] for each in hall.view["entrants"][:4])
    hall.win("p0")
    assert hall.state.phase == "running"
    hall.win("p3")
    places = [(row["addr"], row["place"], row["prize"]) for row in hall.view["standings"][:5]]
    assert places == [("p0", 1, 400), ("p1", 2, 240), ("p3", 3, 160), ("p2", 4, 0), ("p4", 5, 0)]


def test_adding_charges_nobody():
    paid, free = Hall(2, start=False), Hall(2, start=False, fee=0)
    for hall in (paid, free):
        hall.order("add", "new")
    assert (paid.events[-1].name, paid.state.index_of("new"), paid.gain("new")) == ("invited", None, 0)
    assert free.status("new") == "entered"


def test_a_substitute_takes_the_results_and_the_prize_but_a_refund_goes_to_whoever_paid():
    won, cancelled = Hall(4), Hall(4)
    for hall in (won, cancelled):
        hall.play_round()
        hall.order("replace", "p0", substitute="a")
        assert list(hall.tables.values()) == [["a", "p1"]]
    won.play_out()
    cancelled.order("cancel")
    assert (won.rows["a"]["won"], won.gain("a"), won.gain("p0")) == (2, 280, -FEE)
    assert (cancelled.gain("a"), cancelled.gain("p0")) == (0, 0)


@pytest.mark.parametrize("name", ["knockout", "double"])
def test_a_no_show_is_reinstated_until_the_next_table_has_begun(name):
    hall = Hall(4, format=name)
    hall.miss("p0")
    hall.win("p1")
    final = hall.table_of("p1", "p3")
    assert refusal_of(hall.order, "reinstate", "p0", begun=[final]) == "dependent_begun"
    hall.order("reinstate", "p0")
    assert list(hall.tables.values()) == [["p0", "p3"]]
    hall.play_out()
    assert hall.rows["p0"]["place"] == 1


def test_someone_dropped_between_tables_gets_back_the_one_that_became_a_bye():
    hall = Hall(8)
    hall.win("p0")
    hall.order("drop", "p0")
    hall.win("p3")
    hall.order("reinstate", "p0")
    assert hall.table_of("p0", "p3")


def test_a_heat_that_went_on_cannot_be_had_back_and_only_the_dropped_are_reinstated():
    hall = Hall(8, format="heats")
    assert refusal_of(hall.order, "reinstate", "p0") == "not_out"
    hall.miss("p0")
    assert refusal_of(hall.order, "reinstate", "p0") == "heat_over"


def test_set_seeds_hold_and_the_rest_follow_their_ratings():
    hall = Hall(5, start=False)
    hall.order("seed", "p4", place=1)
    hall.order("seed", "p0", place=3)
    assert refusal_of(hall.order, "seed", "p1", place=3) == "seed_taken"
    hall.order("start")
    assert [each["addr"] for each in hall.view["entrants"]] == ["p4", "p1", "p0", "p2", "p3"]
