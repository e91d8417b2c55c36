"""Gets each answer to the right eyes: an alert, the private chat, a deep link to it, or the group."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

import telegram
from telegram import Bot, CallbackQuery

from bots.app import App
from bots.dispatch.requests import Audience, Form, Reply
from bots.dispatch.sending import ChatMoved, MessageGone, Posted, RetryLater, Unavailable, Unreachable
from bots.platforms.telegram.flood import is_group
from bots.platforms.telegram.markup import fits_alert
from bots.platforms.telegram.sender import PLATFORM, TelegramSender
from bots.presentation.messages import Key, Message, say
from bots.presentation.text import Span, Words, contained, msg
from core.engine.journal import from_json, to_json
from core.store.directory import Person, Place
from core.store.port import Limit
from core.store.writes import MoveChat

log = logging.getLogger(__name__)
T = TypeVar("T")

HELD_PREFIX = "held-"
HELD_SECONDS = 3600
PATIENCE_SECONDS = 90  # After that an answer is no longer news.
RETRY_SECONDS = (1, 4)  # Before each new try at an answer that did not go out.
WAITS_SECONDS = 300  # Between notes to one chat that its updates wait.


@dataclass(frozen=True, slots=True)
class Asking:
    """A form that waits for a player's next private message, and where its button was."""

    button: str
    place: Place | None
    channel: str | None


@dataclass(frozen=True, slots=True)
class Private:
    message: Message
    asking: Asking | None = None


@dataclass(frozen=True, slots=True)
class Asker:
    person: Person
    place: Place
    words: Words
    press: CallbackQuery | None = None

    @property
    def own_chat(self) -> Place:
        return Place(PLATFORM, self.person.id)


class Answers:
    """A deep link only opens an answer that is held for its player, so a link passed around does nothing."""

    def __init__(self, app: App, bot: Bot, sender: TelegramSender) -> None:
        self._app = app
        self._services = app.services
        self._bot = bot
        self._sender = sender
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def reply(self, asker: Asker, reply: Reply) -> None:
        in_group, asker = is_group(asker.place), replace(asker, words=Words(reply.language))
        if (
            reply.replaces
            and _is_on_its_message(asker.press)
            and not (in_group and reply.audience is Audience.PRIVATE)
        ):
            await self._acknowledge(asker.press)
            await self._replace(asker, reply)
        elif in_group and (
            reply.audience is Audience.PUBLIC or (reply.audience is Audience.ASIDE and not asker.press)
        ):
            await self._acknowledge(asker.press)
            await self._app.announcer.adopt(reply, asker.place, await self.post(asker.place, reply.message))
        elif in_group and reply.quiet:
            whole = reply.message.text if fits_alert(reply.message) else None
            await self._acknowledge(asker.press, reply.message.alert or whole)
        else:
            await self.privately(asker, Private(reply.message.from_channel(reply.channel)))

    async def ask(self, asker: Asker, form: Form, channel: str | None) -> None:
        asking = Asking(form.button, asker.place if is_group(asker.place) else None, channel)
        await self.privately(asker, Private(form.prompt, asking=asking))

    async def asking(self, person: Person) -> Asking | None:
        return await self._recall(Asking, f"asking:{person.id}")

    async def stop_asking(self, person: Person) -> None:
        await self._services.live.forget(f"{PLATFORM}:asking:{person.id}")

    async def open_held(self, asker: Asker, token: str) -> None:
        held = await self._recall(Private, f"{token}:{asker.person.id}")
        expired = msg("That was for someone else, or has expired. Please ask again in the group.")
        await self.privately(asker, held or Private(say(expired, asker.words)))

    async def privately(self, asker: Asker, answer: Private) -> None:
        message, in_group = answer.message, is_group(asker.place)
        if asker.press and await self._answer_press(asker, answer):
            return
        if answer.asking:
            await self._remember(f"asking:{asker.person.id}", answer.asking)
        try:
            await self.post(asker.own_chat, message, asks=answer.asking is not None)
        except Unreachable:
            if in_group:  # A bot cannot start a private chat.
                key = Key(asker.words.plain(msg("Show me")), await self._hold(asker, answer))
                note = say(msg("I have a private answer for you."), asker.words)
                await self.post(asker.place, addressed(replace(note, keys=[[key]]), asker.person))

    async def post(self, place: Place, message: Message, *, asks: bool = False) -> Posted:
        """Send an answer to a chat.

        Each file after the first is a message of its own, and takes its own turn.
        """
        files = [{name: data} for name, data in message.files.items()] or [{}]
        parts = [
            replace(message, files=files[0]),
            *(replace(message, title=(), lines=(), files=each) for each in files[1:]),
        ]
        posted = [
            await self._in_turn(place, partial(self._sender.send, message=each, asks=asks)) for each in parts
        ]
        return posted[0]

    async def say_it_waits(self, asker: Asker) -> None:
        once = Limit(f"{PLATFORM}:{asker.place.chat}:waits", 1, WAITS_SECONDS)
        if not await self._services.live.take([once], self._services.clock.now()):
            note = msg(
                "I can't reach my records just now. What you sent will be done once I can: don't repeat it."
            )
            await self._sender.admit(asker.place, urgent=True)
            await self._sender.send(asker.place, say(note, asker.words))

    async def delete(self, place: Place, message_id: int) -> None:
        """Delete someone's message. Only a bot that is an admin may."""
        await self._sender.remove(place, str(message_id))

    async def _answer_press(self, asker: Asker, answer: Private) -> bool:
        """Whether the answer to the press itself has taken care of it."""
        message, in_group = answer.message, is_group(asker.place)
        if fits_alert(message) and not answer.asking and (in_group or message.refusal):
            return await self._acknowledge(asker.press, message.text, alert=True)
        if in_group:
            link = f"https://t.me/{self._bot.username}?start={await self._hold(asker, answer)}"
            return await self._acknowledge(asker.press, url=link)
        await self._acknowledge(asker.press)
        return False

    async def _replace(self, asker: Asker, reply: Reply) -> None:
        assert asker.press is not None and isinstance(asker.press.message, telegram.Message)
        had_picture = bool(asker.press.message.photo)
        message_id = str(asker.press.message.message_id)
        message = reply.message if is_group(asker.place) else reply.message.from_channel(reply.channel)
        try:
            await self._in_turn(
                asker.place, lambda to: self._sender.edit(to, message_id, message, had_picture=had_picture)
            )
        except MessageGone:
            await self.post(asker.place, message)

    async def _in_turn(self, place: Place, request: Callable[[Place], Awaitable[T]]) -> T:
        """Answers to one chat go out in order, each waiting for the chat's budget."""
        clock = self._services.clock
        give_up_at, pauses = clock.now() + PATIENCE_SECONDS, iter(RETRY_SECONDS)
        async with self._turns.setdefault(place.chat, asyncio.Lock()):
            while True:
                try:
                    await self._sender.admit(place, is_reply=True)
                    return await request(place)
                except ChatMoved as moved:
                    await self._services.store.run(
                        MoveChat(PLATFORM, place.chat, moved.chat, int(clock.now()))
                    )
                    place = replace(place, chat=moved.chat)
                except RetryLater as limit:
                    if clock.now() + limit.seconds > give_up_at:
                        raise
                    await clock.sleep(limit.seconds)
                except Unavailable:
                    if (pause := next(pauses, None)) is None:
                        raise
                    await clock.sleep(pause)

    async def _acknowledge(
        self,
        press: CallbackQuery | None,
        text: str | None = None,
        *,
        alert: bool = False,
        url: str | None = None,
    ) -> bool:
        """False when the press can no longer be answered, as after a restart."""
        if press is None:
            return False
        try:
            return await self._bot.answer_callback_query(press.id, text, show_alert=alert or None, url=url)
        except telegram.error.TelegramError as error:
            log.info("Could not answer a press: %s", type(error).__name__)
            return False

    async def _hold(self, asker: Asker, answer: Private) -> str:
        token = HELD_PREFIX + secrets.token_hex(8)
        await self._remember(f"{token}:{asker.person.id}", answer)
        return token

    async def _remember(self, key: str, value: Private | Asking) -> None:
        blob = self._services.vault.pack(to_json(type(value), value), key)
        await self._services.live.remember(f"{PLATFORM}:{key}", blob, HELD_SECONDS)

    async def _recall(self, kind: type[T], key: str) -> T | None:
        blob = await self._services.live.recall(f"{PLATFORM}:{key}")
        return from_json(kind, self._services.vault.unpack(blob, key)) if blob else None


def _is_on_its_message(press: CallbackQuery | None) -> bool:
    """A client can send any data from any message, and must not get to overwrite a live card that way."""
    if press is None or not isinstance(press.message, telegram.Message) or not press.message.reply_markup:
        return False
    return any(
        key.callback_data == press.data for row in press.message.reply_markup.inline_keyboard for key in row
    )


def addressed(message: Message, person: Person) -> Message:
    first, *rest = message.lines
    return replace(
        message, lines=[[Span(contained(person.name), "mention", person.id), Span(": "), *first], *rest]
    )
