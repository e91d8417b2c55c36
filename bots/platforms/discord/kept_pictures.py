"""Spares an edit from uploading the picture that its message already has.

An edit that lists no attachments keeps them, and its embed can name one again. Discord's answer gives the
address of the picture that it then shows. If that is not the one remembered, as when another worker has
changed the message meanwhile, the picture is uploaded after all.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from hashlib import blake2b
from typing import Any, TypeVar

import discord
from cachetools import LRUCache

from bots.dispatch.sending import Rejected
from bots.platforms.discord.failures import translated
from bots.platforms.discord.markup import Layout, edit_body
from bots.presentation.messages import Message

T = TypeVar("T")
MESSAGES_KEPT = 5000


class KeptPictures:
    def __init__(self) -> None:
        self._shown: LRUCache[int, tuple[bytes, str]] = LRUCache(MESSAGES_KEPT)  # A digest and an address.

    def note(self, message_id: int, message: Message, layout: Layout, answer: object) -> None:
        """Remember what a message was written with. `answer` is Discord's copy, parsed or not."""
        if (address := _address(answer)) and (digest := _digest(message, layout)):
            self._shown[message_id] = digest, address

    async def edit(
        self,
        message_id: int,
        message: Message,
        layout: Layout,
        write: Callable[[dict[str, Any]], Awaitable[T]],
    ) -> T:
        """`write` makes an edit with the arguments given, and returns Discord's copy of the message."""
        known = self._shown.pop(message_id, None)  # An edit that fails may have been made all the same.
        if known and known[0] == _digest(message, layout):
            with suppress(Rejected), translated():
                answer = await write(edit_body(message, layout, keeps_files=True))
                if _address(answer) == known[1]:
                    self._shown[message_id] = known
                    return answer
        answer = await write(edit_body(message, layout))
        self.note(message_id, message, layout, answer)
        return answer


def _digest(message: Message, layout: Layout) -> bytes | None:
    """Of a picture that is in the embed, and is the message's only file."""
    if message.picture and layout.embed and layout.files and not message.files:
        return blake2b(message.picture, digest_size=16).digest()
    return None


def _address(answer: object) -> str | None:
    """It holds the attachment's id. Its query is a signature, which changes."""
    url = ""
    if isinstance(answer, discord.Message) and answer.embeds:
        url = answer.embeds[0].image.url or ""
    elif isinstance(answer, dict) and answer["embeds"]:
        url = answer["embeds"][0].get("image", {}).get("url", "")
    return url.partition("?")[0] if url.startswith("http") else None
