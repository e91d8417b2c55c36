from itertools import count
from math import sqrt

import pytest

from bots.api.testing.bench import HALL, PURSE, Bench
from core.games.shootout.config import Config
from core.games.shootout.house import house_plan, house_shot
from core.games.shootout.kick import Plan, Shot, take
from core.games.shootout.presets import PLANS, SHOTS
from core.games.shootout.rules import Shootout
from core.machines import ledger
from core.machines.chance import Draws
from core.machines.refusals import Refusal

GOOD = {"shot": SHOTS["driven-low-left"].view(), "plan": PLANS["read"].view()}
HOPELESS = GOOD | {"shot": Shot(6000, 4000, 0, 0, 900).view()}


def pot(seed="seed", fee=10, size=100, **options):
    return Bench(Shootout(), seed, stake=fee, options={"mode": "pot", "pot": size, **options})


def busy():
    bench = pot()
    bench.move("ben", "join")
    return bench


def attempt(bench, player, inputs=GOOD):
    bench.move(player, "join")
    while running := bench.view()["attempt"]:
        bench.move(player, running["next"], **inputs)
    return bench.view()["lastAttempt"]["status"]


def touched():
    bench = pot()
    attempt(bench, "ben", HOPELESS)
    return bench


def won(player="ben", **options):
    return next(
        bench for seed in count() if attempt(bench := pot(seed, config="winBy=1", **options), player) == "won"
    )


def scores(bench):
    return [(score.player, score.points) for score in bench.scores]


def refusal(act, *args, **options):
    with pytest.raises(Refusal) as caught:
        act(*args, **options)
    return caught.value.code


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"size": 9}, "out_of_range"),
        ({"fee": 0}, "out_of_range"),
        ({"timeout": 29}, "out_of_range"),
        ({"timeout": 200_001}, "out_of_range"),
        ({"config": "winby=1"}, "bad_config"),
        ({"size": PURSE + 1}, "insufficient_funds"),
    ],
)
def test_creation_refusals(options, code):
    assert refusal(pot, **options) == code


@pytest.mark.parametrize(
    ("stage", "actor", "name", "args", "code"),
    [
        (pot, "ben", "cancel", {}, "not_host"),
        (busy, "ana", "cancel", {}, "wrong_phase"),
        (touched, "ana", "cancel", {}, "wrong_phase"),
        (pot, "ben", "topup", {"amount": 0}, "out_of_range"),
        (won, "ben", "topup", {"amount": 1}, "match_over"),
        (won, "cy", "join", {}, "match_over"),
        (busy, "cy", "join", {}, "table_full"),
        (busy, "ben", "join", {}, "table_full"),
        (touched, "cy", "join", {"round": 1}, "wrong_turn"),
        (pot, "ben", "kick", GOOD, "wrong_phase"),
        (busy, "cy", "kick", GOOD, "not_seated"),
        (busy, "ben", "keep", GOOD, "wrong_phase"),
        (busy, "ben", "kick", GOOD | {"at": 2}, "wrong_turn"),
        (busy, "ben", "kick", {"shot": Shot(0, 0, 400, 400, 5).view()}, "out_of_range"),
        (pot, "ben", "forfeit", {}, "wrong_phase"),
        (busy, "cy", "forfeit", {}, "too_early"),
        (pot, "ana", "bot", {}, "not_allowed"),
    ],
)
def test_refusals(stage, actor, name, args, code):
    assert refusal(stage().move, actor, name, **args) == code


def test_an_untouched_pot_never_expires_and_cancelling_gives_the_creator_the_top_ups_too():
    bench = pot()
    bench.move("ben", "topup", amount=7)
    assert (bench.machine.timers(bench.state), bench.view()["timeout"], bench.view()["phase"]) == (
        [],
        120,
        "open",
    )
    bench.move("ana", "cancel")
    assert (bench.wallet("ana"), bench.view()["pot"], bench.view()["phase"]) == (PURSE + 7, 0, "cancelled")


def test_a_pot_of_1237_pays_247_and_990():
    bench = won(size=1000, fee=237)
    view = bench.view()
    assert (view["phase"], view["pot"], view["creatorCut"], view["payouts"], view["houseCut"]) == (
        "won",
        1237,
        247,
        [990],
        0,
    )
    assert (bench.wallet("ana"), bench.wallet("ben"), scores(bench)) == (
        247,
        PURSE - 237 + 990,
        [("ben", 1)],
    )


def test_beating_your_own_pot_pays_all_of_it_and_earns_no_record():
    bench = won("ana")
    assert (bench.wallet("ana"), scores(bench)) == (PURSE, [])


def test_each_kick_restarts_the_clock_and_anyone_may_claim_it():
    bench = busy()
    bench.now += 100
    bench.move("ben", "kick", **GOOD)
    bench.now += 119
    assert refusal(bench.move, "cy", "forfeit") == "too_early"
    bench.now += 1
    bench.move("cy", "forfeit")
    view = bench.view()
    assert (
        view["phase"],
        view["pot"],
        view["lastAttempt"]["status"],
        view["lastAttempt"]["playerKicks"],
    ) == ("open", 110, "forfeited", 1)


def test_voiding_a_played_pot_returns_the_seed_and_the_running_fee():
    bench = touched()
    bench.move("ana", "topup", amount=400)
    bench.move("cy", "join")
    bench.move("eli", "void")
    assert [bench.wallet(player) for player in ("ana", "ben", "cy")] == [PURSE, PURSE - 10, PURSE]
    assert bench.balances[ledger.house(HALL)] == 10


def test_a_settled_attempt_leaves_no_kicks_in_the_state_and_each_replays_from_its_seed():
    bench = touched()
    assert "seed" not in repr(bench.state.game.last) + repr(bench.state.game.attempt)
    kicks = [
        event["data"]["kick"]
        for move in bench.record()["moves"]
        for event in move["events"]
        if event["name"] == "kicked"
    ]
    assert len({kick["seed"] for kick in kicks}) == len(kicks) >= 3
    for kick in kicks:
        seed, shot, plan = bytes.fromhex(kick["seed"]), Shot(*kick["shot"].values()), Plan(**kick["plan"])
        assert shot == house_shot(seed, Config()) if kick["by"] == "house" else plan == house_plan(seed)
        assert take(shot, plan, seed, Config())._asdict() == kick["result"]


def test_the_houses_move_does_not_depend_on_the_players():
    def keeper_against(name):
        bench = busy()
        bench.move("ben", "kick", shot=SHOTS[name].view())
        return bench.view()["attempt"]["kicks"][0]["plan"]

    assert len({str(keeper_against(name)) for name in SHOTS}) == 1


def test_random_buttons_win_whole_attempts_as_often_as_the_rule_book_says():
    wins, attempts, draws = 0, 1500, Draws("buttons")
    for seed in range(attempts):
        bench = pot(seed, config="winBy=1")
        bench.move("ben", "join")
        while running := bench.state.game.attempt:
            shot, plan = draws.choice(list(SHOTS.values())), draws.choice(list(PLANS.values()))
            bench.move("ben", running.next_move, shot=shot.view(), plan=plan.view())
        wins += bench.view()["phase"] == "won"
    assert abs(wins / attempts - 0.419) < 3 * sqrt(0.419 * 0.581 / attempts)
