"""The console's one channel: what is shown, and which buttons can still be pressed."""

import asyncio
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from bots.dispatch.platform import Platform
from bots.dispatch.sending import Posted
from bots.presentation.messages import Key, Message
from core.engine.journal import from_json, to_json
from core.engine.vault import Vault
from core.frozen import frozen
from core.store.directory import Place, name_key

PLATFORM = "console"
# A table's side room is printed in the one channel, which is as good as a thread.
CONSOLE = Platform(
    PLATFORM,
    mentions_at_once=sys.maxsize,
    merges_news=False,
    has_threads=True,
    has_private_answers=True,
    has_attachments=False,
)
NOTE_PREFIX = "console.message."
MESSAGES_KEPT = 2000


@frozen
class Printed:
    """A message or an edit. `to` is a player's name, or None for the channel."""

    message: Message
    to: str | None
    is_edit: bool
    picture: Path | None
    files: Sequence[Path]


@frozen
class _Pressable:
    order: tuple[int, int]
    to: str | None
    keys: Sequence[Key]


class Screen:
    """A sender whose buttons are kept with the data, so that they outlive a restart as in a chat."""

    platform = CONSOLE

    def __init__(self, run: int, folder: Path, vault: Vault, show: Callable[[Printed], None]) -> None:
        self._run = run
        self._folder = folder
        self._vault = vault
        self._show = show
        self._count = 0
        self._pressable: dict[str, _Pressable] = {}
        self._unsaved: set[str] = set()

    def restore(self, notes: Mapping[str, bytes]) -> None:
        kept = {
            key.removeprefix(NOTE_PREFIX): from_json(_Pressable, self._vault.unpack(value, key))
            for key, value in notes.items()
            if key.startswith(NOTE_PREFIX)
        }
        self._pressable = dict(sorted(kept.items(), key=lambda item: item[1].order))

    def changed_notes(self) -> dict[str, bytes | None]:
        """Sealed, because a private button can hold a secret choice."""
        notes: dict[str, bytes | None] = {}
        for message_id in self._unsaved:
            key, kept = NOTE_PREFIX + message_id, self._pressable.get(message_id)
            notes[key] = self._vault.pack(to_json(_Pressable, kept), key) if kept else None
        self._unsaved.clear()
        return notes

    def visible(self, player: str) -> list[tuple[str, Key]]:
        """The buttons that a player can see, newest first, each with its message's id."""
        return [
            (message_id, key)
            for message_id, kept in reversed(self._pressable.items())
            if kept.to in (None, name_key(player))
            for key in kept.keys
        ]

    def find(self, player: str, label: str) -> tuple[str, Key] | None:
        """The newest button that has this label, or had it in an earlier release."""
        wanted = _comparable(label)
        for message_id, key in self.visible(player):
            if wanted in map(_comparable, (key.label, *key.formerly)):
                return message_id, key
        return None

    def is_private(self, message_id: str) -> bool:
        return message_id in self._pressable and self._pressable[message_id].to is not None

    async def post(self, message: Message, to: str | None = None, replacing: str | None = None) -> str:
        self._count += 1
        serial = f"{self._run}-{self._count}"
        message_id = replacing or serial
        self._drop(message_id)
        if keys := [key for row in message.keys for key in row]:
            self._pressable[message_id] = _Pressable((self._run, self._count), to and name_key(to), keys)
            self._unsaved.add(message_id)
            if len(self._pressable) > MESSAGES_KEPT:
                self._drop(next(iter(self._pressable)))
        picture = await self._keep(serial, "picture.png", message.picture) if message.picture else None
        files = [await self._keep(serial, name, data) for name, data in message.files.items()]
        self._show(Printed(message, to, replacing is not None, picture, files))
        return message_id

    async def admit(self, place: Place) -> None:
        """A terminal has no budget."""

    async def send(self, place: Place, message: Message, nonce: str) -> Posted:
        return Posted(
            await self.post(message, place.chat if place.is_private else None), bool(message.picture)
        )

    async def edit(
        self, place: Place, message_id: str, message: Message, *, had_picture: bool = False
    ) -> Posted:
        posted = await self.post(message, place.chat if place.is_private else None, replacing=message_id)
        return Posted(posted, had_picture or bool(message.picture))

    async def remove(self, place: Place, message_id: str) -> None:
        self._drop(message_id)

    async def is_buried(self, place: Place, message_id: str) -> bool:
        return False  # Every edit is printed afresh.

    def _drop(self, message_id: str) -> None:
        if self._pressable.pop(message_id, None):
            self._unsaved.add(message_id)

    async def _keep(self, serial: str, name: str, data: bytes) -> Path:
        path = self._folder / serial / name
        await asyncio.to_thread(path.parent.mkdir, parents=True, exist_ok=True)
        await asyncio.to_thread(path.write_bytes, data)
        return path


def _comparable(label: str) -> str:
    return name_key(label).strip("\"'….\u2068\u2069 ")
