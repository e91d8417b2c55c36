from collections import Counter
from copy import deepcopy

import pytest

from core.games.showdown import plans
from core.games.showdown.bot import choose_plan
from core.games.showdown.preview import preview_plan
from core.games.showdown.sheets import CharacterSheet, GroundGun, Street
from core.machines.chance import Draws
from tests.games.showdown_opponents import (
    colt,
    duel,
    facing_off,
    fight,
    random_plan,
    random_player,
    scripted_player,
    situations,
)


def passer(*_):
    return ""


def choice(street, seed, seat=0, turns_left=20):
    return choose_plan(street, seat, turns_left, [0] * len(street.sheets), Draws(str(seed)))


def test_its_plans_are_legal_and_work_and_the_street_is_left_alone():
    for number, (street, seat) in enumerate(situations("bot", 100)):
        before = deepcopy(street)
        points = [number % 3] + [1] * (len(street.sheets) - 1)
        text = choose_plan(street, seat, 1 + number % 20, points, Draws(str(number)))
        plan = plans.check(text, street, seat)
        assert plans.canonical(plan) == text
        assert preview_plan(street, seat, plan).works
        assert street == before


def test_the_draws_alone_decide_between_good_plans():
    street = facing_off("F9", guns=[colt()], aim=2, aim_at=1)
    street = street.with_sheet(1, CharacterSheet("F9", 0, aim=2, aim_at=0, guns=[colt()]))
    first, again = ([choice(street, seed) for seed in range(10)] for _ in range(2))
    assert first == again
    assert len(set(first)) > 1


def test_it_fires_on_the_last_turn():
    street = facing_off(guns=[colt()])
    assert all("shoot:@1" in choice(street, seed, turns_left=1) for seed in range(10))


def test_it_passes_with_no_time_or_nobody_to_fight():
    assert choice(facing_off(delay=5), 0) == ""
    assert choice(facing_off(status="killed"), 0) == ""
    assert choice(facing_off(status="killed"), 0, seat=1) == ""


@pytest.mark.parametrize(
    "sheet",
    [
        {"hex": "A2", "facing": 0},
        {"down": True, "facing": 0},
        {"guns": [colt(shells=0, cocked=False)]},
        {"guns": [colt(exploded=True, cocked=False)]},
        {"guns": []},
        {"gun_arm": 4},
    ],
    ids=["behind a wall", "down", "empty", "ruined gun", "no gun", "wounded arm"],
)
def test_it_overcomes_a_bad_start_against_someone_who_only_passes(sheet):
    street = Street(facing_off(**sheet).sheets, (GroundGun(1, "H4", colt(location="holstered")),), 2)
    results = [fight([choose_plan, passer], seed, street).result(0) for seed in range(4)]
    assert results.count("win") >= 3


def test_it_beats_random_plans():
    results = Counter(duel(choose_plan, random_player, number) for number in range(20))
    assert results["win"] >= 18


def test_it_beats_the_script_more_often_than_not():
    results = Counter(duel(choose_plan, scripted_player, number) for number in range(50))
    assert results["win"] > results["loss"]


@pytest.mark.parametrize("seats", [3, 4])
def test_it_fights_with_more_seats(seats):
    players = [choose_plan] + [random_player] * (seats - 1)
    results = [fight(players, seed).result(0) for seed in range(3)]
    assert results.count("win") >= 2


def test_the_script_draws_aims_and_fires():
    streets = fight([scripted_player, passer], "script").streets
    opening_plans = [scripted_player(street, 0, 20, [0, 0], None) for street in streets[:2]]
    assert opening_plans == ["9f:1:2,5f:aim:@1", "5f:aim:@1,6f:aim:@1,7f:shoot:@1"]
    assert Counter(duel(scripted_player, passer, number) for number in range(20))["win"] >= 19


def test_the_script_is_legal_anywhere():
    for street, seat in situations("script", 300):
        assert plans.is_legal(scripted_player(street, seat, 20, [0] * 4, None), street, seat)


def test_random_plans_cover_every_kind_of_entry():
    draws = Draws("entries")
    played = [
        plans.check(random_plan(street, seat, draws), street, seat)
        for street, seat in situations("random", 400)
        for _ in range(5)
    ]
    actions = [action for plan in played for action in plan]
    assert () in played
    assert {action.side for action in actions} == set(plans.SIDES)
    assert {action.option for action in actions} >= {
        option for side in plans.SIDES.values() for option in side.get("options", ())
    } | {"gun_hand", "both_hands"}
    assert {type(action.target) for action in actions} == {int, str, type(None)}
    assert {action.from_ground for action in actions} == {True, False}
    assert {move.drops for action in actions for move in action.gun_moves} == {True, False}
