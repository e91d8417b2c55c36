import random

import pytest

from core.tournaments.fixtures import Standing
from core.tournaments.prizes import default_percents, prizes


def placed(*places):
    """Standings from the place of each seed."""
    return [Standing(place, seed, 0) for place, seed in sorted((p, s) for s, p in enumerate(places))]


def test_bigger_fields_pay_more_places():
    assert default_percents(2) == default_percents(3) == (100,)
    assert default_percents(4) == default_percents(7) == (70, 30)
    assert default_percents(8) == default_percents(1024) == (50, 30, 20)


@pytest.mark.parametrize(
    ("pool", "places", "paid"),
    [
        pytest.param(100, (4, 3, 2, 1), {3: 50, 2: 30, 1: 20}, id="by place"),
        pytest.param(100, (1, 2, 3, 3), {0: 50, 1: 30, 2: 10, 3: 10}, id="shared third"),
        pytest.param(100, (1, 1, 3), {0: 40, 1: 40, 2: 20}, id="shared first"),
        pytest.param(100, (2, 2, 1, 2), {2: 50, 0: 17, 1: 17, 3: 16}, id="odd chips to better seeds"),
        pytest.param(9, (3, 2, 1), {2: 6, 1: 2, 0: 1}, id="rounding to the winner"),
        pytest.param(100, (2, 1), {1: 70, 0: 30}, id="untaken share to the winner"),
        pytest.param(100, (1, 1), {0: 50, 1: 50}, id="untaken share to joint winners"),
        pytest.param(100, (2, 2), {0: 25, 1: 25}, id="no winner"),
        pytest.param(100, (), {}, id="nobody left"),
        pytest.param(0, (1, 2), {}, id="no pool"),
    ],
)
def test_the_pool_is_shared(pool, places, paid):
    assert prizes(pool, (50, 30, 20), placed(*places)) == paid


def test_any_percentages_pay_the_whole_pool_and_level_players_alike():
    rng = random.Random(1)
    for _ in range(500):
        cuts = [0, *sorted(rng.sample(range(1, 100), rng.randrange(6))), 100]
        percents = [cuts[index + 1] - cuts[index] for index in range(len(cuts) - 1)]
        scores = [rng.randrange(5) for _ in range(rng.randint(1, 10))]
        places = [1 + sum(other > score for other in scores) for score in scores]
        pool = rng.randrange(10 ** rng.randint(1, 18))
        paid = prizes(pool, percents, placed(*places))
        assert sum(paid.values()) == pool
        for place in set(places):
            shares = [paid.get(seed, 0) for seed, other in enumerate(places) if other == place]
            assert shares == sorted(shares, reverse=True)
            assert shares[0] - shares[-1] <= 1
