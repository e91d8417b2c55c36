import pytest


@pytest.fixture
async def sides(direct):
    """One person's two accounts in a paired hall, not yet linked."""
    await direct.pair(direct.manager("first"), direct.manager("second", "telegram"))
    sides = direct.member("Ana"), direct.member("Anya", "second", "telegram")
    for side in sides:
        await side.balance()
    return sides
