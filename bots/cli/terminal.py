"""How the commands talk at a terminal."""

import getpass
import os
import shutil
import sys
import textwrap

import typer

MOST_COLUMNS = 100
MOST_CHARACTERS = 2000


def command(name: str = "") -> str:
    """A `playhall` command as its reader would type it: `make run` does not put `playhall` on the PATH."""
    if "MAKELEVEL" in os.environ:
        return f"`make run ARGS={name}`" if name else "`make run`"
    return f"`playhall {name}`" if name else "`playhall`"


def as_text(text: str) -> str:
    """One line, with nothing that a terminal would obey: no escape code, line break or change of
    direction.
    """
    return "".join(each if each.isprintable() else " " for each in text)


def print_line(text: str, *, err: bool = False) -> None:
    """Print a line that may quote a file or a person. One of absurd length is cut."""
    line = as_text(text[:MOST_CHARACTERS]) + ("..." if len(text) > MOST_CHARACTERS else "")
    typer.echo(_encodable(line), err=err)


def say(text: str = "", *, label: str = "", colour: str | None = None) -> None:
    """One paragraph, beside its label. It is wrapped only at a terminal, and never inside a link."""
    # Names and errors come from other people's servers.
    lines = [as_text(text)]
    if sys.stdout.isatty():
        width = max(min(shutil.get_terminal_size().columns, MOST_COLUMNS) - len(label), 20)
        lines = textwrap.wrap(lines[0], width, break_long_words=False, break_on_hyphens=False)
    beside = ("\n" + " " * len(label)).join(lines)
    typer.echo(typer.style(label, fg=colour) + _encodable(beside))


def _encodable(text: str) -> str:
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "replace").decode(encoding)


def ask_secret(prompt: str) -> str:
    """Empty at the end of input, as for Enter."""
    if sys.stdin.isatty():
        try:
            return getpass.getpass(prompt)
        except EOFError:
            typer.echo()
            return ""
        except KeyboardInterrupt:
            typer.echo()
            raise
    typer.echo(prompt)
    # A token is ASCII, so this also reads a file that PowerShell saved as UTF-16.
    return sys.stdin.buffer.readline().decode(errors="ignore").replace("\0", "")
