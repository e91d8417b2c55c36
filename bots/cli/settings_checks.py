"""What doctor finds in the settings, and in the file that holds them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches

from bots.cli.terminal import command
from bots.settings.envfile import ENV_FILE, unwrapped
from bots.settings.model import FIELDS, TOKENS, Reading
from core.store.findings import Finding, Verdict, exposure

PREFIX = "PLAYHALL_"
SECRET_WORDS = re.compile("TOKEN|KEY|PASSWORD|DATABASE_URL|REDIS_URL")
WITHOUT_PREFIX = {name.removeprefix(PREFIX): name for name in FIELDS}


def check_settings(reading: Reading, faults: dict[str, str]) -> Iterator[Finding]:
    found = [
        Finding(Verdict.FAILED, "Settings", fault, _where_to_fix(name, reading))
        for name, fault in faults.items()
    ]
    found += _unknown_names(reading)
    for name in FIELDS:
        saved, overriding = unwrapped(reading.file.values.get(name, "")), reading.environment.get(name)
        if saved and overriding not in (None, saved):
            text = f"{name} in the environment overrides the one in .env."
            found.append(Finding(Verdict.WARNING, "Settings", text, f"If that is not meant: unset {name}"))
    if not (reading.settings.discord_token or reading.settings.telegram_token or faults.keys() & set(TOKENS)):
        text = "No token is set, so only the console can be played."
        found.append(Finding(Verdict.FAILED, "Settings", text, f"Run {command('setup')}."))
    settings = reading.settings
    if settings.public_url and not (settings.web or settings.database_url or "PLAYHALL_WEB" in faults):
        text = "PLAYHALL_PUBLIC_URL is set, but no site is served, so players' links lead nowhere."
        found.append(Finding(Verdict.WARNING, "Settings", text, "Set PLAYHALL_WEB, like 127.0.0.1:8080."))
    yield from found or [Finding(Verdict.OK, "Settings", "All are understood.")]


def check_env_file(reading: Reading) -> Iterator[Finding]:
    path = ENV_FILE.absolute()
    if not path.is_file():
        if misnamed := [name for name in (".env.txt", "env", "env.txt") if path.with_name(name).is_file()]:
            yield Finding(Verdict.WARNING, ".env", f"{misnamed[0]} is not read.", "Rename it to .env.")
        else:
            yield Finding(Verdict.OK, ".env", f"There is none in {path.parent}.")
        return
    has_secrets = any(value and SECRET_WORDS.search(name) for name, value in reading.file.values.items())
    state = "Only its owner can read it" if has_secrets else "It holds no secret"
    yield (has_secrets and exposure(".env", path)) or Finding(Verdict.OK, ".env", f"Read {path}. {state}.")
    values: dict[str, dict[str, int]] = defaultdict(dict)
    for each in reading.file.statements:
        if each.value is not None and each.name and each.name in FIELDS:
            values[each.name][each.value] = each.line
        elif each.value is None and each.name not in reading.faults:
            fix = "Write it as NAME=value, or start it with #."
            yield Finding(Verdict.WARNING, ".env", f"Line {each.line} is ignored.", fix)
    for name, lines in values.items():
        if len(lines) > 1:
            text = (
                f"Lines {' and '.join(map(str, sorted(lines.values())))} set {name}, and the last one counts."
            )
            yield Finding(Verdict.WARNING, ".env", text, "Keep only one.")


def _where_to_fix(name: str, reading: Reading) -> str:
    if name in reading.environment:
        return "Correct it in the environment."
    return f"Run {command('setup')}." if name in TOKENS else "Correct it in .env."


def _unknown_names(reading: Reading) -> Iterator[Finding]:
    in_file = {name for name, value in reading.file.values.items() if value}
    for name in sorted((in_file | reading.environment.keys()) - FIELDS.keys()):
        # A token that strayed to the left of an = must not be printed as a name.
        if name.startswith(f"{PREFIX}TEST_") or not re.fullmatch("[A-Z0-9_-]{1,40}", name):
            continue
        where, meant = ".env" if name in in_file else "the environment", _meant_by(name)
        text = f"{name} in {where} is not a setting, so it is ignored."
        if name.startswith(PREFIX) or get_close_matches(name[: len(PREFIX)], [PREFIX], cutoff=0.8):
            fix = f"Rename it to {meant}." if meant else "Remove it, or find its name in docs/settings.md."
            yield Finding(Verdict.FAILED if meant else Verdict.WARNING, "Settings", text, fix)
        elif meant and name in in_file and meant not in in_file | reading.environment.keys():
            # It may be another program's.
            yield Finding(Verdict.WARNING, "Settings", text, f"If it is for Playhall, rename it to {meant}.")


def _meant_by(name: str) -> str | None:
    """Compared without the prefix, which would make any two names look alike."""
    bare = re.sub("^P[A-Z]{5,8}[_-](?<!PUBLIC_)", "", name)
    close = get_close_matches(bare, WITHOUT_PREFIX, n=1, cutoff=0.66 if bare != name else 0.8)
    longer = [each for each in WITHOUT_PREFIX if each == f"{bare}_URL"]
    return WITHOUT_PREFIX[(longer or close)[0]] if longer or close else None
