"""The installed `playhall` command. PLAYHALL_TEST_COMMAND names another, such as one from a wheel."""

import json
import os
import re
import subprocess
import sysconfig
from pathlib import Path

PLAYHALL = os.environ.get("PLAYHALL_TEST_COMMAND") or str(Path(sysconfig.get_path("scripts")) / "playhall")


def playhall(*arguments, script="", **environment):
    given = script if isinstance(script, bytes) else script.encode()
    done = subprocess.run(
        [PLAYHALL, *map(str, arguments)], input=given, capture_output=True, env=os.environ | environment
    )
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def run_script(script, *arguments):
    status, output, errors = playhall("console", "--json", *arguments, script=script)
    assert (status, errors) == (0, "")
    return [json.loads(line) for line in output.splitlines()]


def isolate(monkeypatch, folder):
    """A developer's tokens, `.env` and data must never be reached from a test."""
    for name in list(os.environ):
        if re.match("PLAYHALL_(?!TEST_)|DISCORD_|TELEGRAM_", name, re.IGNORECASE):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PLAYHALL_BEACON_URL", "http://127.0.0.1:1")
    monkeypatch.chdir(folder)
    for name in ("XDG_DATA_HOME", "HOME"):
        monkeypatch.setenv(name, str(folder / "home"))
