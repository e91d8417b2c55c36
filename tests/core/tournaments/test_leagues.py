"""Round robins and Swiss: FIDE's tie-breaks, rounds on a calendar, and absences."""

import json
from itertools import product
from pathlib import Path

import pytest

from core.machines.refusals import Refusal
from core.tournaments.fixtures import DrawnFixture, Fixture
from core.tournaments.formats import standings

from .driving import DAY, FEE, Hall

FIDE = json.loads(Path(__file__).with_name("fide_standings.json").read_bytes())
WEEKLY = {"format": "roundrobin", "every": 7 * DAY}


@pytest.mark.parametrize("case", FIDE, ids=lambda case: f"{case['format']}{case['size']}")
def test_places_and_figures_are_those_that_fides_own_checker_gave(case):
    """`tests/bench/fide.py` made the cases, with byes, forfeits, late entries and withdrawals."""
    tables = [
        DrawnFixture(Fixture(str(index), number, "main", tuple(players)), tuple(map(tuple, places)))
        for index, (number, players, places) in enumerate(case["tables"])
    ]
    rows = sorted(standings(case["format"], case["size"], tables, case["gone"]), key=lambda row: row.seed)
    found = [[row.place, row.tie_breaks.buchholz, row.tie_breaks.sonneborn_berger] for row in rows]
    assert found == case["expected"]


def test_a_bye_counts_as_a_game_against_ones_own_score():
    hall = Hall(3, format="swiss", rounds=1)
    hall.play_out()
    shown = ("place", "points", "played", "won", "byes", "buchholz", "sonnebornBerger")
    assert [[row[key] for key in shown] for row in hall.rows.values()] == [
        [1, 1, 0, 0, 1, 1, 1],
        [2, 1, 1, 1, 0, 0, 0],
        [3, 0, 1, 0, 0, 1, 0],
    ]


def test_of_five_in_a_swiss_two_never_end_unbeaten_without_meeting():
    for winners in product((min, max), repeat=6):
        hall, picks = Hall(5, format="swiss"), iter(winners)
        hall.play_out(lambda seated, picks=picks: next(picks)(seated))
        assert [row["points"] for row in hall.view["standings"]].count(3) <= 1


@pytest.mark.parametrize("quitter_beats", ["p0", "p1"])
def test_someone_who_drops_out_early_does_not_decide_a_round_robin(quitter_beats):
    hall = Hall(6, format="roundrobin")
    quitter = next(each for each in hall.tables[hall.table_of(quitter_beats)] if each != quitter_beats)
    hall.win(quitter)
    hall.move(quitter, "leave")
    hall.play_out()
    assert [(row["played"], row["points"]) for row in hall.view["standings"]] == [
        (4, 4 - n) for n in range(5)
    ]
    assert hall.view["standings"][0]["addr"] == "p0"
    assert {"out": quitter, "why": "struck"} in hall.lines


def test_the_results_of_someone_who_played_half_stand_and_the_rest_are_forfeits():
    hall = Hall(4, **WEEKLY)
    for _ in range(2):
        hall.play_round(max)
        hall.wait(7 * DAY)
    hall.order("drop", "p3")
    hall.play_out(max)
    assert {player: (row["won"], row["lost"]) for player, row in hall.rows.items()} == {
        "p2": (3, 0),
        "p1": (1, 2),
        "p0": (0, 3),
    }


def test_rounds_open_on_their_dates_even_for_a_table_that_runs_late_and_a_pause_moves_them():
    hall = Hall(4, **WEEKLY)
    start = hall.now
    assert [table["opensAt"] - start for table in hall.view["tables"][2:]] == [7 * DAY] * 2 + [14 * DAY] * 2
    hall.win("p0")
    assert hall.lines[-1]["places"] == [["p0"], ["p3"]]
    hall.wait(7 * DAY - 1)
    assert len(hall.tables) == 1
    hall.wait(1)
    assert len(hall.tables) == 3
    hall.order("pause")
    hall.wait(30 * DAY)
    hall.order("resume")
    assert (len(hall.tables), hall.view["nextRoundAt"]) == (3, start + 44 * DAY)


def test_a_paced_swiss_waits_for_its_date_or_its_last_table_and_ends_at_once():
    hall = Hall(4, format="swiss", every=DAY, rounds=3)
    hall.play_round()
    hall.wait(DAY - 1)
    assert not hall.tables
    hall.wait(5 * DAY)
    assert len(hall.tables) == 2
    hall.play_round()
    hall.play_round()
    assert hall.state.phase == "finished"


def test_a_quick_events_result_waits_two_minutes_at_most_and_a_slow_ones_not_at_all():
    quick, slow = Hall(8), Hall(8, timeout=DAY)
    for hall in (quick, slow):
        hall.win("p0")
    assert ("places" in quick.lines[-1], "places" in slow.lines[-1]) == (False, True)
    quick.wait(120)
    assert "places" in quick.lines[-1]


def test_two_absences_are_forgiven_and_correcting_the_third_gives_back_the_later_tables():
    hall = Hall(8, **WEEKLY)
    for _ in range(3):
        assert hall.status("p0") == "playing"
        missed = hall.table_of("p0")
        hall.miss("p0")
        hall.play_round()
        hall.wait(7 * DAY)
    assert [line["left"] for line in hall.lines if "forgiven" in line] == [1, 0]
    hall.play_round()
    hall.wait(7 * DAY)
    assert hall.status("p0") == "no_show"

    hall.order("award", "p0", match=missed)
    assert sum("p0" in seated for seated in hall.tables.values()) == 2
    hall.play_out()
    assert [hall.rows["p0"][key] for key in ("played", "won", "lost", "byes")] == [7, 5, 2, 0]


def test_a_swiss_takes_latecomers_until_half_its_rounds_have_opened():
    hall = Hall(8, format="swiss")
    hall.move("late", "join")
    assert (hall.view["pot"], hall.view["rounds"], hall.rows["late"]["points"]) == (9 * FEE, 3, 0)
    hall.play_round()
    assert any("late" in table["players"] and table["round"] == 2 for table in hall.view["tables"])
    with pytest.raises(Refusal) as refused:
        hall.move("later", "join")
    assert (refused.value.why, hall.gain("later")) == ("swiss_closed", 0)
