"""The option that takes a file: an attachment in a chat, and a path on the console."""

import asyncio
import re
from dataclasses import dataclass
from pathlib import Path

from bots.dispatch.call import Call
from bots.dispatch.options import Option
from bots.dispatch.requests import Upload
from core.machines.refusals import Refusal


@dataclass(frozen=True)
class File(Option):
    """Its value is an `Upload`."""

    takes_file = True
    runs_on = True

    async def read(self, text: str, call: Call) -> Upload:
        if call.request.open_path is None:
            raise Refusal("bad_option", "attach")
        return call.request.open_path(text)

    async def missing(self, call: Call) -> Upload | None:
        return call.request.attached

    def fits(self, word: str) -> bool:
        return not re.fullmatch(r"[0-9][0-9.,/]*", word)  # A number that is typed beside an attachment.

    def carry(self, value: Upload) -> str:
        return ""


def local_file(name: str) -> Upload:
    """A file on this machine, for the operator alone to name."""

    def unreadable() -> Refusal:
        return Refusal("bad_option", "no_file", given=name)

    async def read() -> bytes:
        try:
            return await asyncio.to_thread(path.read_bytes)
        except OSError:
            raise unreadable() from None

    try:
        path = Path(name).expanduser()
        if path.is_file():  # A pipe or a device might never end.
            return Upload(path.stat().st_size, read)
    except (OSError, RuntimeError):
        pass
    raise unreadable()
