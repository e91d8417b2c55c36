from contextlib import AsyncExitStack

import pytest

from bots.app import open_app
from core.engine.clock import ManualClock
from tests.clubs.club import START


@pytest.fixture
def clock():
    return ManualClock(START)


@pytest.fixture
async def apps(server_settings, clock):
    """Three workers in this process, on one PostgreSQL and one Redis."""
    async with AsyncExitStack() as stack:
        yield [await stack.enter_async_context(open_app(server_settings, clock)) for _ in range(3)]
