"""Daring races: the equilibrium is solved from the rules' chances, and then checked in real matches."""

from collections import Counter
from functools import cache, partial
from itertools import combinations, product
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.optimize import root

from bots.api.testing import Bench
from core.games.rocket.daring import CHANCES, FIELDS, MIXES, RISKS
from core.games.rocket.rules import Rocket
from tests.balance.frame import MATCHES, Target, spread

WEATHERS = range(len(CHANCES))
USED_FROM, FEWEST_USED, MOST_USED = 0.05, 3, 0.55
STARTS = 6  # Of the solver, for each set of loads.
RACES = 13_000  # For each number of pilots, so that every weather and every load has over 2,000.


class Race(NamedTuple):
    """A match in which one person took `risk` against house bots. `share` is theirs of an equal pot."""

    weather: int
    risk: int
    share: float
    bots: list[int]


def shares(weather, pilots, mix):
    """Each risk's share of the pot against rivals who all play `mix`. If all are lost, the bids go back."""
    survives = np.array(CHANCES[weather]) / 100
    level = mix * survives  # The chance that a rival arrives with that load.
    beaten = 1 - np.cumsum(level[::-1])[::-1]  # And that they arrive with less, or not at all.
    wins = sum((beaten + level) ** ties * beaten ** (pilots - 1 - ties) for ties in range(pilots)) / pilots
    return survives * wins + (1 - survives) * beaten[0] ** (pilots - 1) / pilots


@cache
def equilibria(weather, pilots):
    """Every mix that is a best answer to itself, sought on each set of loads from several starts."""
    random, found = np.random.default_rng(0), []
    for size in range(1, len(RISKS) + 1):
        for used in map(list, combinations(range(len(RISKS)), size)):

            def whole(weights, used=used):
                return np.bincount(used, weights, len(RISKS))

            def errors(weights, used=used):
                return [*np.diff(shares(weather, pilots, whole(weights))[used]), weights.sum() - 1]

            for start in random.dirichlet([1] * size, STARTS):
                mix = whole(root(errors, start).x)
                is_mix = mix.min() >= 0 and abs(mix.sum() - 1) < 1e-7
                is_best = shares(weather, pilots, mix).max() < 1 / pilots + 1e-7
                if is_mix and is_best and not any(np.allclose(mix, each, atol=1e-3) for each in found):
                    found.append(mix)
    return found


def house_mix(weather, pilots):
    weights = np.array(MIXES[weather][FIELDS.index(pilots)])
    return weights / weights.sum()


def race(pilots, seed):
    """The host takes each risk in turn. Bots sit down and load one by one, as after presses of Add bot."""
    bench, risk = Bench(Rocket(), f"{pilots} {seed}", options={"scoring": "daring"}), RISKS[seed % len(RISKS)]
    for _ in range(pilots - 1):
        bench.move("ana", "bot")
        bench.fire_next_timer()
    bench.move("ana", "start", risk=risk)
    view = bench.view()
    share = {"ana": 1, None: 1 / pilots}.get(view["result"]["winner"], 0)
    bots = [flight["risk"] for flight in view["result"]["flights"] if flight["addr"] != "ana"]
    return Race(view["mission"]["weather"], risk, share, bots)


def _mixed_play(name, mixes):
    fewest, most = min((mix >= USED_FROM).sum() for mix in mixes), max(mix.max() for mix in mixes)
    return Target(
        name,
        f"at least {fewest} loads, none over {most:.0%}",
        f"at least {FEWEST_USED}, none over {MOST_USED:.0%}",
        fewest >= FEWEST_USED and most <= MOST_USED,
    )


def _bots_mix(races):
    taken = Counter(risk for each in races for risk in each.bots)
    return np.array([taken[risk] for risk in RISKS]) / taken.total()


def _errors_from_solved(races, pilots):
    """How many standard errors the host's results are from those that the solver's formula gives."""
    expected = [shares(weather, pilots, house_mix(weather, pilots)) for weather in WEATHERS]
    misses = np.array([each.share - expected[each.weather][each.risk - 1] for each in races])
    return abs(misses.mean()) / (misses.std() / sqrt(len(races)))


def solved_targets():
    for pilots in FIELDS:
        solved = [equilibria(weather, pilots) for weather in WEATHERS]
        assert all(solved), "the solver found no equilibrium"
        mixes = [mix for each in solved for mix in each]
        yield _mixed_play(f"Daring, {pilots} pilots: the equilibrium, in every weather", mixes)
    gain = max(
        shares(weather, pilots, house_mix(weather, pilots)).max() - 1 / pilots
        for weather, pilots in product(WEATHERS, FIELDS)
    )
    name = "Daring: the most of the pot that any play gains on house bots"
    yield Target(name, f"{gain:.3%}", "under 0.1%", gain < 0.001)


def played_targets(pilots):
    races, title = spread(partial(race, pilots), range(RACES)), f"Daring, {pilots} pilots"
    by_weather = [[each for each in races if each.weather == weather] for weather in WEATHERS]
    by_risk = [[each for each in races if each.risk == risk] for risk in RISKS]
    assert min(map(len, [*by_weather, *by_risk])) >= MATCHES
    yield _mixed_play(f"{title}: house bots' loads, in every weather", list(map(_bots_mix, by_weather)))
    worst = max(_errors_from_solved(each, pilots) for each in [*by_weather, *by_risk])
    name = f"{title}: real results against the solver's, by weather and by load"
    yield Target(name, f"within {worst:.1f} standard errors", "within 3.5", worst <= 3.5)
    taken, most = [np.mean([each.share for each in group]) for group in by_risk], 1 / pilots + 0.03
    yield Target(
        f"{title}: share of the pot for always the heaviest load, and for the best fixed load",
        f"{taken[-1]:.1%}, {max(taken):.1%}",
        f"under {most:.0%}",
        max(taken) < most,
    )


def targets():
    yield from solved_targets()
    for pilots in FIELDS:
        yield from played_targets(pilots)
