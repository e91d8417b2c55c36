import json
from dataclasses import replace

import pytest

from bots.api.testing.bench import PEOPLE, PURSE, Bench
from bots.wiring import features_with, installed_plugins
from core.games.showdown import views
from core.games.showdown.rules import Showdown, ShowdownV1
from core.games.showdown.sealing import lock_round, plan_hash, round_time, turn_seed
from core.machines.refusals import Refusal
from core.matches import record
from core.matches.match import Match
from tests.core.matches.test_fairness import altered

NOW, DRAW = 1_700_000_000, "9f:1:0"


def lobby(seats=2, stake=0, **options):
    return Bench(Showdown(), stake=stake, now=NOW, options={"seats": seats, "timeout": 300, **options})


def fight(seats=2, stake=0, **options):
    bench = lobby(seats, stake, **options)
    for player in PEOPLE[1:seats]:
        bench.move(player, "join")
    return bench


def commit(bench, player, plan=DRAW, salt="ab"):
    digest = plan_hash("m1", bench.view()["turn"], PEOPLE.index(player), salt, plan)
    return bench.move(player, "commit", hash=digest, locked="copy")


def revealing(seats=2):
    bench = fight(seats)
    for player in PEOPLE[:seats]:
        commit(bench, player)
    return bench


def finished():
    bench = fight()
    bench.move("ana", "surrender")
    return bench


def claim(bench):
    bench.now = bench.view()["timeoutAt"]
    return bench.move(None, "claim")


def change(bench, seat, **changes):
    bench.snapshot = replace(
        bench.snapshot, state=Match(bench.state.seating, bench.state.game.with_sheet(seat, **changes))
    )


def column(bench, name):
    return [player[name] for player in bench.view()["players"]]


def refusal(act, *args, **options):
    with pytest.raises(Refusal) as caught:
        act(*args, **options)
    return caught.value.code


def test_the_clock_starts_at_the_last_join():
    clock = ("commitUntil", "revealUntil", "timeoutAt", "lockRound")
    assert [lobby().view()[name] for name in clock] == [0] * 4
    assert [fight().view()[name] for name in clock] == [1700000300, 1700000600, 1700000300, 2399019]
    assert revealing().view()["timeoutAt"] == 1700000600
    assert [finished().view()[name] for name in clock] == [0] * 4


def test_the_game_view_has_every_field_of_the_rule_book():
    bench = fight()
    for player in PEOPLE[:2]:
        bench.move(player, "plan", plan=DRAW)
    view = bench.view()
    game = "id rev phase turn maxTurns timeout board createdAt updatedAt winner endReason vp awards"
    game += " stake pot payouts houseCut ground lastTurn"
    player = "addr char hex committed commit revealed locked missed playedFoot playedRun ranLastTurn"
    sheet = "hex facing down delay status aim aimAt aimHex endurance serious gunArm otherArm leg guns"
    assert set(game.split()) <= set(view)
    assert set(f"{player} {sheet}".split()) <= set(view["players"][0])
    assert list(view["lastTurn"]) == ["turn", "seed", "cards", "plans", "events", "start", "ground"]
    assert list(view["lastTurn"]["start"][0]) == sheet.split()
    assert (view["lastTurn"]["events"][0]["target"], view["lastTurn"]["events"][0]["chart"]) == (-1, "")
    assert not {"board", "ground", "awards", "commitUntil", "revealUntil", "lastTurn"} & set(
        views.summary(view)
    )


@pytest.mark.parametrize(("seats", "hexes"), [(2, "D5 H5"), (3, "D5 H5 F8"), (4, "D6 H6 F8 F4")])
def test_the_first_rules_keep_their_default_set_ups(seats, hexes):
    bench = Bench(ShowdownV1(), host=None, players=list(PEOPLE[:seats]), options={"timeout": 0})
    assert (column(bench, "hex"), column(bench, "facing")) == (hexes.split(), [2, 5, 0, 3][:seats])
    assert (bench.view()["maxTurns"], bench.view()["timeout"]) == (20, 172800)


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"seats": 5}, "out_of_range"),
        ({"turns": 9}, "out_of_range"),
        ({"timeout": 299}, "out_of_range"),
        ({"facing": 6, "hex": "A1"}, "out_of_range"),
        ({"hex": "H5"}, "bad_start_hex"),
        ({"stake": PURSE + 1}, "insufficient_funds"),
    ],
)
def test_creation_refusals(options, code):
    assert refusal(lobby, **options) == code


def test_a_seat_that_is_left_is_free_again():
    bench = lobby(3, stake=10)
    bench.move("ben", "join", hex="G6", facing=3)
    bench.move("ben", "leave")
    assert [(each["addr"], each["char"], each["hex"]) for each in bench.view()["players"][1:]] == [
        ("", "", "")
    ] * 2
    bench.move("ana", "cancel")
    assert (bench.view()["payouts"], bench.wallet("ben")) == ([10, 0, 0], PURSE)


GOOD = {"hash": "0" * 64, "locked": "copy"}
OPEN = {"seat": 0, "salt": "ab", "plan": DRAW}


@pytest.mark.parametrize(
    ("stage", "actor", "name", "args", "code"),
    [
        (lobby, "ben", "join", {"hex": "D5", "facing": 9}, "bad_start_hex"),
        (lobby, "ana", "join", {}, "already_seated"),
        (fight, "cy", "join", {}, "table_full"),
        (finished, "cy", "join", {}, "match_over"),
        (fight, "ben", "cancel", {}, "wrong_phase"),
        (fight, "ben", "leave", {}, "wrong_phase"),
        (finished, "ana", "cancel", {}, "match_over"),
        (lobby, "ana", "commit", GOOD | {"turn": 2}, "wrong_turn"),
        (lobby, "ana", "commit", GOOD, "wrong_phase"),
        (revealing, "ana", "commit", GOOD, "wrong_phase"),
        (finished, "ben", "commit", GOOD, "wrong_phase"),
        (fight, "cy", "commit", GOOD, "not_seated"),
        (fight, "ana", "commit", {"hash": "A" * 64, "locked": ""}, "bad_hash"),
        (fight, "ana", "commit", GOOD | {"locked": ""}, "bad_locked"),
        (fight, "ana", "commit", GOOD | {"locked": "é" * 513}, "bad_locked"),
        (fight, "ana", "commit", GOOD | {"locked_to": 1000}, "bad_locked"),
        (fight, "ana", "plan", {"plan": "1b:back,5b"}, "over_budget"),
        (lobby, "ana", "reveal", OPEN | {"seat": 2}, "no_such_seat"),
        (lobby, "ana", "reveal", OPEN, "wrong_phase"),
        (fight, "ben", "reveal", OPEN, "not_your_seat"),
        (fight, "ana", "reveal", OPEN, "not_last"),
        (revealing, "cy", "reveal", OPEN | {"salt": "ac"}, "hash_mismatch"),
        (fight, "ana", "reveal_many", {"seats": "0", "salts": "", "plans": ""}, "wrong_phase"),
        (revealing, "cy", "reveal_many", {"seats": "0;1", "salts": "ab", "plans": ";"}, "bad_lists"),
        (revealing, "cy", "reveal_many", {"seats": "0;2", "salts": "ab;ab", "plans": ";"}, "no_such_seat"),
        (lobby, "cy", "claim", {}, "wrong_phase"),
        (finished, "cy", "claim", {}, "wrong_phase"),
        (fight, "cy", "claim", {}, "too_early"),
        (revealing, "ana", "surrender", {}, "wrong_phase"),
        (fight, "cy", "surrender", {}, "not_seated"),
    ],
)
def test_refusals(stage, actor, name, args, code):
    assert refusal(stage().move, actor, name, **args) == code


def test_a_seal_is_final_and_the_deadline_is_sharp():
    bench = fight(3)
    bench.move("ana", "plan", plan=DRAW)
    assert refusal(bench.move, "ana", "plan", plan="") == "already_committed"
    bench.move("cy", "surrender")
    assert refusal(bench.move, "cy", "plan", plan="") == "out_of_fight"
    bench.now += 300
    assert refusal(bench.move, "ben", "plan", plan="") == "too_late"
    bench.move("ben", "surrender")
    assert bench.view()["endReason"] == "surrender"


@pytest.mark.parametrize(
    ("salt", "plan", "code"), [("AB", DRAW, "bad_salt"), ("ab", "3f", "sprint_needs_run")]
)
def test_a_matching_hash_does_not_excuse_a_bad_salt_or_plan(salt, plan, code):
    bench = fight()
    commit(bench, "ana", plan, salt)
    commit(bench, "ben")
    assert refusal(bench.move, "ana", "reveal", seat=0, salt=salt, plan=plan) == code


def test_the_bots_plans_are_revealed_as_soon_as_all_have_committed_and_the_seed_uses_every_salt():
    bench = fight()
    bench.move("ana", "plan", plan="2f:ahead,1f:ahead,7f:nothing")
    [digest, _] = column(bench, "commit")
    assert (views.plan(bench.view(), 0)["plan"], column(bench, "locked"), column(bench, "playedRun")) == (
        "",
        ["", ""],
        [False] * 2,
    )
    [held] = [event.data for event in commit(bench, "ben").events if event.name == "revealed"]
    assert (len(held["salt"]), plan_hash("m1", 1, 0, held["salt"], held["plan"])) == (32, digest)
    assert (bench.view()["phase"], column(bench, "commit")[0], column(bench, "playedRun")) == (
        "revealing",
        "",
        [True, False],
    )
    assert refusal(bench.move, "ana", "reveal", **OPEN) == "already_revealed"

    bench.move("cy", "reveal", seat=1, salt="ab", plan=DRAW)
    nonce, written = bench.record()["rounds"][0]["secret"], ["2f:ahead,1f:ahead,7f", DRAW]
    assert bench.view()["lastTurn"]["seed"] == turn_seed("m1", 1, [held["salt"], "ab"], written, nonce)
    assert (bench.view()["turn"], column(bench, "ranLastTurn"), column(bench, "committed")) == (
        2,
        [True, False],
        [False] * 2,
    )


def test_the_last_seat_may_play_in_the_clear():
    bench = fight()
    bench.move("ben", "plan", plan="")
    bench.move("ana", "reveal", **OPEN | {"seat": None})
    assert bench.view()["lastTurn"]["plans"] == [DRAW, ""]


def test_reveal_many_skips_what_reveal_would_refuse():
    bench = revealing(3)
    bench.move("eli", "reveal_many", seats="0;1;2;0", salts="ab;00;ab;ab", plans=f"{DRAW};{DRAW};{DRAW};")
    assert column(bench, "revealed") == [True, False, True]
    bench.move("eli", "reveal_many", seats="1", salts="", plans="")
    assert bench.view()["awaited"] == ["ben"]


@pytest.mark.parametrize("rules", [ShowdownV1(), Showdown()])
def test_a_plan_that_will_not_open_leaves_an_event_under_the_newer_rules(rules):
    bench = Bench(rules, now=NOW, options={"seats": 4, "timeout": 300})
    for player in PEOPLE[1:4]:
        bench.move(player, "join")
    for player, plan in zip(PEOPLE, (DRAW, DRAW, DRAW, "nonsense"), strict=False):
        commit(bench, player, plan)

    def unopened(step):
        return [each.data for each in step.events if each.name == "PlanUnopened"]

    several = bench.move("eli", "reveal_many", seats="0;0;1", salts="ab;ab;00", plans=f"{DRAW};{DRAW};{DRAW}")
    assert unopened(bench.move(None, "unlock", opened=None)) == []
    copies = bench.move(None, "unlock", opened=[(1, "00", DRAW), (3, "ab", "nonsense")])
    reasons = [(1, "hash_mismatch"), (1, "hash_mismatch"), (2, "bad_locked"), (3, "bad_syntax")]
    wanted = [{"turn": 1, "seat": seat, "reason": reason} for seat, reason in reasons]
    assert unopened(several) + unopened(copies) == (wanted if rules.version > 1 else [])


def test_a_miss_is_a_pass_three_in_a_row_are_out_and_a_plan_resets_the_count():
    bench = fight(3, stake=33)
    for missed in ([0, 1, 1], [0, 2, 2]):
        bench.move("ana", "plan", plan="")
        claim(bench)
        assert column(bench, "missed") == missed
    bench.move("ana", "plan", plan="")
    bench.move("ben", "plan", plan="")
    claim(bench)
    assert (column(bench, "missed"), column(bench, "status"), bench.view()["turn"]) == (
        [0, 0, 3],
        ["alive", "alive", "out"],
        4,
    )


@pytest.mark.parametrize(("actor", "move"), [(None, "claim"), ("cy", "surrender")])
@pytest.mark.parametrize(
    ("rules", "late", "left"),
    [(Showdown, 0, 300), (Showdown, 40, 300), (Showdown, 9000, 300), (ShowdownV1, 9000, -8700)],
)
def test_reveals_that_open_late_have_their_whole_grace_from_version_2(rules, late, left, actor, move):
    bench = Bench(rules(), now=NOW, options={"seats": 3, "timeout": 300})
    for player in ("ben", "cy"):
        bench.move(player, "join")
    for player in ("ana", "ben"):
        commit(bench, player)
    bench.now += 300 + late
    bench.move(actor, move)
    view = bench.view()
    assert (view["phase"], view["revealUntil"], view["timeoutAt"]) == ("revealing", *[bench.now + left] * 2)


def test_the_last_one_to_turn_up_wins_without_the_turn_being_played():
    bench = fight(stake=100)
    for _ in range(3):
        bench.move("ana", "plan", plan="")
        claim(bench)
    view = bench.view()
    assert (view["endReason"], view["turn"], view["lastTurn"]["turn"]) == ("timeout", 3, 2)
    assert (view["vp"], view["winner"], view["payouts"], view["houseCut"]) == ([4, -6], 0, [190, 0], 10)
    assert not any(column(bench, "committed"))


def test_three_stakes_of_33_and_a_tie_pay_47_each_and_5_to_the_house():
    bench = fight(3, stake=33, turns=10)
    bench.move("cy", "surrender")
    while bench.view()["phase"] != "finished":
        for player in ("ana", "ben"):
            bench.move(player, "plan", plan="")
    view = bench.view()
    assert (view["endReason"], view["winner"], view["payouts"], view["houseCut"], view["pot"]) == (
        "max_turns",
        -1,
        [47, 47, 0],
        5,
        99,
    )
    scores = [(score.player, score.points, score.played) for score in bench.scores]
    assert scores[2:] == [("cy", 0, 1), ("ana", 2, 0), ("ben", 2, 0), ("cy", -2, 0)]


def test_a_character_with_five_delay_is_passed_without_a_miss_until_it_passes_out():
    bench = fight()
    change(bench, 1, delay=24, endurance=2)
    bench.move("ana", "plan", plan="")
    assert (column(bench, "revealed"), column(bench, "missed"), bench.view()["awaited"]) == (
        [False, True],
        [0, 0],
        ["ana"],
    )
    assert refusal(bench.move, "ben", "plan", plan="") == "already_committed"
    bench.move("ana", "plan", plan="")
    assert (column(bench, "status"), bench.view()["endReason"]) == (["alive", "passed_out"], "last_standing")


@pytest.mark.parametrize(("away", "kept"), [(120, True), (124, False)])
def test_a_copy_that_an_outage_would_expose_is_dropped_with_no_miss(away, kept):
    bench = fight(3)
    first_round = bench.view()["lockRound"]
    commit(bench, "ana")
    bench.move("ben", "plan", plan=DRAW)
    bench.move(None, "extend", gaps=[[NOW + 1, NOW + 1 + away]])
    view = bench.view()
    assert (view["commitUntil"], view["revealUntil"]) == (NOW + 300 + away, NOW + 600 + away)
    assert (column(bench, "committed"), column(bench, "missed")) == ([kept, True, False], [0] * 3)
    assert view["lockRound"] == (first_round if kept else lock_round(view["commitUntil"]))
    assert round_time(view["lockRound"]) >= view["commitUntil"]


def test_an_outage_while_revealing_moves_the_grace_but_not_the_round():
    bench = revealing()
    before = bench.view()
    bench.move(None, "extend", gaps=[[NOW + 1, NOW + 1001]])
    assert (bench.view()["lockRound"], bench.view()["revealUntil"]) == (
        before["lockRound"],
        before["revealUntil"] + 1000,
    )


def test_verify_names_the_turn_of_any_plan_secret_or_event_that_is_altered():
    bench, registry = fight(), features_with(installed_plugins()).registry
    for plans in ((DRAW, "1f:ahead"), ("5f:aim:@1", DRAW), ("5f:aim:@1", "5f:aim:@0")):
        for player, plan in zip(PEOPLE, plans, strict=False):
            bench.move(player, "plan", plan=plan)
    exported = json.loads(json.dumps(bench.record()))
    assert record.verify(exported, registry).moves == 8
    for turn in (1, 2, 3):
        first, second = 2 * turn, 2 * turn + 1
        [story] = [
            n for n, event in enumerate(exported["moves"][second]["events"]) if event["name"] == "resolved"
        ]
        played = ("moves", second, "events", story, "data", "record")
        changes = [
            (("moves", first, "args", "plan"), "7f"),
            (("moves", second, "args", "plan"), "nonsense"),
            (("rounds", turn - 1, "secret"), "0" * 64),
            ((*played, "plans", 0), "7f"),
            ((*played, "seed"), "0" * 64),
            ((*played, "events", 0, "seg"), 1),
        ]
        for path, value in changes:
            with pytest.raises(record.Mismatch, match=f"^turn {turn}[:,]"):
                record.verify(altered(exported, path, value), registry)
