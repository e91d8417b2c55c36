"""Shots, throws, wounds, blame and points, where the worked examples do not go."""

import pytest

from core.games.showdown import scoring
from core.games.showdown.sheets import Blame
from tests.core.games.showdown.staging import NE, NW, SE, SW, N, S, a, armed, b, colt, lying, play, street_of

HARMLESS, MISS = 1, 95
# Plain hits at an edge of 3 or 4.
CARD_FOR = {"BODY": 41, "SIDE": 42, "CRIT": 43, "LEG": 44, "GUN": 46, "ARM": 48, "HEAD": 49, "VITAL": 54}


def shot(location, victim, *cards, reply=""):
    return play([armed(a(), 4, 1), victim], "7f:shoot:@1", reply, cards=[CARD_FOR[location], *cards])


def awarded(awards):
    return [(award.p, award.reason, award.points) for award in awards]


def test_a_shot_at_a_hex_finds_the_lowest_other_living_seat():
    turn = play([armed(a()), b("F5", status="out"), b("F5"), b("F5")], "7f:shoot:F5", cards=[MISS])
    assert turn.log("shot", "target to range") == [(2, "F5", 0)]


def test_a_shot_is_held_before_the_gun_is_looked_at():
    assert play([a(), b()], "7f:shoot:F6").kinds == ["nothing"]


def test_a_shot_outside_the_aim_zone_spends_a_shell_without_a_test():
    turn = play([armed(a(facing=N)), b()], "5f:shoot:@1", cards=[1])
    assert turn.log("shot", "reason chart hit") == [("out_of_zone", "", "-")]
    assert turn.a.guns == [colt(shells=5)]


@pytest.mark.parametrize(("mishap", "exploded"), [(93, False), (99, True)])
def test_a_misfire_spends_the_shell_and_the_aim(mishap, exploded):
    turn = play([armed(a(), 8, 1), b()], "7f:shoot:@1", cards=[96, mishap])
    assert turn.kinds == ["shot", "malfunction", "malfunction", "lose_aim"]
    assert turn.a.guns == [colt(shells=5, exploded=exploded)]


@pytest.mark.parametrize(("location", "aim_time"), [("gun_hand", 6), ("both_hands", 2)])
def test_the_other_arm_matters_only_with_both_hands(location, aim_time):
    shooter = a(guns=[colt(location, cocked=True)], aim=8, aim_at=1, gun_arm=4, other_arm=4)
    assert play([shooter, b()], "5f:shoot:@1", cards=[MISS]).log("shot", "n") == [aim_time]


def test_a_run_not_yet_played_and_a_fall_both_spoil_a_shot():
    turn = play([armed(a()), b()], "7f:shoot:@1", "1f:ahead_left,2f:ahead", cards=[4])
    assert turn.log("shot", "chart status hit") == [("LEG", "R", "-")]
    turn = play([armed(a()), b(serious=1)], "7f:shoot:@1", cards=[99, 1, 1, 1, 2])
    assert turn.log("shot", "chart status hit") == [("SIDE", "M", "-")]


@pytest.mark.parametrize(
    ("where", "strength", "thrown"),
    [
        ("F5", "", True),
        ("F6", "", False),
        ("F6", "7b,", False),
        ("F9", "7b:wield,", True),
        ("F10", "7b:wield,", False),
    ],
)
def test_the_reach_of_a_throw(where, strength, thrown):
    thrower = a("F1", guns=[colt(exploded=True)])
    turn = play([thrower, b(where)], f"{strength}6b:throw:@1", cards=[MISS, 1] if thrown else [])
    assert turn.log("cancel", "reason") == ([] if thrown else ["out_of_range"])


@pytest.mark.parametrize(
    ("origin", "where", "target", "card", "landing"),
    [
        ("F5", "F7", "@1", 25, "F7"),
        ("F5", "F7", "@1", 26, "F8"),
        ("F5", "F7", "@1", 76, "G8"),
        ("F5", "F7", "F7", 76, "G7"),
        ("F5", "F5", "@1", 26, "F6"),
        ("F9", "F11", "@1", 26, "F11"),
        ("I6", "I8", "@1", 26, "I8"),
    ],
    ids=["same", "long", "from facing", "from the way back", "own hex", "edge", "wall"],
)
def test_where_a_throw_that_misses_lands(origin, where, target, card, landing):
    turn = play([armed(a(origin), 2, 1), b(where, NE)], f"6b:throw:{target}", cards=[MISS, card])
    assert turn.kinds == ["throw", "direction", "drop_gun", "lose_aim"]
    assert turn.log("direction", "p card") == [(0, card)]
    assert turn.ground == [lying(1, landing, cocked=True)]


@pytest.mark.parametrize(
    ("card", "effects"),
    [
        (1, [("light", 6), ("lose_aim", 0)]),
        (CARD_FOR["HEAD"], [("light", 6), ("lose_aim", 0)]),
        (CARD_FOR["VITAL"], [("light", 5), ("lose_aim", 0)]),
        (CARD_FOR["CRIT"], [("light", 4), ("lose_aim", 0)]),
        (CARD_FOR["BODY"], [("light", 3)]),
        (CARD_FOR["SIDE"], [("light", 1)]),
        (CARD_FOR["GUN"], [("light", 2), ("gun_hand", 0)]),
        (CARD_FOR["ARM"], [("light", 2), ("other_hand", 0)]),
        (CARD_FOR["LEG"], [("light", 2)]),
    ],
)
def test_what_a_thrown_gun_does(card, effects):
    sheets = [armed(a(), 4, 1), armed(b(), 2, 0)]
    turn = play(sheets, "7b:wield,6b:throw:@1", cards=[card, *[HARMLESS] * effects[0][1]])
    assert turn.log("wound", "result n") == effects
    assert bool(turn.b.aim) == (len(effects) == 1)


@pytest.mark.parametrize(
    ("location", "cards", "effects", "wounds"),
    [
        ("VITAL", 0, "kill", (0, 0, 0, 0)),
        ("CRIT", 0, "kill", (0, 0, 0, 0)),
        ("HEAD", 8, "stun", (0, 0, 0, 0)),
        ("BODY", 4 + 5, "stun stagger serious", (2, 0, 0, 0)),
        ("SIDE", 2 + 5, "stun stagger", (0, 0, 0, 0)),
        ("GUN", 4, "stun gun_hand serious gun_arm", (1, 4, 0, 0)),
        ("ARM", 3, "stun other_hand serious other_arm", (1, 0, 4, 0)),
        ("LEG", 3 + 5, "stun stagger serious leg", (2, 0, 0, 4)),
    ],
)
def test_what_a_shot_does(location, cards, effects, wounds):
    turn = shot(location, armed(b(), 2, 0), *[HARMLESS] * cards)
    assert turn.log("wound", "result") == effects.split()
    assert (turn.b.serious, turn.b.gun_arm, turn.b.other_arm, turn.b.leg, turn.b.aim) == (*wounds, 0)


@pytest.mark.parametrize(("location", "cards", "hand"), [("GUN", 4, "other_hand"), ("ARM", 3, "gun_hand")])
def test_a_gun_in_both_hands_shifts_quietly_to_the_unhurt_one(location, cards, hand):
    turn = shot(location, b(guns=[colt("both_hands", cocked=True)]), *[HARMLESS] * cards)
    assert turn.b.guns == [colt(hand, cocked=True)]
    assert not {"move_gun", "drop_gun", "wild_shot"} & set(turn.kinds)


def test_someone_knocked_down_by_the_stun_does_not_stagger():
    turn = shot("SIDE", b(), 93, *[HARMLESS] * 4)
    assert (turn.b.hex, turn.b.down, "direction" in turn.kinds) == ("F7", True, False)


def test_a_stagger_draws_both_directions_then_terrain_but_not_for_legs():
    victim = b("F9", leg=4)
    turn = play([armed(a("F7"), 4, 1), victim], "7f:shoot:@1", cards=[42, 1, 1, 26, 27, 2, 3, 4, 5, 6])
    assert turn.log("direction", "p card to") == [(1, 26, "long"), (1, 27, "long")]
    assert turn.log("move", "action to reason") == [("", "F10", "stagger")]
    assert turn.log("turn", "action facing reason") == [("", S, "stagger")]
    assert turn.log("delay", "reason")[2:] == ["obstacle"] * 2 + ["drop"] * 3


@pytest.mark.parametrize(("origin", "where"), [("F9", "F11"), ("I6", "I8")], ids=["edge", "wall"])
def test_nobody_staggers_off_the_map_or_into_a_wall(origin, where):
    turn = play([armed(a(origin), 4, 1), b(where)], "7f:shoot:@1", cards=[42, 1, 1, 26, 71, 1, 1, 1])
    assert (turn.b.hex, turn.b.status, turn.b.down) == (where, "alive", True)
    assert not {"move", "turn"} & set(turn.kinds)


def test_the_second_long_runs_through_the_hex_staggered_to():
    turn = play([armed(a(), 4, 1), b("F6", NE)], "7f:shoot:@1", cards=[42, 1, 1, 71, 26, 1, 1, 1])
    assert (turn.b.hex, turn.b.facing) == ("G6", SE)


def test_the_killed_still_act_in_that_segment_and_drop_their_guns_as_they_are():
    guns = [colt("holstered"), colt(id=2, cocked=True)]
    turn = shot("CRIT", b(guns=guns), 61, 61, reply="4b,7f")
    assert turn.log("flip", "p seg") == [(1, 1)]
    assert (turn.b.delay, turn.b.endurance, "cancel" in turn.kinds) == (0, 0, False)
    assert turn.ground == [lying(1, "F7"), lying(2, "F7", id=2, cocked=True)]


def test_running_away_escapes_a_hit():
    turn = play([armed(a("F9"), 8, 1), b("F11", S)], "5f:shoot:@1", "1f:ahead", cards=[1])
    assert (turn.log("shot", "hit"), turn.b.status, turn.vp) == (["VITAL"], "ran_away", [4, -2])


@pytest.mark.parametrize(
    ("cards", "points"),
    [([1, 43], [1, -8, 1]), ([43, 49], [2, -8, 0]), ([49, 43, *[HARMLESS] * 8], [0, -8, 2])],
    ids=["both kill", "a wound after death", "a wound before it"],
)
def test_killers_in_one_segment_share_the_points(cards, points):
    turn = play([armed(a(), 4, 1), b(), armed(b("F9"), 4, 1)], "7f:shoot:@1", "", "7f:shoot:@1", cards=cards)
    assert (turn.vp, turn.end_reason, turn.log("wound", "result").count("kill")) == (points, "", 1)


def test_only_endurance_really_lost_is_blamed():
    turn = shot("LEG", b(endurance=4), 56, 56, 56, *[HARMLESS] * 5)
    assert turn.log("delay", "endurance")[:3] == [3, 3, 3]
    assert (turn.b.status, turn.b.endurance) == ("alive", 0)
    assert turn.b.blame == {0: Blame(endurance=4, serious=2, leg=4)}


def test_old_wounds_are_blamed_on_their_givers_lowest_seat_first():
    victim = b(serious=2, leg=1, blame={2: Blame(serious=1, leg=1), 0: Blame(serious=1)})
    turn = play([a(), victim, b("F9")], "", "1f:ahead", cards=[36, 1, 61])
    assert {seat: blame.endurance for seat, blame in turn.b.blame.items()} == {0: 1, 2: 2}


@pytest.mark.parametrize(("lost", "top"), [({}, None), ({0: 0}, None), ({2: 3, 0: 3}, 0), ({0: 3, 2: 4}, 2)])
def test_the_top_attacker(lost, top):
    assert b(blame={seat: Blame(endurance=points) for seat, points in lost.items()}).top_attacker == top


@pytest.mark.parametrize(
    ("delay", "before", "after", "status"), [(6, 0, 1, "alive"), (5, 1, 0, "alive"), (6, 1, 2, "passed_out")]
)
def test_passing_out_takes_two_turn_ends_in_a_row(delay, before, after, status):
    turn = play([a(), armed(b(delay=delay, endurance=2, turns_exhausted=before), 2, 0)])
    assert (turn.b.turns_exhausted, turn.b.status) == (after, status)
    assert turn.ground == ([] if status == "alive" else [lying(1, "F7", cocked=True)])
    assert "lose_aim" not in turn.kinds


@pytest.mark.parametrize(
    ("blame", "points"),
    [
        ({0: Blame(serious=2), 2: Blame(serious=2)}, [3, -8, 3]),
        ({0: Blame(serious=1), 2: Blame(serious=3)}, [2, -8, 4]),
        ({0: Blame(endurance=5)}, [2, -8, 2]),
    ],
)
def test_bleeding_out_is_credited_to_those_who_gave_the_most_serious_points(blame, points):
    turn = play([a(), b(serious=4, blame=blame), b("F9")], cards=[HARMLESS] * 5, is_last=True)
    assert (turn.vp, turn.end_reason) == (points, "max_turns")


def test_a_named_result_does_nothing_in_the_last_check():
    turn = play([a(), b(serious=3)], cards=[1, 1, 1, 99], is_last=True)
    assert (turn.log("serious_check", "n"), turn.b.down, turn.vp) == ([3], False, [2, 2])


def test_the_last_one_standing_is_spared_the_check():
    turn = play([a(serious=4), b("A1", NW)], "", "1f:ahead", cards=[HARMLESS] * 4, is_last=True)
    assert (turn.a.status, turn.end_reason) == ("alive", "last_standing")
    assert turn.log("vp", "p reason n") == [(1, "run_away", -2), (0, "survive", 2), (0, "hold_field", 2)]


def test_those_left_behind_are_captured_only_by_a_sole_survivor():
    beaten = [b(status="out", blame={2: Blame(endurance=1)}), b(status="passed_out")]
    assert awarded(scoring.for_ending(street_of(a(), *beaten))) == [
        (0, "survive", 2),
        (0, "hold_field", 2),
        (1, "surrender", -2),
        (2, "knock_out_enemy", 1),
        (1, "captured", -4),
        (2, "captured", -4),
    ]
    two_alive = street_of(a(), *beaten, a(facing=SW))
    assert scoring.totals(list(scoring.for_ending(two_alive)), 4) == [2, -2, 1, 2]
