"""Reads and edits a `.env` file, however it was typed or saved. No message quotes it: it holds secrets."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import StringIO
from pathlib import Path

from dotenv import dotenv_values
from dotenv.parser import Binding, parse_stream

from core.frozen import frozen
from core.plain_text import NotText, decode_file, without_invisible

ENV_FILE = Path(".env")
QUOTES = "\"'`“”„‘’‚«»"
OWN_NAME = r"PLAYHALL_\w+|DISCORD_TOKEN|TELEGRAM_TOKEN"
OWN_LINE = re.compile(
    rf"\s*(?:(?P<export>export)\s+|set\s+|\$env:)?(?P<name>{OWN_NAME})\s*=(?P<value>.*)", re.IGNORECASE
)
QUOTED = re.compile(rf"\s*[{QUOTES}](?P<inside>.*?)[{QUOTES}](?P<comment>\s+#.*|\s*)")


class EnvFileUnusable(Exception):
    """The message says what to do."""


@frozen
class Statement:
    line: int
    name: str | None  # In upper case. On a line that cannot be read, the setting that it was meant for.
    value: str | None  # None if the line cannot be read.


@frozen
class EnvFile:
    statements: list[Statement]
    values: dict[str, str]


def unwrapped(value: str) -> str:
    """A value without the spaces and quotes around it, which Docker and cmd.exe pass on as they are."""
    value = without_invisible(value).strip()
    while len(value) > 1 and value[0] in QUOTES and value[-1] in QUOTES:
        value = value[1:-1].strip()
    return value


def read_env_file() -> EnvFile:
    parsed = _parsed(_text().split("\n"))
    # python-dotenv would log the other lines, which are ours to report.
    readable = "".join(each.original.string for each in parsed if _is_readable(each))
    values = dotenv_values(stream=StringIO(readable))
    return EnvFile(list(_statements(parsed)), {key.upper(): value or "" for key, value in values.items()})


def write_setting(name: str, value: str, *, keep_old_as: str | None = None) -> None:
    """Other lines and comments stay. With `keep_old_as`, the old value stays too, in a comment so headed."""
    text = _text()
    ending = "\r" if "\r\n" in text else ""
    lines = text.removesuffix("\n").split("\n") if text else []
    places = [each for each in _statements(_parsed(lines)) if each.name == name]
    for place in reversed(places):
        old = lines[place.line - 1].rstrip("\r")
        export = "export " if old.lstrip().startswith("export") else ""
        comment = found[0] if (found := re.search(r"\s+#.*", old)) else ""
        kept = [f"# {keep_old_as}: {old.strip()}"] if keep_old_as and place.value else []
        new = [*kept, f"{export}{name}={value}{comment}"]
        lines[place.line - 1 : place.line] = [line + ending for line in new]
    if not places:
        if lines and not lines[-1].endswith(ending):
            lines[-1] += ending
        lines.append(f"{name}={value}{ending}")
    with _draft() as (draft, target):
        with draft.open("wb") as file:
            file.write("".join(f"{line}\n" for line in lines).encode())
            file.flush()
            os.fsync(file.fileno())
        if target.exists() and hasattr(os, "chown"):  # After sudo, the bot's own user must still read it.
            with suppress(PermissionError):
                os.chown(draft, target.stat().st_uid, target.stat().st_gid)
        draft.replace(target)


def require_writable() -> None:
    with _draft():
        pass


@contextmanager
def _draft() -> Iterator[tuple[Path, Path]]:
    """A file that only its owner can read, beside the one it is to replace."""
    target = ENV_FILE.resolve()
    if target.exists() and not target.is_file():
        raise EnvFileUnusable(f"Cannot write {target}, which is not a plain file. Move it away first.")
    try:
        descriptor, name = tempfile.mkstemp(prefix=".env.", suffix=".part", dir=target.parent)
        os.close(descriptor)
        try:
            yield Path(name), target
        finally:
            Path(name).unlink(missing_ok=True)
    except OSError as error:
        fix = "Use a folder that you can write to, or set the tokens in the environment."
        raise EnvFileUnusable(f"Cannot write {target}: {error.strerror}. {fix}") from None


def _text() -> str:
    try:
        # A folder of that name is somebody's virtual environment.
        content = ENV_FILE.read_bytes() if ENV_FILE.exists() and not ENV_FILE.is_dir() else b""
        text = decode_file(content)
    except OSError as error:
        fix = "Run Playhall as the user who owns it."
        raise EnvFileUnusable(f"Cannot read {ENV_FILE.absolute()}: {error.strerror}. {fix}") from None
    except NotText as error:
        if b"\0" not in content:
            raise EnvFileUnusable(f".env is {error}. Save it as UTF-8.") from None
        text = "\0"
    # Read as UTF-16, an appended line of UTF-8 is one run of foreign letters.
    if "\0" in text or (b"\0" in content and re.search(OWN_NAME.encode(), content)):
        raise EnvFileUnusable(
            ".env mixes UTF-8 and UTF-16, as after >> in PowerShell. "
            "Retype the added lines in an editor, and save it as UTF-8."
        )
    return re.sub("\r(?!\n)", "\n", text)


def _parsed(lines: list[str]) -> list[Binding]:
    return list(parse_stream(StringIO("\n".join(map(_conventional, lines)))))


def _is_readable(parsed: Binding) -> bool:
    return parsed.value is not None and bool(re.fullmatch(r"[\w.-]+", parsed.key or ""))


def _statements(parsed: list[Binding]) -> Iterator[Statement]:
    """What each line sets, or was meant to set."""
    for each in parsed:
        if each.key is None and not each.error:
            continue
        typed = each.original.string
        line = each.original.line + typed.removesuffix(typed.lstrip()).count("\n")
        if each.key and _is_readable(each):
            yield Statement(line, each.key.upper(), each.value)
            # An open quote runs on to the next one, and would hide the settings between.
            for offset, hidden in enumerate(typed.strip().split("\n")[1:], start=1):
                if own := OWN_LINE.match(hidden):
                    yield Statement(line + offset, own["name"].upper(), None)
            continue
        for offset, unread in enumerate(typed.strip().split("\n")):
            meant = re.match(rf"\W*(?:(?:export|set|env)\W+)?({OWN_NAME})\b", unread, re.IGNORECASE)
            name = meant[1].upper() if meant and not unread.lstrip().startswith("#") else None
            if name or not offset:
                yield Statement(line + offset, name, None)


def _conventional(line: str) -> str:
    """One of our settings as python-dotenv expects it. Other programs' lines are left to their own rules."""
    line = without_invisible(line).rstrip("\r")
    own = OWN_LINE.fullmatch(line)
    if own is None:
        return line
    quoted = QUOTED.fullmatch(own["value"])
    if quoted is None:
        is_open = own["value"].strip().startswith(tuple(QUOTES))
        return own["name"] if is_open else f"{own['name']}={own['value']}"
    inside = quoted["inside"]
    # In "C:\new\table" the backslashes are meant. They are escapes only if all are, as in "C:\\new".
    if "\\" not in re.sub(r"""\\[\\"']""", "", inside):
        inside = re.sub(r"\\(.)", r"\1", inside)
    escaped = re.sub(r"[\\']", r"\\\g<0>", inside)
    return f"{own['name']}='{escaped}'"
