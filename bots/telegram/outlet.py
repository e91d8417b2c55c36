"""Everything the bot posts or edits on Telegram, within its flood limits."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from datetime import timedelta
from hashlib import blake2b
from typing import Any, TypeVar

import telegram
from cachetools import LRUCache
from telegram import Bot, ForceReply, InputMediaPhoto, LinkPreviewOptions
from telegram.constants import ParseMode

from bots.budgets import count_again, spend
from bots.messages import Message
from bots.outlets import BURIED_UNDER, ChatMoved, MessageGone, RetryLater, Unavailable, Unreachable
from bots.services import Services
from bots.telegram.markup import CAPTION_LIMIT, TEXT_LIMIT, html, keyboard
from core.directory import Place
from core.ports import Limit

PLATFORM = "telegram"
T = TypeVar("T")
UPLOADS_KEPT = 2000
NO_PREVIEW = LinkPreviewOptions(is_disabled=True)
SEEN_SECONDS = 86400
# How much longer our windows are than Telegram's, because a send comes some time after its turn.
BURST_SLACK_SECONDS, MINUTE_SLACK_SECONDS = 1, 2
# The chat's limits that this task has been admitted under, each with the time by which it must have sent.
_TURN: ContextVar[tuple[tuple[Limit, float], ...]] = ContextVar("turn", default=())
# The Bot API tells these apart only by their words.
UNCHANGED = "message is not modified"
GONE = (
    "message to edit not found",
    "message to delete not found",
    "can't be edited",
    "can't be deleted",
    "message_id_invalid",
    "no text in the message",
)
CLOSED = (
    "chat not found",
    "thread not found",
    "topic_closed",
    "topic_deleted",
    "rights",
    "chat_write_forbidden",
    "chat_restricted",
    "peer_id_invalid",
)
NO_MEDIA = ("rights to send photos", "rights to send documents", "rights to send animations")


def is_group(place: Place) -> bool:
    return place.chat.startswith("-")


class TelegramOutlet:
    platform = PLATFORM
    merges_news = True

    def __init__(self, bot: Bot, services: Services) -> None:
        self._bot = bot
        self._services = services
        self._live = services.live
        self._clock = services.clock
        self._uploaded: LRUCache[bytes, str] = LRUCache(UPLOADS_KEPT)

    async def admit(self, place: Place, *, is_reply: bool = False, urgent: bool = False) -> None:
        """An `urgent` message goes even while SQL is down and cannot count it, so others leave it room."""
        if place.side_of is not None:
            raise Unreachable("a tournament's tables are played in private chats")
        now, chat = self._clock.now(), f"{PLATFORM}:{place.chat}"
        banned_until = float(await self._live.recall(f"{chat}:banned") or 0)
        turn = {Limit(f"{chat}:burst", 3, 3 + BURST_SLACK_SECONDS): now + BURST_SLACK_SECONDS}
        if is_group(place):
            most = 19 if self._services.settings.database_url and not urgent else 20
            turn[Limit(f"{chat}:minute", most, 60 + MINUTE_SLACK_SECONDS)] = now + MINUTE_SLACK_SECONDS
        limits = [Limit(PLATFORM, 30, 1.5), *turn]
        if is_group(place) and is_reply:  # Someone who keeps asking for /help must not hold back results.
            limits.append(Limit(f"{chat}:replies", 12, 62))
        if wait := max(0, banned_until - now) or await spend(self._services, limits, urgent=urgent):
            raise RetryLater(wait)
        _TURN.set(tuple(turn.items()))

    async def send(self, place: Place, message: Message, nonce: str = "", *, asks: bool = False) -> str:
        """`asks` opens the reader's reply box."""
        shared: dict[str, Any] = {
            "chat_id": int(place.chat),
            "message_thread_id": int(place.room) if place.room.isdecimal() else None,
            "parse_mode": ParseMode.HTML,
            "reply_markup": ForceReply() if asks else keyboard(message),
        }
        async with self._translated(place):
            posted = await self._send_media(message, shared) or await self._bot.send_message(
                text=html(message, TEXT_LIMIT), link_preview_options=NO_PREVIEW, **shared
            )
        await self.saw(place, posted.message_id)
        return str(posted.message_id)

    async def edit(
        self, place: Place, message_id: str, message: Message, *, had_picture: bool = False
    ) -> None:
        shared: dict[str, Any] = {
            "chat_id": int(place.chat),
            "message_id": int(message_id),
            "reply_markup": keyboard(message),
        }
        async with self._translated(place):
            if message.picture:
                caption = html(message, CAPTION_LIMIT)
                await self._with_photo(
                    message.picture,
                    lambda photo: self._bot.edit_message_media(
                        InputMediaPhoto(photo, caption, ParseMode.HTML), **shared
                    ),
                )
            elif had_picture:  # A photo cannot be taken off its message.
                await self._bot.edit_message_caption(
                    caption=html(message, CAPTION_LIMIT), parse_mode=ParseMode.HTML, **shared
                )
            else:
                text = html(message, TEXT_LIMIT)
                await self._bot.edit_message_text(
                    text, parse_mode=ParseMode.HTML, link_preview_options=NO_PREVIEW, **shared
                )

    async def remove(self, place: Place, message_id: str) -> None:
        async with self._translated(place):
            await self._bot.delete_message(int(place.chat), int(message_id))

    async def saw(self, place: Place, message_id: int) -> None:
        """Ids count up in a supergroup, so the newest one seen also counts the messages that were not."""
        await self._live.remember(
            f"{PLATFORM}:{place.chat}:{place.room}:newest", b"%d" % message_id, SEEN_SECONDS
        )

    async def is_buried(self, place: Place, message_id: str) -> bool:
        newest = await self._live.recall(f"{PLATFORM}:{place.chat}:{place.room}:newest")
        return int(newest or 0) - int(message_id) >= BURIED_UNDER

    async def _send_media(self, message: Message, shared: dict[str, Any]) -> telegram.Message | None:
        """None when there is no picture or file, or the group allows only text."""
        caption = html(message, CAPTION_LIMIT)
        try:
            for name, data in message.files.items():
                if name.endswith(".gif"):
                    return await self._bot.send_animation(
                        animation=data, filename=name, caption=caption, **shared
                    )
                posted = await self._bot.send_document(
                    document=data, filename=name, caption=caption, **shared
                )
                caption = ""
            if message.files:
                return posted
            if message.picture:
                return await self._with_photo(
                    message.picture,
                    lambda photo: self._bot.send_photo(photo=photo, caption=caption, **shared),
                )
        except telegram.error.BadRequest as error:
            if not any(words in error.message.lower() for words in NO_MEDIA):
                raise
        return None

    async def _with_photo(self, picture: bytes, request: Callable[[bytes | str], Awaitable[T]]) -> T:
        """A picture that Telegram has had before goes by its file id."""
        key = blake2b(picture).digest()
        known = self._uploaded.pop(key, None)
        try:
            posted = await request(known or picture)
        except telegram.error.BadRequest as error:
            if not known or "file" not in error.message.lower():
                raise
            posted = await request(picture)
        if isinstance(posted, telegram.Message) and posted.photo:
            self._uploaded[key] = posted.photo[-1].file_id
        return posted

    @asynccontextmanager
    async def _translated(self, place: Place) -> AsyncIterator[None]:
        try:
            yield
        except telegram.error.RetryAfter as limit:
            seconds = retry_seconds(limit)
            until = repr(self._clock.now() + seconds).encode()
            await self._live.remember(f"{PLATFORM}:{place.chat}:banned", until, int(seconds) + 1)
            raise RetryLater(seconds) from limit
        except telegram.error.ChatMigrated as moved:
            raise ChatMoved(str(moved.new_chat_id)) from moved
        except telegram.error.Forbidden as error:
            raise Unreachable(error.message) from error
        except telegram.error.BadRequest as error:  # Before its base class: a retry would not mend it.
            reason = error.message.lower()
            if any(words in reason for words in GONE):
                raise MessageGone from error
            if any(words in reason for words in CLOSED):
                raise Unreachable(error.message) from error
            if UNCHANGED not in reason:
                raise
        except telegram.error.TelegramError as error:
            raise Unavailable(type(error).__name__) from None  # Its message may hold the token.
        finally:
            late = [limit for limit, by in _TURN.get() if self._clock.now() > by]
            _TURN.set(())
            await count_again(self._services, late)


def retry_seconds(limit: telegram.error.RetryAfter) -> float:
    wait = limit.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait
