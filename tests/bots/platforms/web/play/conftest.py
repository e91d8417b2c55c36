import pytest

from tests.clubs import ConsoleClub, DirectClub, TelegramClub
from tests.fakes.telegram.world import BOT

from .browser import phone
from .hall import with_site


@pytest.fixture
async def hall(settings):
    """A private console hall with the play page. Timers, such as house bots' turns, wait for `settle`."""
    async with with_site(ConsoleClub, settings) as club:
        yield club


@pytest.fixture
async def chats(settings):
    """Any number of chats, with the play page."""
    async with with_site(DirectClub, settings) as club:
        yield club


@pytest.fixture
async def telegram(settings, monkeypatch):
    """A group whose bot has a Main Mini App."""
    monkeypatch.setitem(BOT, "has_main_web_app", True)
    async with with_site(TelegramClub, settings) as club:
        yield club


@pytest.fixture
async def page(hall):
    async with phone(hall) as opened:
        yield opened
