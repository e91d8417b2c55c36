"""Console output: for people, or as JSON lines for programs."""

import json
import sys
from typing import Protocol

from rich.console import Console, Group
from rich.panel import Panel
from rich.style import Style
from rich.text import Text

from bots.platforms.console.screen import Printed
from bots.presentation.text import Span, plain

WIDTH = 84
SPAN_STYLES = {"code": "cyan", "time": "green", "mention": "magenta"}
KEY_STYLES = {"plain": "reverse", "primary": "bold white on blue", "danger": "white on red"}


class Printer(Protocol):
    def show(self, printed: Printed) -> None: ...

    def begin(self, number: int, line: str) -> None:
        """A line of input is about to be carried out."""

    def done(self) -> None: ...


class JsonPrinter:
    def __init__(self) -> None:
        self._line = 0

    def begin(self, number: int, line: str) -> None:
        self._line = number

    def show(self, printed: Printed) -> None:
        message = printed.message
        self._print(
            to=printed.to or "channel",
            text=message.text,
            buttons=[key.label for row in message.keys for key in row],
            picture=str(printed.picture) if printed.picture else None,
            files=[str(path) for path in printed.files],
            edit=printed.is_edit,
            match=message.match,
            refusal=message.refusal,
            data=message.data,
        )

    def done(self) -> None:
        self._print(done=True)

    def _print(self, **fields: object) -> None:
        sys.stdout.write(json.dumps({"line": self._line, **fields}) + "\n")
        sys.stdout.flush()


class PanelPrinter:
    """Prints messages for people to read. With `echo`, each line of a script is shown before its answers."""

    def __init__(self, *, echo: bool) -> None:
        self._console = Console(highlight=False, markup=False, emoji=False)
        self._echo = echo

    def begin(self, number: int, line: str) -> None:
        if self._echo and line:
            self._console.print(Text(f"> {line}", "bold"), soft_wrap=True)

    def show(self, printed: Printed) -> None:
        message = printed.message
        lines = [Text.assemble(*map(_styled, line)) for line in message.all_lines]
        lines += [Text(plain(note), "dim") for note in message.footer]
        for row in message.keys:
            lines.append(Text(" ").join(Text(f"[{key.label}]", KEY_STYLES[key.style]) for key in row))
        audience = f"only for {printed.to}" if printed.to else "channel"
        colour = "red" if message.refusal else "bright_black" if printed.to else "blue"
        title = Text(f"{audience}, edited" if printed.is_edit else audience)
        width = min(WIDTH, self._console.width)
        self._console.print(
            Panel(Group(*lines), title=title, title_align="left", border_style=colour, width=width)
        )
        for path in filter(None, (printed.picture, *printed.files)):
            # Outside the panel, so that a long path stays in one piece to click or copy.
            link = Text(str(path), Style(link=path.as_uri()))
            self._console.print(Text.assemble("  📎 ", link), soft_wrap=True)

    def done(self) -> None:
        self._console.file.flush()


def _styled(span: Span) -> tuple[str, str]:
    return span.text, f"{'bold ' * span.bold}{SPAN_STYLES.get(span.kind, '')}".strip()
