"""Draws each picture once, however many replies, channels and chats show it."""

import asyncio
import pickle
from collections.abc import Callable
from hashlib import blake2b

from cachetools import LRUCache

from bots.presentation.text import Words

PICTURES_KEPT = 128


class PictureCache:
    def __init__(self) -> None:
        self._drawings: LRUCache[bytes, asyncio.Task[bytes]] = LRUCache(PICTURES_KEPT)

    async def draw(self, picture: Callable[[Words], bytes], words: Words) -> bytes:
        try:  # The pickle is only ever hashed: it tells a function and its arguments from any other.
            key = blake2b(
                pickle.dumps((picture, words.language, words.timezone, sorted(words.names.items())))
            ).digest()
        except (pickle.PicklingError, AttributeError, TypeError):
            return await asyncio.to_thread(picture, words)
        drawing = self._drawings.get(key)
        if drawing is None or (drawing.done() and (drawing.cancelled() or drawing.exception())):
            drawing = self._drawings[key] = asyncio.create_task(asyncio.to_thread(picture, words))
        return await asyncio.shield(drawing)
