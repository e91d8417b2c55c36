"""docs/example, installed as an outsider would, and each thing that docs/adding-a-game.md promises of it."""

import ast
import json
import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from bots import api
from bots.api.testing import Conformance
from bots.wiring import features_with, installed_plugins
from core.matches import record
from tests.bots.features.tournaments.test_cups import cup, open_tables, started
from tests.clubs import ConsoleClub
from tests.clubs.club import DAY
from tests.command import PLAYHALL
from tests.paths import ROOT

EXAMPLE = ROOT / "docs" / "example"
SOURCE = (EXAMPLE / "pearls.py").read_text(encoding="utf-8")
PAGE = (ROOT / "docs" / "adding-a-game.md").read_text(encoding="utf-8")


def snippets(language):
    return re.findall(f"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--disable-pip-version-check"]
    pip = [sys.executable, "-m", "pip", "install", *offline, "--no-cache-dir", "--target", folder, EXAMPLE]
    subprocess.run(pip, check=True)
    return folder


@pytest.fixture
def installed(site, monkeypatch):
    """Name it before a club, which looks for games as it opens."""
    monkeypatch.syspath_prepend(site)


async def dives(club, match, deep, shallow):
    """Plays to the end, and returns the last view."""
    while (view := await club.view(match))["status"] == "playing":
        call = club.news("it is your move")[-1]
        assert "sealed" in (await deep.presses("4 m", call)).text
        await shallow.presses("1 m", call)
    return view


def test_it_is_short_and_imports_only_the_api():
    assert len(SOURCE.splitlines()) < 150
    imported = set()
    for node in ast.walk(ast.parse(SOURCE)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            imported |= {prefix + each.name for each in node.names}
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) == "api":
            imported.add(f"bots.api.{node.attr}")
    outside = {name for name in imported if name.split(".")[0] not in sys.stdlib_module_names}
    assert "bots.api.Plugin" in outside
    assert outside <= {"bots.api", *(f"bots.api.{name}" for name in api.__all__)}


def test_the_page_quotes_the_source():
    assert snippets("python")
    assert [each for each in snippets("python") if f"\n{each}" not in SOURCE] == []
    [entry_point] = snippets("toml")
    assert entry_point in (EXAMPLE / "pyproject.toml").read_text(encoding="utf-8")


def test_the_page_lists_the_api():
    names, objects = PAGE.partition("## `bots.api`")[2].split("| Object |")
    main, *others = re.split(r"### `(bots[\w.]+)`", names)
    for module, text in [("bots.api", main), *zip(others[::2], others[1::2], strict=True)]:
        rows = "\n".join(line for line in text.splitlines() if line.startswith("|"))
        assert set(re.findall(r"`(\w+)`", rows)) == set(import_module(module).__all__), module
    assert others[::2] == ["bots.api.drawing", "bots.api.extras", "bots.api.testing"]
    for row in objects.splitlines()[2:]:
        owner, *offered = re.findall(r"`(\w+)`", row)
        missing = {name for name in offered if not hasattr(getattr(api, owner), name)}
        assert missing <= {"seating", "id", "now", "settings", "values"}  # Only an instance has these.


def test_the_installed_conformance_suite_finds_it_and_passes_it(site, tmp_path):
    """In CI this is the wheel's own Python, which cannot see the checkout."""
    python = Path(PLAYHALL).with_name("python")
    done = subprocess.run(
        [python, "-m", "pytest", "--pyargs", "bots.api.testing", "-v", "-p", "no:cacheprovider"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    promises = [name for name in dir(Conformance) if name.startswith("test_")]
    assert sorted(re.findall(r"::(\w+)::(\w+) PASSED", done.stdout)) == [
        ("TestPearls", name) for name in promises
    ]


@pytest.mark.full_chatter
async def test_the_pages_script_meets_its_deadlines_and_verifies(installed, console):
    console.plugins = installed_plugins()
    await console.restart()
    [script] = snippets("console")
    answers = [await console.line(line) for line in script.splitlines()]
    assert not any(answer.refusal for answer in answers)
    assert len(console.news("ana stayed in the boat")) == 3
    assert "4 finished rounds check out" in answers[-1].text
    [exported] = answers[-1].files.values()
    assert record.verify(json.loads(exported), features_with(installed_plugins()).registry).game == "pearls"


@pytest.mark.full_chatter
async def test_a_staked_match_and_its_rematch_take_only_buttons(installed, chat):
    ana, ben = chat.members("Ana", "Ben")
    await ana.says("/play")
    for label in ("Pearls", "Dive for chips", "50"):
        await ana.presses(label)
    await ben.presses("Join for 50")
    [match] = chat.matches()
    assert [await ana.balance(), await ben.balance()] == [950, 950]

    hers, his = (await dives(chat, match, ana, ben))["pearls"]
    won = 50 * ((hers > his) - (hers < his))
    assert won, "a draw would not show that the stakes move"
    assert [await ana.balance(), await ben.balance()] == [1000 + won, 1000 - won]
    assert chat.news("wins 100 chips")

    await ben.presses("Rematch for 50")
    await ana.presses("Accept for 50")
    [rematch] = set(chat.matches()) - {match}
    assert (await chat.view(rematch))["pot"] == 100


@pytest.mark.full_chatter
async def test_a_house_bot_takes_the_other_seat(installed, console):
    ana = console.member("ana")
    match = await ana.opens("/pearls new 0")
    await ana.presses("Add bot")
    for _ in range(4):
        await ana.presses("2 m")
    assert (await console.view(match))["status"] == "finished"
    assert len(console.news("Bot-1 dived")) == 4


async def test_a_tournament_runs_to_its_end(installed, console):
    players = await started(console, "game:pearls fee:10", 3)
    while tables := open_tables(await cup(console)):
        for player, depth in zip(tables[0]["players"], (4, 2), strict=True):
            assert (await players[player].says(f"/pearls dive {depth}")).refusal is None
    assert (await cup(console))["phase"] == "finished"
    assert sorted([await player.balance() for player in players.values()]) == [990, 990, 1020]


@pytest.mark.logs_errors
async def test_uninstalling_it_keeps_its_matches_and_their_chips(installed, settings):
    async with ConsoleClub(settings) as club:
        ana, ben = club.members("ana", "ben")
        dive = await ana.opens("/pearls new 50")
        race, everything = await ben.opens(), club.plugins
        club.plugins = [plugin for plugin in everything if plugin.name != "pearls"]
        await club.restart()
        for command in ("/play", "/games"):
            assert race in [item["id"] for item in (await ana.says(command)).data["items"]]
        assert "not working" in (await ana.says(f"/show {dive}")).text
        club.clock.advance(DAY)
        await club.settle()
        assert await ana.balance() == 950

        club.plugins = everything
        await club.restart(away=20)
        await club.wait(DAY)
        assert await ana.balance() == 1000
