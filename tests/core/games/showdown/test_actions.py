"""Moving, handling guns and aiming, where the worked examples do not go."""

import pytest

from tests.core.games.showdown.staging import NE, NW, SE, N, S, a, armed, b, colt, lying, play

HARMLESS = 1


def test_backing_up_keeps_the_facing_and_spinning_changes_it():
    turn = play([a(), b()], "1b:back_left,2b:back_right")
    assert (turn.a.hex, turn.a.facing) == ("G5", NW)


def test_getting_up_draws_no_cards():
    assert not play([a(down=True), b()], "5b").a.down


def test_a_sprint_draws_for_legs_then_terrain_then_itself():
    turn = play([a("F9", leg=1, ran_last_turn=True), b()], "3f,2f:ahead,1f:ahead", cards=[HARMLESS] * 7)
    assert turn.log("delay", "reason")[:4] == ["leg", "obstacle", "obstacle", "sprint"]
    assert (turn.a.status, turn.a.hex, turn.a.guns, turn.ground) == (
        "ran_away",
        "F11",
        [colt("holstered")],
        [],
    )


def test_a_crawl_spares_a_wounded_leg():
    assert play([a(down=True, leg=4), b()], "1f:ahead").log("delay", "reason card n") == [("crawl", 0, 2)]


def test_a_run_gives_speed_for_one_turn_even_if_there_was_no_time_for_it():
    turn = play([a(down=True, delay=2), b(ran_last_turn=True)], "1f:ahead,2f:ahead")
    assert turn.log("cancel", "action reason") == [("run", "time")]
    assert (turn.a.ran_last_turn, turn.b.ran_last_turn) == (True, False)


def test_only_a_move_among_the_living_crowds_a_hex():
    assert play([a(), b("F5")], "3b:ahead").kinds == ["turn"]
    assert play([a(), b(), b("F6", status="out")], "1f:ahead").kinds == ["move"]
    turn = play([a(), b("F6"), b("F6")], "1f:ahead", cards=[HARMLESS] * 3)
    assert turn.log("delay", "p seg step") == [(0, 2, 2), (1, 2, 2), (2, 2, 2)]


def test_a_wild_shot_fires_every_cocked_gun():
    guns = [colt("other_hand", cocked=True, shells=0), colt(id=2, cocked=True)]
    turn = play([a(guns=guns, serious=1, aim=2, aim_at=1), b()], cards=[96])
    assert turn.kinds == ["delay", "wild_shot", "wild_shot", "lose_aim"]
    assert turn.a.guns == [colt("other_hand", shells=0), colt(id=2, shells=5)]


def test_a_drop_acts_before_the_next_card_and_only_once():
    turn = play([armed(a(serious=2), 2, 1), b()], cards=[99, 100, 36, 1, 61])
    assert turn.kinds == ["delay", "flip", "delay", "delay", "delay", "lose_aim", "delay"]
    assert turn.log("delay", "reason endurance")[2:] == [("drop", 0), ("drop", 0), ("serious", 2)]
    assert (turn.a.down, turn.a.endurance) == (True, 18)


@pytest.mark.parametrize(("fault", "result"), [("jammed", "jammed"), ("exploded", "")])
def test_a_faulty_gun_is_drawn_but_not_cocked(fault, result):
    turn = play([a(guns=[colt("holstered", **{fault: True})]), b()], "9f:1:2")
    assert turn.log("draw", "from to result") == [("holstered", "both_hands", result)]
    assert not turn.a.guns[0].cocked


@pytest.mark.parametrize(("carried", "new_id"), [([], 1), ([colt("holstered", id=3)], 4)])
def test_a_gun_picked_up_gets_the_next_id(carried, new_id):
    turn = play([a(guns=carried), b()], "9f:g7:0", ground=[lying(7, "F5", id=9, shells=2)])
    assert turn.log("draw", "from n gunId") == [("ground", 7, new_id)]
    assert (turn.a.guns, turn.ground) == ([*carried, colt(id=new_id, shells=2, cocked=True)], [])


def test_the_lower_seat_wins_a_race_for_a_gun_and_ground_ids_are_not_reused():
    turn = play([a(), b("F5")], "9f:g1:0,h2:g,7f", "9f:g1:0", ground=[lying(1, "F5")])
    assert turn.log("cancel", "p reason") == [(1, "no_gun")]
    assert turn.ground == [lying(2, "F5", id=2, shells=5)]


@pytest.mark.parametrize(
    ("gun", "text", "reason"),
    [
        (colt("holstered"), "9f:g1:0", "no_gun"),
        (colt("other_hand"), "h1:g,9f:1:0", "no_gun"),
        (colt("both_hands"), "h1:0,9f:1:0", "no_gun"),
        (colt("other_hand"), "5f:cock", "no_gun"),
        (colt(exploded=True, jammed=True), "5f:cock", "broken"),
        (colt(exploded=True), "5f:uncock", "broken"),
        (colt(shells=1), "8f", "no_gun"),
        (colt("both_hands", exploded=True), "8f", "broken"),
        (colt("both_hands"), "8f", "full"),
        (colt("holstered"), "5f:aim:@1", "no_gun"),
        (colt(exploded=True), "5f:aim:F3", "broken"),
        (colt(), "5f:aim:F3", "out_of_zone"),
        (colt(), "5f:aim:@2", "no_target"),
        (colt("holstered", cocked=True), "7f:shoot:@1", "no_gun"),
        (colt(exploded=True, shells=0), "7f:shoot:@1", "broken"),
        (colt(jammed=True, shells=0), "7f:shoot:@1", "jammed"),
        (colt(shells=0), "7f:shoot:@1", "empty"),
        (colt(), "7f:shoot:@1", "not_cocked"),
        (colt("other_hand"), "6b:throw:@1", "no_gun"),
    ],
)
def test_cancels(gun, text, reason):
    turn = play([a(guns=[gun]), b(), b("F1", status="out")], text, ground=[lying(1, "F6")])
    assert turn.log("cancel", "reason") == [reason]


def test_a_jammed_gun_can_be_uncocked():
    turn = play([a(guns=[colt(jammed=True)]), armed(b())], "5f:uncock", "5f:uncock")
    assert turn.kinds == ["uncock", "uncock"]
    assert turn.b.guns == [colt()]


@pytest.mark.parametrize(
    ("before", "after", "result"),
    [
        ({"shells": 5, "cocked": True}, {"shells": 6}, ""),
        ({"shells": 4, "jammed": True}, {"shells": 5, "jammed": True}, ""),
        ({"shells": 5, "jammed": True}, {"shells": 6}, "unjammed"),
    ],
)
def test_loading_uncocks_and_the_last_shell_clears_a_jam(before, after, result):
    turn = play([a(guns=[colt("both_hands", **before)]), b()], "8f")
    assert turn.a.guns == [colt("both_hands", **after)]
    assert turn.log("load", "n result") == [(after["shells"], result)]


@pytest.mark.parametrize(
    ("move", "gun_id", "reason"), [("h2:0", 2, "no_gun"), ("h1:0", 1, "not_both"), ("h1:g", 1, "not_in_hand")]
)
def test_a_gun_move_cancels_without_its_action(move, gun_id, reason):
    turn = play([a(), b()], f"{move},1f:ahead")
    assert turn.log("cancel", "seg action gunId reason") == [(0, "gun_move", gun_id, reason)]
    assert turn.a.hex == "F6"


def test_a_gun_move_happens_even_if_its_action_runs_out_of_time():
    turn = play([a(down=True, guns=[colt("both_hands")]), b()], "1f:ahead,h1:0,5b")
    assert turn.log("move_gun", "seg step from to") == [(2, 3, "both_hands", "gun_hand")]
    assert turn.log("cancel", "reason") == ["time"]


def test_strength_and_its_throw_make_their_gun_moves_together():
    turn = play([a(guns=[colt("both_hands")]), b()], "h1:0,7b,h1:g,6b")
    assert [(event["seg"], event["kind"]) for event in turn.events] == [
        (0, "move_gun"),
        (0, "drop_gun"),
        (4, "nothing"),
    ]


def test_only_letting_the_ready_gun_fall_loses_the_aim():
    guns = [colt("other_hand"), colt(id=2, cocked=True)]
    turn = play([a(guns=guns, aim=2, aim_at=1), b()], "h1:g,h2:g,3b:ahead")
    assert turn.kinds == ["drop_gun", "wild_shot", "drop_gun", "lose_aim", "turn"]
    assert turn.log("drop_gun", "from to n reason")[1] == ("gun_hand", "F5", 2, "gun_move")
    assert turn.log("lose_aim", "reason") == ["gun_dropped"]


def test_aim_stops_at_eight_and_needs_no_cocked_or_loaded_gun():
    turn = play([a(guns=[colt(shells=0)], aim=6, aim_at=1), b()], "5f:aim:F8,6f:aim:@1")
    assert turn.log("aim", "to target n") == [("F8", -1, 8), ("F7", 1, 8)]


@pytest.mark.parametrize(
    ("at", "text", "lost"),
    [
        (1, "", []),
        (1, "3b:ahead_left", []),
        (1, "7f", [(0, "reveal")]),
        (1, "3b:ahead,5f:cock", [(1, "reveal")]),
        (1, "5f:aim:F9", [(0, "transfer")]),
        ("F6", "5f:aim:F5", [(0, "own_hex")]),
        ("F5", "5f:aim:F6", [(0, "own_hex")]),
        ("F5", "5f:aim:F5", []),
        ("G6", "3b:ahead_right", [(1, "out_of_zone")]),
    ],
)
def test_keeping_and_losing_aim(at, text, lost):
    assert play([armed(a(), 2, at), b()], text).log("lose_aim", "seg reason") == lost


def test_a_cancelled_aim_leaves_the_points_where_they_were_and_a_held_shot_has_moved_them():
    turn = play([armed(a(), 2, "G6"), b()], "5f:aim:G5")
    assert (turn.log("cancel", "reason"), turn.a.aim, turn.a.aim_hex) == (["out_of_zone"], 2, "G6")
    turn = play([armed(a(), 2, 1), b()], "7f:shoot:F8")
    assert (turn.a.aim, turn.a.aim_at, turn.a.aim_hex) == (2, -1, "F8")


def test_a_hex_can_be_aimed_at_where_the_character_in_it_is_hidden():
    sheets = [armed(a("D6", N)), b("D3", down=True)]
    turn = play(sheets, "5f:aim:@1,6f:aim:D3,7f:shoot:D3")
    assert turn.log("cancel", "reason to") == [("no_los", "D4")]
    assert turn.log("nothing", "reason to target") == [("no_los", "D3", 1)]
    assert turn.a.aim == 2


def test_aim_on_the_fallen_stays_whichever_way_one_faces():
    turn = play([armed(a(facing=NE), 2, 2), b(facing=SE), b("F8", S, status="killed")], "7f:shoot:@2")
    assert (turn.log("nothing", "reason to target"), turn.a.aim) == ([("out_of_fight", "F8", 2)], 2)
