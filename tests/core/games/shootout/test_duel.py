import pytest

from bots.api.testing.bench import PURSE, Bench
from core.games.shootout.house import SHOT_MIX
from core.games.shootout.presets import PLANS, SHOTS
from core.games.shootout.rules import Shootout
from tests.core.games.shootout.test_pot import GOOD, HOPELESS, refusal


def duel(seed="seed", stake=33, **options):
    bench = Bench(Shootout(), seed, stake=stake, options={"mode": "duel", **options})
    bench.move("ben", "join")
    return bench


def run_out(bench):
    bench.now = bench.view()["timeoutAt"]
    bench.move(None, "claim")


def test_only_the_named_opponent_may_accept():
    bench = Bench(Shootout(), options={"mode": "duel", "player": "cy"})
    assert refusal(bench.move, "ben", "join") == "not_allowed"
    bench.move("cy", "join")
    assert bench.view()["awaited"] == ["ana", "cy"]


def test_either_seat_may_win_the_toss():
    assert 70 < sum(duel(seed).view()["first"] for seed in range(200)) < 130


def test_choices_come_in_either_order_and_can_be_changed_until_all_are_in():
    bench = duel()
    bench.move("ana", "keep", **GOOD)
    bench.move("ana", "kick", **HOPELESS)
    bench.move("ben", "kick", **GOOD)
    bench.move("ana", "kick", shot=SHOTS["panenka"].view())
    assert (bench.view()["awaited"], bench.view()["lastKicks"]) == (["ben"], [])
    bench.move("ben", "keep", plan=PLANS["star"].view())
    [mine] = [kick for kick in bench.view()["lastKicks"] if kick["by"] == "ana"]
    assert (mine["shot"], mine["plan"], bench.view()["round"]) == (
        SHOTS["panenka"].view(),
        PLANS["star"].view(),
        2,
    )


def test_the_ending_is_checked_after_each_kick_and_the_house_takes_five_percent():
    lengths = set()
    for seed in range(30):
        bench = duel(seed)
        while bench.view()["phase"] == "playing":
            bench.move("ana", "choose", **HOPELESS)
            bench.move("ben", "choose", **GOOD)
        view = bench.view()
        assert (view["winner"], view["payouts"], view["houseCut"]) == ({"addr": "ben"}, [0, 63], 3)
        lengths.add(len(view["lastKicks"]))
    assert lengths == {1, 2}


def test_a_missing_choice_comes_from_the_houses_mix_and_half_a_choice_is_no_absence():
    bench = duel()
    for _ in range(2):
        bench.move("ana", "choose", **GOOD)
        bench.move("ben", "keep", **GOOD)
        run_out(bench)
        [drawn] = [kick["shot"] for kick in bench.view()["lastKicks"] if kick["by"] == "ben"]
        assert drawn in [SHOTS[name].view() for name in SHOT_MIX]
    assert bench.view()["round"] == 3


@pytest.mark.parametrize(("present", "wallets"), [(["ana"], [PURSE + 30, PURSE - 33]), ([], [PURSE, PURSE])])
def test_two_rounds_without_a_choice_forfeit_and_if_both_do_the_stakes_go_back(present, wallets):
    bench = duel()
    for _ in range(2):
        for player in present:
            bench.move(player, "kick", **GOOD)
        run_out(bench)
    assert (bench.view()["endReason"], [bench.wallet("ana"), bench.wallet("ben")]) == ("timeout", wallets)


def test_a_table_with_no_host_is_a_duel_that_starts_at_once():
    view = Bench(Shootout(), host=None, players=["ana", "ben"]).view()
    assert (view["mode"], view["phase"], view["round"]) == ("duel", "playing", 1)
