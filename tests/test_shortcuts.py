"""A shortcut must give a test what it would have had without it."""

import pytest
from sqlalchemy import text

from bots.settings.model import Settings
from tests.clubs import ConsoleClub
from tests.shortcuts import pictures, stores

pytestmark = pytest.mark.no_shortcuts


async def raced(folder):
    """The store's schema, and the message with the race's picture."""
    async with ConsoleClub(Settings(data=folder, request_limit=0)) as club:
        for line in ("Ana: /rocket new", "Ben: /rocket join 70 40", "Ana: /rocket start 60 30"):
            await club.line(line)
        [result] = [seen for seen in club.channel if seen.upload]
        return sorted(club.sql(text("SELECT name, sql FROM sqlite_master"))), result


async def test_the_tables_and_pictures_are_the_real_ones(tmp_path, monkeypatch):
    schema, real = await raced(tmp_path / "plain")
    stores.install(monkeypatch)
    pictures.install(monkeypatch)
    for folder in ("first", "second"):  # The first may be the one that is migrated.
        quick_schema, quick = await raced(tmp_path / folder)
        assert quick_schema == schema
        assert quick.picture == real.upload != quick.upload
