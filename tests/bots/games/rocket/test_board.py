"""The tables behind Rocket's sliders. The play page's test_boards.py drags them."""

from base64 import b64decode
from itertools import product

import pytest

from bots.games.rocket.board.dials import dials
from core.games.rocket.flight import Load, Mission


@pytest.mark.parametrize(("weather", "scoring"), [(0, "cargo"), (5, "classic")])
def test_every_setting_of_the_sliders_shows_the_rules_own_odds(weather, scoring):
    mission = Mission(weather, 1503, 100, scoring)
    shown = dials(mission)
    chances, prizes = (
        [table["values"][index] for index in b64decode(table["at"])]
        for table in (shown["chances"], shown["prizes"])
    )
    loads = [Load(*each) for each in product(range(101), repeat=2)]
    assert [chance["share"] for chance in chances] == [float(mission.survival(load)) for load in loads]
    assert prizes == [mission.score(load) for load in loads]
