"""The rule book's 22 worked examples. `play` checks that exactly the listed cards are drawn."""

from itertools import islice, product

from core.games.showdown import board, deck, plans, scoring, sealing
from core.games.showdown.rule_data import GAME
from core.games.showdown.sheets import Blame
from tests.core.games.showdown.staging import NE, SE, SW, N, S, a, armed, b, colt, lying, play, refusal


def crossed(origin, target):
    return {name for name in board.POINTS if board.crosses(origin, target, name)}


def blockers(origin, target):
    """With nobody down, the target down, the looker down, and both."""
    return [
        board.blocker(origin, target, origin_down=looker, target_down=seen)
        for looker, seen in product((False, True), repeat=2)
    ]


def test_01_geometry():
    assert board.distance("D6", "H6") == 4
    assert crossed("D6", "H6") == {"F6"}
    assert [name for name in ("H7", "D7", "G6", "H6") if board.in_aim_zone("F6", S, name)] == ["H7", "D7"]
    assert {board.long_direction("F6", "H6", facing) for facing in range(6)} == {NE}


def test_02_sight():
    assert blockers("D3", "B4") == ["C4"] * 4
    assert crossed("D3", "C5") == set()
    assert blockers("D3", "C5") == [None] * 4
    assert blockers("D2", "D5") == [None, "D4", None, "D4"]
    assert blockers("D2", "D6") == [None, None, None, "D4"]


def test_03_refusals():
    expected = {
        "1f:back": "bad_syntax",
        "3b:ahead,h1:g": "bad_syntax",
        "1f:ahead,1b:back": "card_reused",
        "7b,3b:ahead": "strength_alone",
        "1b:back,5b": "over_budget",
        "1f:ahead,2f:ahead,3f": "sprint_needs_speed",
        "5f:aim:C4": "bad_target",
        "2f:ahead,1f:ahead": None,
        "7f:shoot:@1": None,
    }
    assert {text: refusal(text) for text in expected} == expected


def test_04_hashes():
    assert (
        sealing.plan_hash("7", 1, 0, "ab", "9f:1:0")
        == "16c01fd4757521a2dc65a2a704fd97494829d987361ffac7b6138d246b236d19"
    )
    seed = sealing.turn_seed("7", 1, ["ab", ""], ["9f:1:0", ""], "0" * 32)
    assert seed.startswith("a06af526")
    assert list(islice(deck.deal(seed), 5)) == [84, 45, 76, 63, 98]


def test_05_carried_delay():
    turn = play([a(delay=1), b()], "1f:ahead_left,3b:ahead_right")
    assert turn.log("move", "seg to") == [(3, "G6")]
    assert turn.log("turn", "seg facing") == [(4, SW)]
    assert turn.a == a("G6", SW, delay=0)


def test_06_out_of_time():
    turn = play([a(), b()], "4b,1f:ahead,3b:ahead", cards=[40, 50])
    assert turn.log("flip", "seg down") == [(1, True)]
    assert turn.log("move", "seg to down") == [(5, "F6", True)]
    assert turn.log("cancel", "seg action reason") == [(6, "turn", "time")]
    assert turn.log("delay", "reason delay") == [("leap", 1), ("leap", 2), ("crawl", 4)]
    assert turn.a == a("F6", down=True, delay=2)


def test_07_crowding():
    turn = play([a(), b()], "1f:ahead", "1f:ahead", cards=[70, 10])
    assert turn.log("move", "p seg to") == [(0, 2, "F6"), (1, 2, "F6")]
    assert turn.log("delay", "p reason delay") == [(0, "occupied", 2), (1, "occupied", 0)]
    assert (turn.a.delay, turn.b.delay) == (1, 0)


def test_08_terrain():
    sheets = [a("G4", NE, ran_last_turn=True), b("D3", S)]
    turn = play(sheets, "1f:ahead,2f:ahead_right,3f", "1f:ahead", cards=[5, 40, 61, 36])
    assert turn.log("move", "p seg action to") == [
        (0, 2, "advance", "H3"),
        (1, 2, "advance", "D4"),
        (0, 4, "run", "I4"),
    ]
    assert turn.log("cancel", "p seg action reason") == [(0, 5, "sprint", "blocked")]
    assert turn.log("delay", "p reason delay") == [
        (0, "fence", 0),
        (0, "fence", 1),
        (1, "obstacle", 2),
        (1, "obstacle", 3),
    ]
    assert [(sheet.hex, sheet.delay) for sheet in turn.sheets] == [("I4", 0), ("D4", 1)]


def test_09_quick_draw():
    turn = play([a(), b()], "9f:1:0,5f:shoot:@1", "9f:1:0,7f:shoot:@0", cards=[13, 21])
    assert turn.log("shot", "p seg n range hit") == [(1, 4, 1, 2, "-"), (0, 5, 2, 2, "-")]
    assert turn.a.guns == turn.b.guns == [colt(cocked=False, shells=5)]


def test_10_aimed_shot():
    turn = play([armed(a()), b()], "5f:aim:@1,6f:aim:@1,7f:shoot:@1", cards=[18])
    assert turn.log("shot", "seg n range chart hit") == [(5, 5, 2, "BE", "VITAL")]
    assert (turn.b.status, turn.b.guns, turn.ground) == ("killed", [], [lying(1, "F7")])
    assert (turn.end_reason, turn.vp) == ("last_standing", [6, -8])


def test_11_moving_target():
    turn = play(
        [armed(a(), 4, 1), b()], "5f:shoot:@1", "3b:ahead,9f:1:0", cards=[2, 16, 41, 30, 81, 1, 36, 62]
    )
    assert turn.log("shot", "chart status hit") == [("BE", "M", "SIDE")]
    assert (turn.b.hex, turn.b.facing, turn.b.down, turn.b.endurance) == ("F8", SE, True, 17)
    assert (turn.log("delay", "delay")[-1], turn.b.delay) == (6, 3)
    assert turn.log("cancel", "p action reason") == [(1, "draw_and_cock", "time")]


def test_12_target_down():
    turn = play([armed(a(), 2, 1), b(down=True)], "7f:shoot:@1,5f:cock", cards=[10])
    assert turn.log("shot", "chart status hit") == [("BODY", "D", "-")]
    assert turn.a.guns == [colt(cocked=True, shells=5)]


def test_13_disarmed():
    turn = play(
        [armed(a(), 4, 1), armed(b())], "5f:shoot:@1", "5f:aim:@0,7f:shoot:@0", cards=[46, 1, 2, 16, 17]
    )
    assert turn.log("shot", "p hit") == [(0, "GUN")]
    assert (turn.b.endurance, turn.b.serious, turn.b.gun_arm, turn.b.aim) == (18, 1, 4, 0)
    assert (turn.log("delay", "delay")[-1], turn.b.delay) == (2, 1)
    assert turn.log("wild_shot", "p gunId") == [(1, 1)]
    assert (turn.b.guns, turn.ground) == ([], [lying(1, "F7", shells=5)])
    assert turn.log("cancel", "p seg action reason") == [(1, 5, "shoot", "no_gun")]


def test_14_jam():
    turn = play([armed(a()), b()], "7f:shoot:@1,5f:cock", cards=[97, 94])
    assert turn.log("shot", "reason chart hit") == [("misfire", "", "-")]
    assert turn.log("malfunction", "card result") == [(97, "misfire"), (94, "jams")]
    assert turn.a.guns == [colt(jammed=True, shells=0)]
    assert turn.log("cancel", "seg reason") == [(3, "jammed")]


def test_15_cover():
    turn = play([armed(a("D6", N), 4, 1), b("D3")], "3b:ahead,7f:shoot:@1", "4b", cards=[3, 4])
    assert turn.log("lose_aim", "p seg step reason to") == [(0, 1, 2, "no_los", "D4")]
    assert turn.log("nothing", "p seg reason to target") == [(0, 2, "no_los", "D3", 1)]
    assert (turn.a.aim, turn.a.guns) == (0, [colt(cocked=True)])


def test_16_covering_a_hex():
    turn = play([armed(a(), 2, "F6"), b()], "7f:shoot:F6,5f:shoot:F6", "1f:ahead", cards=[57])
    assert turn.log("nothing", "seg reason to target") == [(1, "empty_hex", "F6", -1)]
    assert turn.log("shot", "seg target n range hit") == [(3, 1, 4, 1, "-")]


def test_17_throw():
    turn = play([armed(a()), b()], "7b,6b:throw:@1", cards=[98, 18, 36, 61, 90])
    assert turn.log("throw", "seg card hit") == [(4, 18, "SIDE")]
    assert turn.log("wound", "result n") == [("light", 3)]
    assert (turn.b.endurance, turn.log("delay", "delay")[-1], turn.b.delay) == (17, 3, 1)
    assert (turn.a.guns, turn.ground) == ([], [lying(1, "F7", cocked=True)])


def test_18_both_fall():
    turn = play([armed(a(), 8, 1), armed(b(), 8, 0)], "7f:shoot:@1", "7f:shoot:@0", cards=[5, 6])
    assert turn.log("wound", "p seg result") == [(0, 1, "kill"), (1, 1, "kill")]
    assert (turn.a.status, turn.b.status) == ("killed", "killed")
    assert (turn.end_reason, turn.vp, scoring.leaders(turn.vp)) == ("all_down", [-6, -6], [0, 1])


def test_19_running_away():
    turn = play([a(aim=2, aim_at=1), b("F11", S)], "", "1f:ahead")
    assert turn.log("run_away", "p seg from facing") == [(1, 2, "F11", S)]
    assert turn.log("lose_aim", "p seg reason") == [(0, 2, "no_target")]
    assert (turn.a.aim, turn.b.status) == (0, "ran_away")
    assert (turn.end_reason, turn.vp) == ("last_standing", [4, -2])


def test_20_bleeding_out():
    turn = play(
        [a(), b(serious=2, blame={0: Blame(serious=2)})], "", "9f:1:0", cards=[40, 61, 62], is_last=True
    )
    assert turn.log("delay", "seg reason delay") == [(0, "serious", 1), (0, "serious", 3)]
    assert "draw" not in turn.kinds
    assert turn.log("cancel", "action reason") == [("draw_and_cock", "time")]
    assert turn.log("serious_check", "p card n") == [(1, 62, 4)]
    assert (turn.b.status, turn.end_reason, turn.vp) == ("killed", "last_standing", [6, -8])


def test_21_passing_out():
    worn = b(delay=12, endurance=2, turns_exhausted=1, blame={0: Blame(endurance=18)})
    assert plans.budget(worn) == 0
    turn = play([a(), worn])
    assert turn.log("pass_out", "p down") == [(1, True)]
    assert (turn.b.delay, turn.b.status) == (6, "passed_out")
    assert (turn.end_reason, turn.vp) == ("last_standing", [5, -4])


def test_22_clock_and_pot():
    commit_until = 1700000000 + GAME["min_timeout"]
    assert (commit_until, commit_until + GAME["reveal_grace"]) == (1700000300, 1700000600)
    assert sealing.lock_round(commit_until) == 2399019

    pot, winners = 3 * 33, scoring.leaders([2, 2, -8])
    payouts = [scoring.share(pot, len(winners)) if seat in winners else 0 for seat in range(3)]
    assert (payouts, pot - sum(payouts)) == ([47, 47, 0], 5)
