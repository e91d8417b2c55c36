"""One way to act as players on every adapter. Only the chat service and the clock are stand-ins."""

import pytest

pytest.register_assert_rewrite("tests.clubs.club", "tests.clubs.telegram")

from .console import ConsoleClub  # noqa: E402
from .direct import DirectClub  # noqa: E402
from .discord import DiscordClub  # noqa: E402
from .telegram import TelegramClub  # noqa: E402

__all__ = ["ConsoleClub", "DirectClub", "DiscordClub", "TelegramClub"]
