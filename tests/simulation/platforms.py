"""The chat services as the announcer meets them: what they show, and how they fail."""

import asyncio
from collections import defaultdict, deque
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import count

from bots.background.leases import SEND_SECONDS
from bots.dispatch.platform import Platform
from bots.dispatch.sending import (
    MessageGone,
    Posted,
    RetryLater,
    RoomFound,
    Unavailable,
    Unconfirmed,
    Unreachable,
)
from bots.presentation.messages import Message

PLATFORMS = ("discord", "telegram")
# What the platform has said to this task since it last settled a notice: messages, or errors.
HEARD = ContextVar("heard", default=())


@dataclass
class Post:
    message: Message
    is_deleted: bool = False
    newest_rev: int = 0  # Of all that it has been edited to show.
    is_known: bool = False  # Whether the worker that last edited it lived to say so.

    def edit(self, message):
        self.newest_rev = max(self.newest_rev, *(each.data.get("rev", 0) for each in (self.message, message)))
        self.message, self.is_known = message, False


class Chats:
    def __init__(self):
        self.posts = {}
        self.recent = defaultdict(lambda: deque(maxlen=30))
        self._nonces = {}
        self._ids = count(1)

    def post(self, place, message, nonce=None):
        """Discord's sender answers a repeated nonce with the first post, brought up to date."""
        key = (place, nonce) if nonce and place.platform == "discord" else object()
        if key not in self._nonces or self.posts[self._nonces[key]].is_deleted:
            self._nonces[key] = str(next(self._ids))
            self.posts[self._nonces[key]] = Post(message)
        else:
            self.posts[self._nonces[key]].edit(message)
        self.show(place, message)
        return self._nonces[key]

    def show(self, place, message):
        if message.keys:
            self.recent[place.platform, place.chat].append(message)


class FaultySender:
    def __init__(self, platform, worker):
        # So few mentions that many a call needs several messages.
        self.platform = Platform(platform, mentions_at_once=3)
        self._worker = worker
        self._chaos, self._chats = worker.world.chaos, worker.world.chats

    async def admit(self, place):
        if self.platform.name == "discord" and place.side_of is not None:
            raise RoomFound(place.room.replace("/", "+"))
        if self._chaos.strikes("rate limit"):
            raise RetryLater(self._chaos.random.uniform(1, 30))

    async def send(self, place, message, nonce):
        await self._before(place)
        message_id = self._chats.post(place, message, nonce)
        await self._after(message)
        if self.platform.name == "telegram" and self._chaos.strikes("send unanswered"):
            raise Unconfirmed
        return Posted(message_id)

    async def edit(self, place, message_id, message, *, had_picture=False):
        await self._before(place)
        post = self._chats.posts[message_id]
        post.is_deleted |= self._chaos.strikes("card deleted")
        if post.is_deleted:
            raise MessageGone
        post.edit(message)
        self._chats.show(place, message)
        await self._after(message)
        return Posted(message_id)

    async def remove(self, place, message_id):
        with suppress(Unavailable, Unreachable):
            await self._before(place)
            self._chats.posts[message_id].is_deleted = True

    async def is_buried(self, place, message_id):
        return self._chaos.strikes("card buried")

    async def _before(self, place):
        self._worker.may_crash("before send")
        await self._chaos.lag(10 if self._chaos.strikes("platform slow") else 0.03)
        if self._chaos.during(("closed", place.platform, place.chat)):
            raise _heard(Unreachable())
        if self._chaos.during(f"{self.platform.name} down") or self._chaos.strikes(
            "platform fails before send"
        ):
            raise _heard(Unavailable())

    async def _after(self, message):
        _heard(message)
        self._worker.may_crash("after send")
        await self._chaos.lag(0.03)
        if self._chaos.strikes("platform hangs"):
            await asyncio.sleep(2 * SEND_SECONDS)
        if self._chaos.strikes("platform fails after send"):
            raise _heard(Unavailable())


def _heard(answer):
    HEARD.set((*HEARD.get(), answer))
    return answer
