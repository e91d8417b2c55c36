"""Feeds a session from a terminal, a pipe or a file."""

import asyncio
import io
import os
import stat
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.patch_stdout import patch_stdout

from bots.app import App, open_app
from bots.dispatch.commands import Commands
from bots.platforms.console.printers import JsonPrinter, PanelPrinter
from bots.platforms.console.session import SPEAKER, YOU, Session
from bots.presentation.text import msg
from bots.settings.model import BadSettings, Settings
from core.engine.clock import ManualClock
from core.plain_text import NotText, decode_file

WELCOME = """\
Type a button's label to press it, or a command such as /help. Tab completes, Ctrl-D leaves.
Play as someone else with `bob: /rocket join`, and skip ahead with `wait 1h`.
New here? Type: {button}
"""


async def run_console(
    settings: Settings,
    alongside: Callable[[App], AbstractAsyncContextManager[object]],
    *,
    as_json: bool,
    seed: str | None,
    start: float | None,
) -> None:
    at_terminal = sys.stdin.isatty() and not as_json
    printer = JsonPrinter() if as_json else PanelPrinter(echo=not at_terminal)
    clock = ManualClock(0)
    async with open_app(settings, clock) as app:
        start = int(time.time()) if start is None else start
        session = await Session.open(app, clock, printer, settings.folder.absolute(), start, seed)
        if sys.stdin.isatty():
            clock.run()
            app.start()
        try:
            async with alongside(app):
                await (_converse(session) if at_terminal else _read_script(session))
        finally:
            await session.save()


async def _read_script(session: Session) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    # Not `sys.stdin`, which Python could not close at exit while a thread waits on it.
    pipe = io.FileIO(sys.stdin.fileno(), closefd=False)
    if stat.S_ISREG(os.fstat(pipe.fileno()).st_mode):
        for line in _saved_lines(pipe.readall()):
            await session.line(line)
        return
    prompt: PromptSession[str] | None = PromptSession() if sys.stdin.isatty() else None
    while line := (await _typed(prompt, "") if prompt else await _piped(pipe)):
        await session.line(line)


def _saved_lines(content: bytes) -> list[str]:
    """A file can be decoded whole. A pipe cannot, since its writer may be waiting for each line's answer."""
    try:
        return list(io.StringIO(decode_file(content, guess_code_page=True), newline=None))
    except NotText as error:
        raise BadSettings(f"The script is {error}. Save it as UTF-8.") from None


async def _piped(pipe: io.FileIO) -> str:
    """Read a script's lines.

    In a thread, so that the site is served meanwhile; a daemon, so that Ctrl-C does not wait for it.
    """
    line: Future[bytes] = Future()
    line.set_running_or_notify_cancel()

    def read() -> None:
        try:
            line.set_result(pipe.readline())
        except OSError as error:
            line.set_exception(error)

    threading.Thread(target=read, daemon=True).start()
    return (await asyncio.wrap_future(line)).decode(errors="replace")


async def _converse(session: Session) -> None:
    prompt: PromptSession[str] = PromptSession(completer=_Completer(session))
    await session.line("/play")
    print(WELCOME.format(button=session.words.plain(msg("Race bots"))))
    with patch_stdout(raw=True):
        while (line := await _typed(prompt, "you> ")) and line.strip().lower() not in ("quit", "exit"):
            await session.line(line)


async def _typed(prompt: PromptSession[str], label: str) -> str:
    """Like `readline`: empty only at the end."""
    try:
        return await prompt.prompt_async(label) + "\n"
    except (EOFError, KeyboardInterrupt):
        return ""


class _Completer(Completer):
    def __init__(self, session: Session) -> None:
        self._session = session

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        spoken = SPEAKER.fullmatch(document.text_before_cursor)
        name, typed = (spoken[1], spoken[2]) if spoken else (YOU, document.text_before_cursor)
        offers = {key.label: "" for _, key in self._session.screen.visible(name)}
        if typed.lower().startswith("press "):
            typed = typed[len("press ") :]
        else:
            commands, words = self._session.app.services[Commands], self._session.words
            offers |= {f"/{command.name}": words.plain(command.description) for command in commands}
        for offer, meaning in offers.items():
            if offer.lower().startswith(typed.lower()):
                yield Completion(offer, -len(typed), display_meta=meaning)
