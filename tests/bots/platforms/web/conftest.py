import pytest

from .site import publish, visiting


@pytest.fixture
async def site(console):
    async with visiting(console) as client:
        client.hall = await publish(console)
        yield client
