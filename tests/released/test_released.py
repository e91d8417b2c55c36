"""What a release stored or posted must work in every later one. Add a folder for each; never edit one."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from pydantic import SecretStr

from bots.app import restore
from bots.settings.model import Settings
from bots.wiring import features_with, installed_plugins
from core.matches import record
from tests.clubs import ConsoleClub
from tests.clubs.club import DAY

KEY = "00" * 32
RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/store.sql"))
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


async def test_its_store_opens_its_buttons_work_and_its_deadlines_fire(release, settings):
    settings.folder.mkdir()
    with closing(sqlite3.connect(settings.folder / "playhall.db")) as database:
        database.executescript((release / "store.sql").read_text(encoding="utf-8"))
    async with ConsoleClub(Settings(data=settings.data, key=KEY)) as club:
        assert await club.audit() == []
        newcomer = club.member("newcomer")
        assert (await newcomer.presses("Safe")).refusal is None
        assert await newcomer.balance() == 950
        await club.wait(30 * DAY)
        assert await newcomer.balance() == 1000
        assert (await newcomer.says("/games")).data == {"items": []}


async def test_its_backup_is_restored_and_all_that_was_running_comes_to_an_end(release, any_settings):
    settings = any_settings.model_copy(update={"key": SecretStr(KEY)})
    restore(settings, release / "store.backup", lambda done, total: None)
    async with ConsoleClub(settings) as club:
        running = [match for match in club.matches() if (await club.view(match))["status"] == "playing"]
        assert {(await club.view(match))["game"] for match in running} == {"rocket", "shootout", "showdown"}
        await club.wait(30 * DAY)
        for match in running:
            assert (await club.view(match))["status"] != "playing"
            assert (await club.member("ana").says(f"/verify {match}")).data["verified"]


def test_its_records_verify(release):
    records = [json.loads(path.read_bytes()) for path in release.glob("*.record.json")]
    assert records
    for each in records:
        assert record.verify(each, features_with(installed_plugins()).registry).id == each["id"]


def test_its_commands_keep_their_options_in_place(release):
    commands = features_with(installed_plugins()).commands
    for name, options in json.loads((release / "options.json").read_bytes()).items():
        assert [option.name for option in commands[name].options][: len(options)] == options
