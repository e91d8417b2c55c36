from dataclasses import asdict

import pytest

from bots.dispatch.platform import EVERYWHERE
from tests.clubs.direct import PLATFORMS


@pytest.mark.parametrize("name", PLATFORMS)
def test_a_platform_takes_all_that_cards_and_commands_count_on(name):
    limits = asdict(PLATFORMS[name].limits)
    assert [limit for limit, least in asdict(EVERYWHERE).items() if limits[limit] < least] == []
