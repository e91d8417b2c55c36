"""Messages in a group that only one person sees.

A server older than Bot API 10.3 ignores that wish and posts to everyone. So each message starts as a
placeholder, and is given its content only once the server has said that it is ephemeral.
"""

import asyncio
import io
import logging
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from functools import cache
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import telegram
from PIL import Image
from telegram import Bot, ChatMember, InlineKeyboardMarkup, InputMediaDocument, InputMediaPhoto
from telegram.constants import ParseMode

from bots.dispatch.sending import PlatformError, RetryLater
from bots.dispatch.services import Services
from bots.platforms.telegram import flood, problems
from bots.platforms.telegram.asker import Asker, ephemeral_id
from bots.platforms.telegram.failures import Unchanged, translated
from bots.platforms.telegram.markup import CAPTION_LIMIT, TEXT_LIMIT, html, keyboard
from bots.platforms.telegram.sender import NO_PREVIEW, PLATFORM, TelegramSender, address, one_file_each
from bots.presentation.messages import Message, say
from bots.presentation.text import msg
from core.frozen import replace

log = logging.getLogger(__name__)
T = TypeVar("T")

SUPPORT_KEY = f"{PLATFORM}:ephemeral"
SUPPORT_SECONDS = 86400  # Until an old server is tried again.
# Both are short, since a press must be answered within 15 s even if this way fails.
PATIENCE_SECONDS = 5
ANSWER_SECONDS = 5


class NotSupported(PlatformError):
    """The server posts ephemeral messages to everyone."""


class Ephemerals:
    """Nothing here raises for a refusal: the caller always has another way to answer."""

    def __init__(self, bot: Bot, services: Services, sender: TelegramSender) -> None:
        self._bot = bot
        self._services = services
        self._problems = services.problems
        self._sender = sender
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def show(
        self, asker: Asker, message: Message, *, replaces: bool = False, asks: bool = False
    ) -> int | None:
        """Show a message to the asker alone, and return its id. None if that could not be done.

        It `replaces` the ephemeral message that they pressed. `asks` opens their reply box, and needs a key.
        """
        if self._problems.is_fresh(problems.EPHEMERAL_LIMIT, asker.place):
            return None
        replaced = asker.ephemeral_id if replaces else None
        try:
            async with self._turns.setdefault(f"{asker.place.chat}:{asker.person.id}", asyncio.Lock()):
                if replaced is not None and await self._edit_pressed(asker, replaced, message):
                    return replaced
                shown = [await self._send(asker, each, asks=asks) for each in one_file_each(message)]
        except PlatformError as error:
            log.debug("Could not answer inside a group: %r", error)
            return None
        await self._problems.solved(problems.EPHEMERAL_LIMIT, asker.place)
        if replaced is not None and replaced not in shown:  # A message that has gone frees its id.
            await self.delete(asker, replaced)
        return shown[0]

    async def delete(self, asker: Asker, message_id: int) -> None:
        with suppress(PlatformError):
            await self._change("deleteEphemeralMessage", asker, message_id)

    async def _edit_pressed(self, asker: Asker, message_id: int, message: Message) -> bool:
        """False if only a new message will do. Telegram does not promise that a text can gain a picture."""
        pressed = asker.press.message if asker.press else None
        if not isinstance(pressed, telegram.Message) or pressed.document or message.files:
            return False
        if message.picture and not pressed.photo:
            return False
        await self._wait_for(lambda: flood.take_own_turn(self._services, asker.place, asker.person.id))
        try:
            await self._fill(asker, message_id, message, keyboard(message), had_picture=bool(pressed.photo))
        except RetryLater:
            raise
        except PlatformError:
            return False
        return True

    async def _send(self, asker: Asker, message: Message, *, asks: bool) -> int:
        keys = keyboard(message)
        if asks and keys:
            keys = InlineKeyboardMarkup(keys.inline_keyboard, api_kwargs={"force_reply": True})
        # Until it is known what the server does, a group's placeholders go one at a time.
        is_known = await self._is_supported() is not None
        async with nullcontext() if is_known else self._turns.setdefault(asker.place.chat, asyncio.Lock()):
            # An edit cannot open the reply box, so a form's placeholder has its keys already.
            message_id = await self._send_placeholder(asker, message, keys if asks else None)
        try:
            await self._wait_for(lambda: flood.take_own_turn(self._services, asker.place))
            await self._fill(asker, message_id, message, keys)
        except PlatformError:
            await self.delete(asker, message_id)
            raise
        return message_id

    async def _send_placeholder(self, asker: Asker, like: Message, keys: InlineKeyboardMarkup | None) -> int:
        services, place, is_supported = self._services, asker.place, await self._is_supported()
        if is_supported is False:
            raise NotSupported
        shared = address(place) | {
            "reply_markup": keys,
            "disable_notification": True,
            "read_timeout": ANSWER_SECONDS,
            "api_kwargs": await self._receiver(asker),
        }
        if not is_supported:
            await self._wait_for(lambda: flood.require_room(services, place))
        await self._wait_for(lambda: flood.take_own_turn(services, place, asker.person.id))
        posted = await self._request(asker, self._sender.post(_placeholder(asker, like), shared))
        if (message_id := ephemeral_id(posted)) is None:
            await self._learn(is_supported=False)
            await flood.count_public(services, place)
            await self._sender.remove(place, str(posted.message_id))
            raise NotSupported
        if not is_supported:
            await self._learn(is_supported=True)
        return message_id

    async def _receiver(self, asker: Asker) -> dict[str, Any]:
        """The parameters that make a message ephemeral. Only an admin may send one that answers nothing."""
        receiver: dict[str, Any] = {"receiver_user_id": int(asker.person.id)}
        parameters = {"ephemeral_message_parameters": receiver}
        if asker.press:
            receiver["callback_query_id"] = asker.press.id
        elif asker.ephemeral_id is not None:
            parameters["reply_parameters"] = {"ephemeral_message_id": asker.ephemeral_id}
        else:
            with translated():
                own = await self._bot.get_chat_member(int(asker.place.chat), self._bot.id)
            if own.status != ChatMember.ADMINISTRATOR:
                raise PlatformError("the bot is not an admin")
        return parameters

    async def _fill(
        self,
        asker: Asker,
        message_id: int,
        message: Message,
        keys: InlineKeyboardMarkup | None,
        *,
        had_picture: bool = False,
    ) -> None:
        fields: dict[str, Any] = {"parse_mode": ParseMode.HTML}
        caption = html(message, CAPTION_LIMIT)
        if message.files:
            [(name, data)] = message.files.items()
            kind, fields = "Media", {"media": InputMediaDocument(data, caption, filename=name, **fields)}
        elif message.picture:
            kind, fields = "Media", {"media": InputMediaPhoto(message.picture, caption, **fields)}
        elif had_picture:
            kind, fields = "Caption", fields | {"caption": caption}
        else:
            kind = "Text"
            fields |= {"text": html(message, TEXT_LIMIT), "link_preview_options": NO_PREVIEW}
        with suppress(Unchanged):
            await self._change(f"editEphemeralMessage{kind}", asker, message_id, reply_markup=keys, **fields)

    async def _change(self, method: str, asker: Asker, message_id: int, **fields: Any) -> None:
        fields |= {
            "chat_id": int(asker.place.chat),
            "receiver_user_id": int(asker.person.id),
            "ephemeral_message_id": message_id,
        }
        await self._request(asker, self._bot.do_api_request(method, fields, read_timeout=ANSWER_SECONDS))

    async def _request(self, asker: Asker, request: Awaitable[T]) -> T:
        """Telegram's limits on these are unpublished. If one is met, the group's own cards come first."""
        try:
            async with flood.using_turn(self._services, asker.place):
                with translated():
                    return await request
        except RetryLater as limit:
            await self._problems.met(problems.EPHEMERAL_LIMIT, asker.place, str(limit))
            raise

    async def _wait_for(self, turn: Callable[[], Awaitable[None]]) -> None:
        clock = self._services.clock
        give_up_at = clock.now() + PATIENCE_SECONDS
        while True:
            try:
                return await turn()
            except RetryLater as limit:
                if clock.now() + limit.seconds > give_up_at:
                    raise
                await clock.sleep(limit.seconds)

    async def _is_supported(self) -> bool | None:
        """What any worker has lately learnt of the server, or None."""
        is_supported, at = map(int, (await self._services.live.recall(SUPPORT_KEY) or b"0 0").split())
        return bool(is_supported) if self._services.clock.now() - at < SUPPORT_SECONDS else None

    async def _learn(self, *, is_supported: bool) -> None:
        learnt = b"%d %d" % (is_supported, self._services.clock.now())
        await self._services.live.remember(SUPPORT_KEY, learnt, SUPPORT_SECONDS)
        await (self._problems.solved if is_supported else self._problems.met)(problems.OLD_SERVER, PLATFORM)


def _placeholder(asker: Asker, like: Message) -> Message:
    """A message of the same kind, which anyone may see."""
    note = say(msg("One moment…"), asker.words)
    if like.files:
        return replace(note, files={"wait.txt": note.text.encode()})
    return replace(note, picture=_blank_picture() if like.picture else None)


@cache
def _blank_picture() -> bytes:
    png = io.BytesIO()
    Image.new("L", (400, 300), "gray").save(png, "PNG")
    return png.getvalue()
