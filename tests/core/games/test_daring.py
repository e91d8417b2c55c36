from collections import Counter
from itertools import pairwise

import pytest

from bots.api.testing import Bench
from core.games.rocket import daring
from core.games.rocket.flight import Mission
from core.games.rocket.rules import Rocket
from core.machines.chance import Draws
from tests.balance.rocket import house_mix, shares
from tests.core.games.test_rocket import Rolls, refusal


def table(seed="seed", **args):
    return Bench(Rocket(), seed, options={"scoring": "daring"}, **args)


class Picks(Rolls):
    def choice(self, options):
        return options[self.left.pop(0)]


def test_a_heavier_load_and_worse_weather_never_help():
    assert all(light > heavy for chances in daring.CHANCES for light, heavy in pairwise(chances))
    for fair, foul in pairwise(daring.CHANCES):
        assert all(first >= second for first, second in zip(fair, foul, strict=True))
        assert fair[-1] / fair[0] > foul[-1] / foul[0]


@pytest.mark.parametrize("weather", range(6))
@pytest.mark.parametrize("risk", daring.RISKS)
def test_a_load_survives_exactly_the_percent_that_is_shown(weather, risk):
    mission = Mission(weather, 1500, 100, "daring")
    load = daring.load_at(mission, risk)
    flights = [daring.fly(mission, load, Picks(roll, roll % 4)) for roll in range(100)]
    arrived = {(flight.score, flight.fuel_left[-1]) for flight in flights if flight.lost is None}
    assert sum(flight.lost is None for flight in flights) == daring.chance(weather, risk)
    assert arrived == {(1500 * load.payload, 0)}
    assert load.fuel <= 100
    assert {(len(each.fuel_left) + 1, each.lost) for each in flights if each.lost} == set(daring.LOSSES)


def test_the_heaviest_survivor_takes_the_pot():
    winners = Counter()
    for seed in range(60):
        bench = table(seed, stake=10)
        bench.move("ben", "join", risk=3)
        bench.move("cy", "join", risk=1)
        bench.move("ana", "start", risk=5)
        result = bench.view()["result"]
        heaviest = max(
            ((each["risk"], each["addr"]) for each in result["flights"] if each["survived"]), default=None
        )
        assert result["winner"] == (heaviest and heaviest[1])
        assert bench.wallet(result["winner"] or "ana") == (1020 if heaviest else 1000)
        winners[result["winner"]] += 1
    assert set(winners) >= {"ana", "ben", "cy"}


@pytest.mark.parametrize(
    ("load", "code"),
    [
        ({"fuel": 90, "payload": 90}, "bad_option"),
        ({"risk": 2, "payload": 91}, "bad_option"),
        ({"risk": 0}, "out_of_range"),
        ({"risk": 6}, "out_of_range"),
        ({"risk": True}, "out_of_range"),
        ({"risks": [1, 2, 9]}, "out_of_range"),
        ({}, "load_needed"),
    ],
)
def test_there_are_five_loads_and_no_others(load, code):
    assert refusal(table().move, "ben", "join", **load) == code


def test_a_classic_race_takes_no_risk():
    assert refusal(Bench(Rocket()).move, "ben", "join", risk=2) == "bad_option"


@pytest.mark.parametrize("pilots", daring.FIELDS)
def test_a_bot_flies_its_load_for_the_pilots_who_launch_and_not_those_it_sat_down_with(pilots):
    bench = table()
    bench.move("ana", "bot")
    bench.move("bot-1", "load", risks=[2, 3, 4])
    for rival in ("ben", "cy")[: pilots - 2]:
        bench.move(rival, "join", risk=1)
    bench.move("ana", "start", risk=1)
    assert [each["risk"] for each in bench.view()["result"]["flights"] if each["addr"] == "bot-1"] == [pilots]


@pytest.mark.parametrize("weather", range(6))
def test_house_bots_draw_from_a_mix_that_no_load_beats(weather):
    drawn = [daring.house_risks(weather, Draws(f"{weather} {number}")) for number in range(1500)]
    for pilots, risks in zip(daring.FIELDS, zip(*drawn, strict=True), strict=True):
        mix = house_mix(weather, pilots)
        assert shares(weather, pilots, mix).max() < 1 / pilots + 0.001
        assert [risks.count(risk) / len(risks) for risk in daring.RISKS] == pytest.approx(mix, abs=0.045)
