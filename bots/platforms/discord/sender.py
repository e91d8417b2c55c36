"""Posts and edits by channel and message id, which never expire as interaction tokens do."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from typing import Any, Final

import discord
from cachetools import LRUCache
from discord.http import HTTPClient, handle_message_parameters
from discord.utils import time_snowflake, utcnow

from bots.dispatch.platform import EVERYWHERE, Platform
from bots.dispatch.problems import ProblemKind
from bots.dispatch.sending import (
    BURIED_UNDER,
    PlatformError,
    Posted,
    Rejected,
    RetryLater,
    RoomFound,
    Unavailable,
    Unreachable,
)
from bots.dispatch.services import Services
from bots.platforms.discord import ACCOUNT_IDS, problems
from bots.platforms.discord.failures import NotPermitted, translated
from bots.platforms.discord.kept_pictures import KeptPictures
from bots.platforms.discord.markup import Layout, body, words
from bots.presentation.messages import Message
from core.frozen import replace
from core.store.directory import SIDE_MARK, Place

PLATFORM = "discord"
DISCORD = Platform(
    PLATFORM,
    replace(EVERYWHERE, button_id_bytes=100),
    mentions_at_once=50,  # Discord allows 100, but more would leave no room for words in a plain message.
    has_threads=True,
    has_roles=True,
    has_private_answers=True,
    account_ids=ACCOUNT_IDS,
    shows_data=False,
)
PUBLIC_THREAD: Final = 11
SHARD_SHIFT = 22
OPTIONAL_SECONDS = 15  # The longest that a message waits for a call which it can do without.
UNANSWERED_KEPT, HISTORY_SEARCHED = 1000, 50
CLOCK_SLACK = timedelta(seconds=2)


def place_of(guild: int, channel: int | None) -> Place:
    return Place(PLATFORM, str(guild), str(channel), route=guild >> SHARD_SHIFT)


class DiscordSender:
    platform = DISCORD

    def __init__(self, client: discord.Client, services: Services, pictures: KeptPictures) -> None:
        self._pictures = pictures
        self._client = client
        self._problems = services.problems
        # For the nonce of each send that may have arrived, a message id from just before it.
        self._unanswered: LRUCache[str, int] = LRUCache(UNANSWERED_KEPT)
        self._latest: LRUCache[int, int] = LRUCache(UNANSWERED_KEPT)  # Our last message in each channel.

    async def admit(self, place: Place) -> None:
        """Rate limits are met as each request is made. Here a side room gets its thread, or does without."""
        if place.side_of is None:
            return
        name = place.room.rpartition(SIDE_MARK)[2]
        raise RoomFound(await self._start_thread(place, name) or f"{_room_id(place)}+{name}")

    async def send(self, place: Place, message: Message, nonce: str) -> Posted:
        async with self._reaching(place):
            channel = await self._channel_id(place)
            earlier = await self._earlier_post(channel, message, nonce)
            before = max(time_snowflake(utcnow() - CLOCK_SLACK), self._latest.get(channel, 0))
            try:
                posted = await self._write(place, channel, message, earlier, nonce)
            except (Unavailable, asyncio.CancelledError):
                self._unanswered.setdefault(nonce, before)
                raise
            self._unanswered.pop(nonce, None)
            self._latest[channel] = int(posted.id)
            return posted

    async def edit(
        self, place: Place, message_id: str, message: Message, *, had_picture: bool = False
    ) -> Posted:
        async with self._reaching(place):
            return await self._write(place, await self._channel_id(place), message, message_id)

    async def remove(self, place: Place, message_id: str) -> None:
        try:
            async with _optional():
                await self._http.delete_message(await self._channel_id(place), message_id)
        except (Unreachable, Rejected) as error:
            await self._problems.met(problems.DELETION, place, str(error))
        except PlatformError:
            pass
        else:
            await self._problems.solved(problems.DELETION, place)

    async def is_buried(self, place: Place, message_id: str) -> bool:
        with suppress(PlatformError):
            async with _optional():
                newer = await self._http.logs_from(
                    await self._channel_id(place), BURIED_UNDER, after=message_id
                )
                return len(newer) >= BURIED_UNDER
        return False

    async def _start_thread(self, place: Place, name: str) -> str | None:
        http = self._http
        if self._problems.is_fresh(problems.THREADS, place) or await self._lacks(
            problems.THREADS, place, "create_public_threads", "send_messages_in_threads"
        ):
            return None
        try:
            async with _optional():
                thread = await http.start_thread_without_message(
                    _room_id(place), name=f"🎲 {name}", auto_archive_duration=60, type=PUBLIC_THREAD
                )
        except PlatformError as error:
            if isinstance(error, RetryLater) and error.seconds <= OPTIONAL_SECONDS:
                raise
            await self._no_thread(place, error)
            return None
        await self._problems.solved(problems.THREADS, place)
        return str(thread["id"])

    async def _no_thread(self, place: Place, error: PlatformError) -> None:
        kind = problems.THREADS if isinstance(error, NotPermitted) else problems.ONE_THREAD
        await self._problems.met(kind, place, str(error))

    async def _write(
        self, place: Place, channel: int, message: Message, message_id: str | None, nonce: str = ""
    ) -> Posted:
        """Post a message, or edit one, in the richest layout that Discord takes."""
        wanted = Layout.of(message)
        first = Layout(
            wanted.embed and await self._may(problems.EMBEDS, place, "embed_links"),
            wanted.files and await self._may(problems.FILES, place, "attach_files"),
        )
        failure: PlatformError = NotPermitted("the embed was dropped")
        for layout in first.and_plainer():
            try:
                if message_id is None:
                    answer = await self._post(place, channel, message, layout, nonce)
                    message_id = answer["id"]
                    # After a crash the nonce brings back the first post, which may show an earlier revision.
                    if (answer["embeds"] or not layout.embed) and not _shows(answer, message, layout):
                        answer = await self._patch(channel, answer["id"], message, layout)
                    else:
                        self._pictures.note(int(answer["id"]), message, layout, answer)
                else:
                    answer = await self._patch(channel, message_id, message, layout)
            except (NotPermitted, Rejected) as error:
                failure = error
                continue
            if not layout.embed or _shows(answer, message, layout):  # A lost embed comes with no error.
                await self._note_layout(place, first, layout, failure)
                return Posted(str(answer["id"]), bool(message.picture and layout.files))
        raise failure

    async def _post(self, place: Place, channel: int, message: Message, layout: Layout, nonce: str) -> Any:
        with translated(), handle_message_parameters(**body(message, layout), nonce=nonce) as params:
            answer = await self._http.send_message(channel, params=params)
        if not set(message.role_mentions) <= set(answer["mention_roles"]):
            await self._problems.met(problems.ROLE_MENTION, place)
        elif message.role_mentions:
            await self._problems.solved(problems.ROLE_MENTION, place)
        return answer

    async def _patch(self, channel: int, message_id: str, message: Message, layout: Layout) -> Any:
        async def write(arguments: dict[str, Any]) -> Any:
            with translated(), handle_message_parameters(**arguments) as params:
                return await self._http.edit_message(channel, message_id, params=params)

        return await self._pictures.edit(int(message_id), message, layout, write)

    async def _note_layout(self, place: Place, tried: Layout, taken: Layout, failure: PlatformError) -> None:
        parts = ((problems.EMBEDS, tried.embed, taken.embed), (problems.FILES, tried.files, taken.files))
        for kind, was_tried, was_taken in parts:
            if was_taken:
                await self._problems.solved(kind, place)
            elif was_tried:
                await self._problems.met(
                    problems.CONTENT if isinstance(failure, Rejected) else kind, place, str(failure)
                )

    async def _earlier_post(self, channel: int, message: Message, nonce: str) -> str | None:
        """The message that an unanswered send left behind, if any.

        A nonce finds it for only a few minutes.
        """
        if nonce not in self._unanswered:
            return None
        with suppress(Unreachable, Rejected), translated():
            posts: list[Any] = await self._http.logs_from(
                channel, HISTORY_SEARCHED, after=self._unanswered[nonce]
            )
            for post in posts:
                is_ours = self._client.user and post["author"]["id"] == str(self._client.user.id)
                if is_ours and _shows(post, message, Layout(bool(post["embeds"]), False)):
                    return str(post["id"])
        return None

    async def _may(self, kind: ProblemKind, place: Place, permission: str) -> bool:
        return not (await self._lacks(kind, place, permission) or self._problems.is_fresh(kind, place))

    async def _lacks(self, kind: ProblemKind, place: Place, *permissions: str) -> bool:
        """What the bot may not do in a channel, by what the gateway has told this worker, which is
        nothing for another worker's server.
        """
        # The client's own `get_channel` would search every server.
        guild = None if place.is_private else self._client.get_guild(int(place.chat))
        channel = guild and guild.get_channel(int(place.home or _room_id(place)))
        if not isinstance(channel, discord.TextChannel) or channel.guild.me is None:
            return False
        allowed = channel.permissions_for(channel.guild.me)
        if lacks := allowed.send_messages and not all(getattr(allowed, name) for name in permissions):
            await self._problems.met(kind, place)
        return lacks

    @asynccontextmanager
    async def _reaching(self, place: Place) -> AsyncIterator[None]:
        """A table whose thread is locked, deleted or closed to the bot moves to the thread's channel."""
        try:
            yield
        except Unreachable as error:
            if place.home is not None and place.room.isdecimal():
                await self._no_thread(place, error)
                raise RoomFound(f"{place.home}+{place.room}") from error
            await self._problems.met(problems.POSTING, place, str(error))
            raise
        await self._problems.solved(problems.POSTING, place)

    async def _channel_id(self, place: Place) -> int:
        if not place.is_private:
            return _room_id(place)
        with translated():
            return (await self._open_client().create_dm(discord.Object(int(place.chat)))).id

    @property
    def _http(self) -> HTTPClient:
        return self._open_client().http

    def _open_client(self) -> discord.Client:
        if self._client.is_closed():
            raise Unavailable("the client is reconnecting")
        return self._client


def _room_id(place: Place) -> int:
    """A side room with no thread of its own is its home's id, then `+` and a name."""
    return int(re.split("[^0-9]", place.room)[0])


def _shows(post: Any, message: Message, layout: Layout) -> bool:
    """Whether Discord's copy has the message's words. It may have trimmed their spaces."""
    shown = (
        "".join(each.get("description", "") for each in post["embeds"]) if layout.embed else post["content"]
    )
    return bool(post["embeds"] or not layout.embed) and shown.split() == words(message, layout).split()


@asynccontextmanager
async def _optional() -> AsyncIterator[None]:
    with translated():
        async with asyncio.timeout(OPTIONAL_SECONDS):
            yield
