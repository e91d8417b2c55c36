"""Saves a new release's fixtures from this checkout: `python -m tests.released.make NAME`."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from bots import api
from bots.wiring import features_with, installed_plugins
from tests.command import PLAYHALL

KEY = "00" * 32
EXAMPLE = Path("docs/example")
# Finished matches of each game, then one of each that is still running, a cup under way, and an open table.
SCRIPT = """\
/admin set daily_chips 120
/admin set timezone Europe/Madrid
ana: /daily
ana: /rocket new bid:50
ben: /rocket join 70 40
ana: /rocket start 60 30
ana: /verify
ana: /shootout duel stake:50
ben: /shootout join
ana: /shootout kick curler-left
ana: /shootout keep read
ben: /shootout kick curler-left
ben: /shootout keep read
ben: /shootout forfeit
ana: /verify
ana: /showdown new stake:50
ben: /showdown join
ana: /showdown plan 1f:ahead
ben: /showdown plan 1f:ahead
ben: /showdown surrender
ana: /verify
ana: /pearls new 50
ben: /pearls join
ana: /pearls dive 4
ben: /pearls dive 3
wait 15m
ana: /verify
wait 1d
ana: /give ben 25
ben: /notify dm
gone: /daily
gone: /forgetme
gone: Confirm
rude: /daily
/admin ban rude
/tournament new name:Spring game:rocket fee:10 size:4
cy: /tournament join
dee: /tournament join
eli: /tournament join
/tournament start
ana: /showdown new stake:20
ben: /showdown join
ana: /showdown plan 1f:ahead
ana: /shootout duel stake:20
ben: /shootout join
ana: /shootout kick curler-left
ana: /pearls new 20
ben: /pearls join
ana: /pearls dive 2
fay: /rocket new bid:50
"""


def make(folder, scratch):
    data, site = scratch / "data", scratch / "site"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", site, EXAMPLE.resolve()], check=True)

    def playhall(*arguments, script=""):
        env = os.environ | {"PLAYHALL_KEY": KEY, "PYTHONPATH": str(site)}
        command = [PLAYHALL, *arguments, "--data", data]
        return subprocess.check_output(command, input=script, text=True, env=env, cwd=scratch)

    printed = playhall(
        "console", "--json", "--seed", folder.name, "--now", "2027-01-14T07:40:00Z", script=SCRIPT
    )
    assert not [each for each in map(json.loads, printed.splitlines()) if each.get("refusal")]

    folder.mkdir()
    playhall("backup", folder / "store.backup")
    with closing(sqlite3.connect(data / "playhall.db")) as database:
        (folder / "store.sql").write_text("\n".join(database.iterdump()), encoding="utf-8")
    for record in data.glob("shown/*/*.json"):
        shutil.copy(record, folder / f"{record.name.partition('-')[0]}.record.json")
    shutil.copy(EXAMPLE / "pearls.py", folder / "pearls.py.txt")  # So that no formatter touches it.
    commands = features_with(installed_plugins()).commands
    options = {command.name: [option.name for option in command.options] for command in commands}
    (folder / "options.json").write_text(json.dumps(options), encoding="utf-8")
    (folder / "api.json").write_text(json.dumps(api.__all__), encoding="utf-8")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        make(Path(__file__).resolve().with_name(sys.argv[1]), Path(scratch))
