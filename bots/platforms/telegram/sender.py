"""Everything the bot posts or edits on Telegram, in a plainer form where that is refused."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from hashlib import blake2b
from typing import Any, TypeVar

import telegram
from cachetools import LRUCache
from telegram import Bot, Chat, ForceReply, InputMediaPhoto, LinkPreviewOptions, MessageEntity
from telegram.constants import ParseMode

from bots.dispatch.platform import EVERYWHERE, Platform
from bots.dispatch.sending import (
    BURIED_UNDER,
    CannotEdit,
    PlatformError,
    Posted,
    Rejected,
    Unavailable,
    Unconfirmed,
    Unreachable,
)
from bots.dispatch.services import Services
from bots.platforms.telegram import ACCOUNT_IDS, flood, problems
from bots.platforms.telegram.failures import MediaForbidden, Unanswered, Unchanged, translated
from bots.platforms.telegram.markup import CAPTION_LIMIT, TEXT_LIMIT, html, keyboard, unformatted
from bots.presentation.messages import Message, without_files
from core.frozen import replace
from core.store.directory import PRIVATE_ROOM, Place

PLATFORM = "telegram"
TELEGRAM = Platform(
    PLATFORM,
    replace(EVERYWHERE, buttons_in_row=8, button_rows=12, description=256, file_bytes=50 * 2**20),
    mentions_at_once=5,
    has_private_answers=True,
    account_ids=ACCOUNT_IDS,
    shows_data=False,
)
T = TypeVar("T")
UPLOADS_KEPT = 2000
NO_PREVIEW = LinkPreviewOptions(is_disabled=True)
SEEN_SECONDS = 86400
ANSWER_SECONDS = 25  # The library gives up after 5, when a slow message is often still on its way.


class TelegramSender:
    platform = TELEGRAM

    def __init__(self, bot: Bot, services: Services) -> None:
        self._bot = bot
        self._services = services
        self._problems = services.problems
        self._uploaded: LRUCache[bytes, str] = LRUCache(UPLOADS_KEPT)
        self._repeated: LRUCache[str, bool] = LRUCache(UPLOADS_KEPT)  # Nonces that get one more try.

    async def admit(self, place: Place, *, is_reply: bool = False, urgent: bool = False) -> None:
        if place.side_of is not None:
            raise Unreachable("a tournament's tables are played in private chats")
        await flood.take_turn(self._services, place, is_reply=is_reply, urgent=urgent)

    async def send(self, place: Place, message: Message, nonce: str = "", *, asks: bool = False) -> Posted:
        """A message has at most one file. `asks` opens the reader's reply box."""
        shared = address(place) | {
            "reply_markup": ForceReply() if asks else keyboard(message),
            "read_timeout": ANSWER_SECONDS,
        }
        if nonce in self._repeated and await self._is_down():
            raise Unavailable("Telegram still does not answer")
        try:
            async with self._reaching(place):
                posted = await self._somehow(place, message, lambda version: self.post(version, shared))
        except Unanswered as error:
            if nonce not in self._repeated and await self._is_down():  # Then it most likely never arrived.
                self._repeated[nonce] = True
                raise
            await self._problems.met(problems.UNANSWERED, PLATFORM, str(error))
            raise Unconfirmed from error
        await self.saw(place, posted)
        kinds = {each.type for each in (*posted.entities, *posted.caption_entities)}
        return Posted(str(posted.message_id), bool(posted.photo), MessageEntity.TEXT_MENTION not in kinds)

    async def edit(
        self, place: Place, message_id: str, message: Message, *, had_picture: bool = False
    ) -> Posted:
        shared: dict[str, Any] = {
            "chat_id": int(place.chat),
            "message_id": int(message_id),
            "reply_markup": keyboard(message),
            "read_timeout": ANSWER_SECONDS,
        }

        async def change(version: Message) -> Posted:
            if had_picture and message.picture and not version.picture:
                raise CannotEdit  # A photo cannot be taken off its message, and the old one would mislead.
            with suppress(Unchanged), translated():
                await self._change(version, shared, had_picture=had_picture)
            return Posted(message_id, had_picture or bool(version.picture))

        async with self._reaching(place):
            return await self._somehow(place, replace(message, files={}), change)

    async def remove(self, place: Place, message_id: str) -> None:
        try:
            with translated():
                await self._bot.delete_message(int(place.chat), int(message_id))
        except (Rejected, Unreachable) as error:
            await self._problems.met(problems.DELETION, _reported(place), str(error))
        except PlatformError:
            pass
        else:
            await self._problems.solved(problems.DELETION, _reported(place))

    async def saw(self, place: Place, message: telegram.Message) -> None:
        """Keep the newest message ids of each room, by which a card is known to be buried."""
        newest = message.message_id
        if message.chat.type == Chat.SUPERGROUP and not message.chat.is_forum:
            # Its ids count up alone, so they also tell of the messages that privacy mode hides.
            ids = list(range(newest - BURIED_UNDER + 1, newest + 1))
        else:  # A forum's topics share one sequence, and so do all private chats and basic groups.
            ids = sorted({*await self._seen(place), newest})[-BURIED_UNDER:]
        await self._services.live.remember(_seen_key(place), " ".join(map(str, ids)).encode(), SEEN_SECONDS)

    async def is_buried(self, place: Place, message_id: str) -> bool:
        return sum(each > int(message_id) for each in await self._seen(place)) >= BURIED_UNDER

    async def post(self, message: Message, shared: dict[str, Any]) -> telegram.Message:
        """One try at a message, by the method for its kind, outside any budget."""
        shared = shared | {"parse_mode": ParseMode.HTML}
        with translated():
            if not (message.files or message.picture):
                text = html(message, TEXT_LIMIT)
                return await self._bot.send_message(text=text, link_preview_options=NO_PREVIEW, **shared)
            shared = shared | {"caption": html(message, CAPTION_LIMIT)}
            if message.picture and not message.files:
                return await self._with_photo(
                    message.picture, lambda photo: self._bot.send_photo(photo=photo, **shared)
                )
            [(name, data)] = message.files.items()
            if name.endswith(".gif"):
                return await self._bot.send_animation(animation=data, filename=name, **shared)
            return await self._bot.send_document(document=data, filename=name, **shared)

    async def _is_down(self) -> bool:
        try:
            with translated():
                await self._bot.get_me(read_timeout=ANSWER_SECONDS)
        except PlatformError as error:
            return isinstance(error, Unavailable)
        return False

    async def _seen(self, place: Place) -> list[int]:
        return list(map(int, (await self._services.live.recall(_seen_key(place)) or b"").split()))

    async def _somehow(self, place: Place, message: Message, write: Callable[[Message], Awaitable[T]]) -> T:
        """Write the message as it is, or else without its media, or else as bare words."""
        where, kind = _reported(place), problems.PICTURES
        for name in message.files:
            kind = problems.FILMS if name.endswith(".gif") else problems.FILES
        if (message.picture or message.files) and not self._problems.is_fresh(kind, where):
            try:
                result = await write(message)
            except Rejected as error:
                is_forbidden = isinstance(error, MediaForbidden)
                await self._problems.met(kind if is_forbidden else problems.CONTENT, where, str(error))
            else:
                await self._problems.solved(kind, where)
                return result
        try:
            return await write(without_files(message))
        except Rejected as error:
            result = await write(unformatted(without_files(message)))
            await self._problems.met(problems.CONTENT, where, str(error))
            return result

    async def _change(self, message: Message, shared: dict[str, Any], *, had_picture: bool) -> None:
        if message.picture:
            caption = html(message, CAPTION_LIMIT)
            await self._with_photo(
                message.picture,
                lambda photo: self._bot.edit_message_media(
                    InputMediaPhoto(photo, caption, ParseMode.HTML), **shared
                ),
            )
        elif had_picture:
            caption = html(message, CAPTION_LIMIT)
            await self._bot.edit_message_caption(caption=caption, parse_mode=ParseMode.HTML, **shared)
        else:
            await self._bot.edit_message_text(
                html(message, TEXT_LIMIT),
                parse_mode=ParseMode.HTML,
                link_preview_options=NO_PREVIEW,
                **shared,
            )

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
    async def _reaching(self, place: Place) -> AsyncIterator[None]:
        try:
            async with flood.using_turn(self._services, place):
                yield
        except Unreachable as error:
            await self._problems.met(problems.POSTING, _reported(place), str(error))
            raise
        await self._problems.solved(problems.POSTING, _reported(place))


def address(place: Place) -> dict[str, Any]:
    """The parameters that send a message to a chat, or to a topic of it."""
    return {
        "chat_id": int(place.chat),
        "message_thread_id": int(place.room) if place.room.isdecimal() else None,
    }


def one_file_each(message: Message) -> list[Message]:
    """Each file after the first is a message of its own."""
    first, *rest = [{name: data} for name, data in message.files.items()] or [{}]
    return [
        replace(message, files=first),
        *(replace(message, title=(), lines=(), files=each) for each in rest),
    ]


def _reported(place: Place) -> Place:
    """An answer's private chat comes with no room, but is as private as a notice's."""
    return place if flood.is_group(place) else replace(place, room=PRIVATE_ROOM)


def _seen_key(place: Place) -> str:
    return f"{PLATFORM}:{place.chat}:{_reported(place).room}:seen"
