"""Games from other packages: those that must stop start-up, and many that must fit."""

import sys
from dataclasses import replace
from pathlib import Path
from types import ModuleType

import pytest

from bots.api import Board, Button, Command, msg
from bots.app import open_app
from bots.cli.doctor import _games
from bots.gamekit.checks import LONGEST_NAME
from bots.settings.model import BadSettings
from bots.wiring import installed_plugins
from core.engine.clock import SystemClock
from tests.clubs import DiscordClub
from tests.games import dice


def named(name, **changes):
    rules = type("Rules", (dice.Dice,), {"name": name})()
    commands = [replace(each, name=each.name.replace("dice", name)) for each in dice.plugin.commands]
    menu = [Button(f"Roll {name}", f"{name} new")]
    plugin = replace(dice.plugin, rules=[rules], title=msg(name), commands=commands, menu=menu)
    return replace(plugin, **changes)


def command(name, description="A command"):
    return Command(name, msg(description), None)


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(plugin, target="acme_game:plugin"):
        module = ModuleType("acme_game")
        module.plugin = plugin
        monkeypatch.setitem(sys.modules, "acme_game", module)
        (info := tmp_path / "acme_games-1.0.dist-info").mkdir()
        (info / "METADATA").write_text("Name: acme-games\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[playhall.games]\nacme = {target}\n")
        monkeypatch.syspath_prepend(tmp_path)

    return install


def test_a_sound_game_comes_after_playhalls_own(install):
    install(named("acme"))
    assert [plugin.name for plugin in installed_plugins()] == ["rocket", "shootout", "showdown", "acme"]


async def test_a_game_that_cannot_be_imported_stops_start_up(install, settings):
    install(None, "acme_missing:plugin")
    with pytest.raises(BadSettings, match=r"package acme-games: ModuleNotFoundError: .*acme_missing"):
        async with open_app(settings, SystemClock()):
            pass


def test_a_serving_bot_goes_on_without_it_and_doctor_names_it(install, settings):
    install(None, "acme_missing:plugin")
    faults = []
    assert [plugin.name for plugin in installed_plugins(faults.append)] == ["rocket", "shootout", "showdown"]
    assert [finding.text for finding in _games(settings)] == [str(fault) for fault in faults] != []


FAULTS = {
    "is not a bots.api.Plugin": dice.Dice(),
    "playhall already has a game named 'rocket'": named("rocket"),
    "too long for a button's id": named("a" * (LONGEST_NAME + 1)),
    "must be lowercase letters and digits": named("my_game"),
    "'balance' is one that Playhall uses": named("balance"),
    "'language' is one that Playhall uses": named("language"),
    "'fairness' is one that Playhall uses": named("fairness"),
    "'member' is one that Playhall uses": named("member"),
    "one or more versions of one game": named("acme", rules=[]),
    "their own version": named("acme", rules=named("acme").rules * 2),
    "/rocket steal must be named 'acme'": named("acme", commands=[command("rocket steal")]),
    "longer than 32 characters": named("acme", commands=[command("acme " + "x" * 28)]),
    "/acme rematch is declared twice": named("acme", commands=[command("acme rematch")]),
    "1 to 100 characters": named("acme", commands=[command("acme new", "x" * 101)]),
    "/acme new, which is not a command": named("acme", commands=[]),
    "folder has no board.js": named("acme", board=Board(Path(__file__).parent, describe=None)),
    "more than 5 buttons": named("acme", menu=[Button("Go", "acme new")] * 6),
    "more than 54 bytes": named("acme", menu=[Button("Go", "acme new", {"stake": "1" * 50})]),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_game_is_refused_by_its_packages_name(install, fault):
    install(FAULTS[fault])
    with pytest.raises(BadSettings, match=f"from the package acme-games: .*{fault}"):
        installed_plugins()


@pytest.mark.parametrize("count", [4, 15])
async def test_play_reaches_every_game_and_keeps_its_other_buttons(settings, count):
    club = DiscordClub(settings)
    club.plugins = [*installed_plugins(), *(named(f"game{number}") for number in range(4, count + 1))]
    async with club:
        ana = club.member("Ana")
        match = await ana.opens()
        assert {match, "Rocket", "Balance", "Help"} <= set((await ana.says("/play")).buttons)
        assert (await ana.presses(f"game{count}")).buttons == [f"Roll game{count}"]


async def test_the_longest_name_fits_the_tournament_wizard(settings):
    club, name = DiscordClub(settings), "x" * LONGEST_NAME
    club.plugins = [named(name)]
    async with club:
        mod = club.manager()
        await mod.says("/tournament new")
        for label in (name, "Round robin", "100 chips", "In 15 minutes", "Weekly"):
            answer = await mod.presses(label)
        assert answer.buttons == ["Name it…", "Back"]
