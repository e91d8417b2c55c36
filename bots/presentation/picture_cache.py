"""Draws each picture once, however many replies, channels and chats show it, and only a few at a time."""

import asyncio
import pickle
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from hashlib import blake2b
from typing import TypeAlias

from cachetools import LRUCache

from bots.presentation.text import Words

KEPT_BYTES = 8 * 2**20
ENTRY_BYTES = 200  # About what a key takes.
AT_ONCE = 2  # More would only take memory.
MOST_WAITING = 32
Drawer: TypeAlias = Callable[[Callable[[], bytes]], Awaitable[bytes]]


class NotDrawn(Exception):
    """A picture took too long, or ended the process that drew it. Its message can go without it."""


class PictureCache:
    """Pictures that `can_wait`, such as a replay's, have a line of their own, and hold up no move's."""

    def __init__(self, drawer: Drawer = asyncio.to_thread) -> None:
        self._drawer = drawer
        self._kept: LRUCache[bytes, bytes] = LRUCache(KEPT_BYTES, lambda drawn: len(drawn) + ENTRY_BYTES)
        self._drawing: dict[tuple[bytes, bool], asyncio.Task[bytes]] = {}
        self._places = {False: asyncio.Semaphore(AT_ONCE), True: asyncio.Semaphore(1)}

    @property
    def is_swamped(self) -> bool:
        """Whether the line of pictures that can wait is full."""
        return sum(can_wait for _, can_wait in self._drawing) >= MOST_WAITING

    async def draw(self, picture: Callable[[Words], bytes], words: Words, can_wait: bool = False) -> bytes:
        try:  # The pickle is only ever hashed: it tells a function and its arguments from any other.
            key = blake2b(pickle.dumps((picture, words.key))).digest()
        except (pickle.PicklingError, AttributeError, TypeError):
            return await self._in_turn(picture, words, can_wait)
        if key in self._kept:
            return self._kept[key]
        drawing = self._drawing.get((key, False)) or self._drawing.get((key, can_wait))
        if drawing is None:
            drawing = asyncio.create_task(self._keep(key, picture, words, can_wait))
            self._drawing[key, can_wait] = drawing
        return await asyncio.shield(drawing)

    async def _keep(
        self, key: bytes, picture: Callable[[Words], bytes], words: Words, can_wait: bool
    ) -> bytes:
        try:
            drawn = await self._in_turn(picture, words, can_wait)
        finally:
            del self._drawing[key, can_wait]
        with suppress(ValueError):  # It is larger than the whole cache.
            self._kept[key] = drawn
        return drawn

    async def _in_turn(self, picture: Callable[[Words], bytes], words: Words, can_wait: bool) -> bytes:
        async with self._places[can_wait]:
            return await self._drawer(partial(picture, words))
