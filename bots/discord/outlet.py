"""Posts and edits by channel and message id, which never expire as interaction tokens do."""

import re
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Final, TypeVar

import aiohttp
import discord

from bots.discord.markup import body, description, edit_body, has_embed
from bots.messages import Message
from bots.outlets import BURIED_UNDER, MessageGone, RetryLater, RoomFound, Unavailable, Unreachable
from core.directory import SIDE_MARK, Place

T = TypeVar("T")
PLATFORM = "discord"
PUBLIC_THREAD: Final = 11
MISSING_PERMISSION = 50013
# Message gone, too many edits to an old message, thread archived: a new message gets past each.
POST_AGAIN = (10008, 30046, 50083)
CLOSED = (160005, 50007, 50278)  # A locked thread, and two ways of being unable to DM.
DMS_TOO_FAST = 40003
UNHEADED_LIMIT_SECONDS = 60
SHARD_SHIFT = 22


def place_of(guild: int, channel: int | None) -> Place:
    return Place(PLATFORM, str(guild), str(channel), route=guild >> SHARD_SHIFT)


class DiscordOutlet:
    platform = PLATFORM
    merges_news = True

    def __init__(self, client: discord.Client) -> None:
        self._client = client

    async def admit(self, place: Place) -> None:
        """discord.py keeps to the limits in Discord's headers by itself."""
        if place.side_of is None:
            return
        name = place.room.rpartition(SIDE_MARK)[2]
        try:
            with _translated():
                thread = await self._connected().http.start_thread_without_message(
                    _room_id(place),
                    name=f"🎲 {name}",
                    auto_archive_duration=60,
                    type=PUBLIC_THREAD,
                )
        except (Unreachable, discord.HTTPException):  # Not allowed, or the room is a thread itself.
            raise RoomFound(f"{_room_id(place)}+{name}") from None
        raise RoomFound(str(thread["id"]))

    async def send(self, place: Place, message: Message, nonce: str) -> str:
        channel = await self._private_chat(place) if place.is_private else self._channel(place)
        posted = await _permitted(lambda bare: channel.send(**body(message, bare=bare), nonce=nonce))
        # After a crash the nonce brings back the first post, which may show an earlier revision.
        embeds = [] if place.is_private else posted.embeds
        if embeds and has_embed(message) and (embeds[0].description or "") != description(message):
            await self.edit(place, str(posted.id), message)
        return str(posted.id)

    async def edit(
        self, place: Place, message_id: str, message: Message, *, had_picture: bool = False
    ) -> None:
        posted = self._channel(place).get_partial_message(int(message_id))
        await _permitted(lambda bare: posted.edit(**edit_body(message, bare=bare)))

    async def remove(self, place: Place, message_id: str) -> None:
        with _translated():
            await self._channel(place).get_partial_message(int(message_id)).delete()

    async def is_buried(self, place: Place, message_id: str) -> bool:
        newer = self._channel(place).history(after=discord.Object(int(message_id)), limit=BURIED_UNDER)
        try:
            with _translated():
                return len([message async for message in newer]) >= BURIED_UNDER
        except Unreachable:  # Reading history is a permission of its own.
            return False

    async def _private_chat(self, place: Place) -> discord.DMChannel:
        with _translated():
            return await self._connected().create_dm(discord.Object(int(place.chat)))

    def _connected(self) -> discord.Client:
        if self._client.is_closed():
            raise Unavailable("the client is reconnecting")
        return self._client

    def _channel(self, place: Place) -> discord.PartialMessageable:
        return self._connected().get_partial_messageable(_room_id(place), guild_id=int(place.chat))


def _room_id(place: Place) -> int:
    """A side room with no thread of its own is its home's id, then `+` and its name."""
    return int(re.split("[^0-9]", place.room)[0])


async def _permitted(request: Callable[[bool], Awaitable[T]]) -> T:
    """Without the permission to embed or attach, the words alone still get through."""
    with _translated():
        try:
            return await request(False)
        except discord.Forbidden as error:
            if error.code != MISSING_PERMISSION:
                raise
        return await request(True)


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except discord.RateLimited as limit:
        raise RetryLater(limit.retry_after) from limit
    except discord.HTTPException as error:
        if error.code in POST_AGAIN:
            raise MessageGone from error
        if error.status in (403, 404) or error.code in CLOSED:
            raise Unreachable(str(error)) from error
        if error.status == 429 or error.code == DMS_TOO_FAST:
            raise RetryLater(UNHEADED_LIMIT_SECONDS) from error
        if error.status >= 500 or error.status == 401:
            raise Unavailable(str(error)) from error
        raise
    except (aiohttp.ClientError, OSError) as error:
        raise Unavailable(str(error)) from error
