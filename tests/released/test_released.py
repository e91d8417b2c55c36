"""What a release stored or posted must work in every later one.

`make.py` adds a folder for each release. Never edit one.
"""

import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from types import ModuleType

import pytest
from pydantic import SecretStr

from bots import api
from bots.app import restore
from bots.settings.model import Settings
from bots.wiring import features_with, installed_plugins
from core.matches import record
from tests.clubs import ConsoleClub
from tests.clubs.club import DAY

KEY = "00" * 32
RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/store.sql"))
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


@pytest.fixture
def plugins(release, monkeypatch):
    """Our games, and the example game as that release had it, from its own source."""
    if not (source := release / "pearls.py.txt").exists():
        return installed_plugins()
    monkeypatch.setitem(sys.modules, "pearls", pearls := ModuleType("pearls"))
    exec(source.read_text(encoding="utf-8"), vars(pearls))
    return [*installed_plugins(), pearls.plugin]


def club_with(plugins, settings):
    club = ConsoleClub(settings)
    club.plugins = plugins
    return club


async def test_its_store_opens_its_buttons_work_and_its_deadlines_fire(release, plugins, settings):
    settings.folder.mkdir()
    with closing(sqlite3.connect(settings.folder / "playhall.db")) as database:
        database.executescript((release / "store.sql").read_text(encoding="utf-8"))
    async with club_with(plugins, Settings(data=settings.data, key=KEY)) as club:
        assert await club.audit() == []
        newcomer = club.member("newcomer")
        assert (await newcomer.presses("Safe")).refusal is None
        assert await newcomer.balance() == 950
        await club.wait(30 * DAY)
        assert await newcomer.balance() == 1000
        assert (await newcomer.says("/games")).data == {"items": []}


async def test_its_backup_is_restored_and_all_that_was_running_comes_to_an_end(
    release, plugins, any_settings
):
    settings = any_settings.model_copy(update={"key": SecretStr(KEY)})
    restore(settings, release / "store.backup", lambda done, total: None)
    async with club_with(plugins, settings) as club:
        running = [match for match in club.matches() if (await club.view(match))["status"] == "playing"]
        assert {(await club.view(match))["game"] for match in running} == {each.name for each in plugins}
        await club.wait(30 * DAY)
        for match in running:
            assert (await club.view(match))["status"] != "playing"
            assert (await club.member("ana").says(f"/verify {match}")).data["verified"]


def test_its_records_verify(release, plugins):
    records = [json.loads(path.read_bytes()) for path in release.glob("*.record.json")]
    assert records
    for each in records:
        assert record.verify(each, features_with(plugins).registry).id == each["id"]


def test_its_commands_keep_their_options_in_place(release):
    commands = features_with(installed_plugins()).commands
    for name, options in json.loads((release / "options.json").read_bytes()).items():
        assert [option.name for option in commands[name].options][: len(options)] == options


def test_options_added_to_its_commands_are_given_by_name_only(release):
    commands = features_with(installed_plugins()).commands
    released = [json.loads((each / "options.json").read_bytes()) for each in RELEASES]
    for name in json.loads((release / "options.json").read_bytes()):
        known = {option for each in released for option in each.get(name, ())}
        added = [option for option in commands[name].typed_options if option.name not in known]
        assert [option.name for option in added if not option.by_name] == [], name


def test_its_python_interface_is_still_there(release):
    if not (names := release / "api.json").exists():
        pytest.skip("a later release's list holds these names")
    assert set(json.loads(names.read_bytes())) <= set(api.__all__)
