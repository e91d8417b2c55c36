from collections import Counter
from fractions import Fraction
from itertools import count, product
from math import sqrt

import pytest

from bots.api.testing.bench import DAY, PURSE, Bench
from core.games.rocket.flight import Load, Mission, fly
from core.games.rocket.presets import presets
from core.games.rocket.rules import Rocket
from core.games.rocket.views import mission_of
from core.machines.chance import Draws
from core.machines.refusals import Refusal

# The rule book's examples: weather, fuel, payload, burn, survival and classic score at altitude 1500.
EXAMPLES = [
    (0, 79, 79, 26, 0.82935, 120000),
    (0, 100, 100, 33, 0.67177, 151500),
    (0, 100, 2, 0, 0.74642, 153000),
    (3, 73, 73, 26, 0, 0),
    (3, 73, 68, 24, 0.77639, 103500),
    (5, 0, 0, 3, 0, 0),
]
GOOD, DRY = {"fuel": 60, "payload": 30}, {"fuel": 0, "payload": 90}


def mission(weather, scoring="classic"):
    return Mission(weather, 1500, 100, scoring)


class Rolls:
    def __init__(self, *rolls):
        self.left = list(rolls)

    def below(self, bound):
        assert bound == 100
        return self.left.pop(0)


def refusal(act, *args, **options):
    with pytest.raises(Refusal) as caught:
        act(*args, **options)
    return caught.value.code


def race(seed, host_load, *loads, stake=50):
    bench = Bench(Rocket(), seed, stake=stake)
    for pilot, load in zip(("ben", "cy", "dee"), loads, strict=False):
        bench.move(pilot, "join", **load)
    bench.move("ana", "start", **host_load)
    return bench


@pytest.mark.parametrize(("weather", "fuel", "payload", "burn", "survival", "score"), EXAMPLES)
def test_the_rule_books_examples(weather, fuel, payload, burn, survival, score):
    load, flown = Load(fuel, payload), mission(weather)
    assert (flown.burn(load), flown.score(load)) == (burn, score)
    assert float(flown.survival(load)) == pytest.approx(survival, abs=6e-6)


@pytest.mark.parametrize(("weather", "fuel", "payload", "burn", "survival", "score"), EXAMPLES)
def test_simulated_survival_matches_the_rule_book(weather, fuel, payload, burn, survival, score):
    flights, draws = 20_000, Draws(f"survival {weather} {fuel} {payload}")
    survived = sum(
        fly(mission(weather), Load(fuel, payload), draws.fork(n)).lost is None for n in range(flights)
    )
    assert abs(survived / flights - survival) <= 3.5 * sqrt(survival * (1 - survival) / flights)


def test_survival_in_whole_races_matches_the_odds_that_pilots_are_shown():
    survived = expected = variance = 0
    for seed in range(1500):
        view = race(seed, GOOD, {"fuel": 100, "payload": 85}).view()
        for flight in view["result"]["flights"]:
            chance = float(mission_of(view).survival(Load(flight["fuel"], flight["payload"])))
            survived, expected = survived + flight["survived"], expected + chance
            variance += chance * (1 - chance)
    assert abs(survived - expected) <= 3.5 * sqrt(variance)


@pytest.mark.parametrize(
    ("rolls", "lost", "stages_survived"),
    [
        ((2,), "engine_failure", 0),
        ((3, 9), "fuel_overload", 0),
        ((3, 10, 9), "payload_overload", 1),
        ((3, 10, 10, 6), "separation_failure", 1),
        ((3, 10, 10, 7, 11), "asteroid_collision", 2),
        ((3, 10, 10, 7, 12), None, 3),
    ],
)
def test_hazards_come_in_order_at_their_exact_chances(rolls, lost, stages_survived):
    flight = fly(mission(2), Load(100, 76), Rolls(*rolls))
    assert (flight.lost, flight.fuel_left) == (lost, (74, 48, 22)[:stages_survived])


def test_overloads_spare_a_load_just_under_the_danger_line():
    assert fly(mission(0), Load(79, 79), Rolls(3, 0, 0, 5, 10)).score == 120000
    assert mission(0).survival(Load(80, 79)) == Fraction(97 * 90 * 95 * 90, 100**4)


def test_fuel_is_burnt_before_the_hazards():
    assert fly(mission(5), Load(0, 0), Rolls()).lost == "fuel_shortage"
    short = fly(mission(3), Load(73, 73), Rolls(99, 99, 99, 99))
    assert (short.lost, short.fuel_left) == ("fuel_shortage", (47, 21))


def test_cargo_counts_payload_twice():
    assert mission(0, "cargo").score(Load(79, 79)) == (2 * 79 + 1) * 1500


def test_missions_cover_their_ranges_evenly():
    missions = [Mission.drawn(Draws(str(seed)), "classic") for seed in range(12_000)]
    assert {each.altitude for each in missions} == set(range(1500, 2998, 3))
    assert {each.reward for each in missions} == set(range(80, 360))
    weathers = Counter(each.weather for each in missions)
    assert sorted(weathers) == list(range(6))
    assert all(abs(times - 2000) < 150 for times in weathers.values())


@pytest.mark.parametrize(("weather", "scoring"), list(product(range(6), ["classic", "cargo"])))
def test_presets_are_the_best_of_all_loads_at_each_risk(weather, scoring):
    flown, best = mission(weather, scoring), [0, 0, 0]
    for load in (Load(*pair) for pair in product(range(101), repeat=2)):
        crossed = (load.fuel >= 80 - 2 * weather) + (load.payload >= 80 - 2 * weather)
        best[crossed] = max(best[crossed], flown.score(load))
    names = ["safe", "bold", "all_in"]
    worthwhile = {names[n]: best[n] for n in range(3) if best[n] > max(best[:n], default=0)}
    assert {name: flown.score(load) for name, load in presets(flown).items()} == worthwhile


def test_the_top_scorer_takes_the_whole_pot_and_the_mission_points():
    bench = next(b for seed in count() if (b := race(seed, DRY, GOOD, DRY)).view()["result"]["winner"])
    view = bench.view()
    assert [bench.wallet(pilot) for pilot in ("ana", "ben", "cy")] == [950, 1100, 950]
    assert (view["pot"], view["payouts"], view["houseCut"]) == (150, [0, 150, 0], 0)
    assert [(flight["addr"], flight["rank"]) for flight in view["result"]["flights"]] == [
        ("ben", 1),
        ("ana", 2),
        ("cy", 2),
    ]
    points = {score.player: score.points for score in bench.scores}
    assert points == {"ana": 0, "ben": view["mission"]["reward"], "cy": 0}


def test_when_every_rocket_is_lost_the_bids_go_back():
    bench = race("any", DRY, DRY)
    assert (bench.view()["result"]["winner"], bench.view()["payouts"]) == (None, [50, 50])
    assert bench.wallet("ana") == bench.wallet("ben") == PURSE


def test_a_photo_finish_favours_no_seat():
    results = [race(seed, GOOD, GOOD).view()["result"] for seed in range(800)]
    ties = [result for result in results if all(flight["survived"] for flight in result["flights"])]
    assert [result for result in results if result["photoFinish"]] == ties
    assert abs(sum(result["winner"] == "ana" for result in ties) - len(ties) / 2) < 1.75 * sqrt(len(ties))


def test_luck_changes_the_draw():
    def fates(luck):
        return [race(seed, GOOD | {"luck": luck}, GOOD).view()["placings"] for seed in range(20)]

    assert fates("a") == fates("a") != fates("b")


def test_a_full_table_launches_itself_once_all_have_loaded():
    bench = Bench(Rocket())
    for pilot in ("ben", "cy", "dee"):
        bench.move(pilot, "join", **GOOD)
    assert bench.view()["awaited"] == ["ana"]
    assert refusal(bench.move, "eli", "join", **GOOD) == "table_full"
    bench.move("ana", "load", **GOOD)
    assert bench.view()["phase"] == "finished"


def test_a_load_can_be_changed_and_only_its_pilot_sees_it():
    bench = Bench(Rocket())
    bench.move("ben", "join", **DRY)
    bench.move("ben", "load", **GOOD)
    assert [bench.view(viewer)["load"] for viewer in ("ben", "ana", None)] == [GOOD, None, None]


@pytest.mark.parametrize(
    ("actor", "name", "args", "code"),
    [
        ("ben", "join", GOOD, "already_seated"),
        ("cy", "join", {"fuel": 101, "payload": 0}, "out_of_range"),
        ("cy", "join", {"fuel": 50, "payload": -1}, "out_of_range"),
        ("cy", "join", {"fuel": 1.5, "payload": True}, "out_of_range"),
        ("cy", "load", GOOD, "not_seated"),
        ("cy", "leave", {}, "not_seated"),
        ("ben", "start", GOOD, "not_host"),
        ("ben", "cancel", {}, "not_host"),
        ("ben", "remove", {"player": "ana"}, "not_host"),
        ("ben", "bot", {}, "not_host"),
        ("ana", "remove", {"player": "cy"}, "not_seated"),
        ("ana", "bot", {}, "not_allowed"),
        ("cy", "claim", {}, "too_early"),
        ("ben", "load", GOOD | {"round": 0}, "wrong_turn"),
    ],
)
def test_lobby_refusals(actor, name, args, code):
    bench = Bench(Rocket(), stake=50)
    bench.move("ben", "join", **GOOD)
    assert refusal(bench.move, actor, name, **args) == code


def test_a_host_cannot_start_alone():
    assert refusal(Bench(Rocket()).move, "ana", "start", **GOOD) == "not_enough_players"


@pytest.mark.parametrize("name", ["join", "leave", "remove", "cancel", "load", "start", "claim", "void"])
def test_nothing_moves_once_the_race_has_flown(name):
    assert refusal(race("any", GOOD, GOOD).move, "ana", name, player="ben", **GOOD) == "match_over"


def test_leaving_and_removal_refund_and_free_the_seat():
    bench = Bench(Rocket(), stake=50)
    bench.move("ben", "join", **GOOD)
    bench.move("cy", "join", **GOOD)
    bench.move("ben", "leave")
    bench.move("ana", "remove", player="cy")
    bench.move("dee", "join", **DRY)
    assert [(seat["addr"], seat["seat"]) for seat in bench.view()["players"]] == [("ana", 0), ("dee", 1)]
    assert (bench.wallet("ben"), bench.wallet("cy"), bench.view()["pot"]) == (PURSE, PURSE, 100)


@pytest.mark.parametrize("name", ["cancel", "leave"])
def test_a_host_who_cancels_or_leaves_refunds_everyone(name):
    bench = Bench(Rocket(), stake=50)
    bench.move("ben", "join", **GOOD)
    bench.move("ana", name)
    assert (bench.view()["phase"], bench.wallet("ana"), bench.wallet("ben")) == ("cancelled", PURSE, PURSE)
    assert "fuel" not in str(bench.record())


def test_house_bots_bring_loads_that_can_last_and_earn_nobody_points():
    for seed in range(60):
        bench = Bench(Rocket(), seed, bots=3)
        for _ in range(3):
            bench.fire_next_timer()
        bench.move("ana", "load", **GOOD)
        result = bench.view()["result"]
        assert result["points"] == 0
        assert all(flight["stages"][-1].get("lost") != "fuel_shortage" for flight in result["flights"])


def test_a_table_with_no_host_launches_at_its_deadline_and_an_absent_pilot_is_last():
    bench = Bench(Rocket(), host=None, players=["ana", "ben"])
    assert refusal(bench.move, "ana", "cancel") == "wrong_phase"
    assert refusal(bench.move, "ana", "start", **GOOD) == "not_host"
    bench.move("ben", "load", **DRY)
    bench.now += DAY
    bench.move(None, "claim")
    assert bench.view()["placings"] == [["ben"], ["ana"]]


@pytest.mark.parametrize(
    ("gaps", "gained"),
    [
        ([[100, 700]], 600),
        ([[-500, 60]], 60),
        ([[DAY + 5, DAY + 900]], 0),
        ([[DAY - 10, DAY + 50], [DAY + 55, DAY + 100]], 105),
    ],
)
def test_an_outage_gives_back_only_what_it_took_from_the_clock(gaps, gained):
    bench = Bench(Rocket())
    opened = bench.now
    bench.move(None, "extend", gaps=[[opened + start, opened + end] for start, end in gaps])
    assert bench.view()["timeoutAt"] == opened + DAY + gained
