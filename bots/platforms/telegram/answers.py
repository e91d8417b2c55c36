"""Gets each answer to the right eyes.

A private answer in a group takes the first way that works: an alert, an ephemeral message, a deep link to
the private chat, that chat itself, or a button that leads to one of these.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

import telegram
from telegram import Bot, CallbackQuery

from bots.app import App
from bots.dispatch.requests import Audience, Form, Reply
from bots.dispatch.sending import ChatMoved, MessageGone, Posted, RetryLater, Unavailable, Unreachable
from bots.platforms.telegram.asker import Asker
from bots.platforms.telegram.ephemeral import Ephemerals
from bots.platforms.telegram.flood import is_group
from bots.platforms.telegram.held import Asking, Held, Private
from bots.platforms.telegram.markup import fits_alert
from bots.platforms.telegram.sender import PLATFORM, TelegramSender, one_file_each
from bots.presentation.messages import Key, Message, say
from bots.presentation.text import Span, Words, contained, msg
from core.frozen import replace
from core.store.directory import Person, Place
from core.store.port import Limit
from core.store.writes import MoveChat

log = logging.getLogger(__name__)
T = TypeVar("T")

PATIENCE_SECONDS = 90  # After that an answer is no longer news.
RETRY_SECONDS = (1, 4)  # Before each new try at an answer that did not go out.
WAITS_SECONDS = 300  # Between notes to one chat that its updates wait.


class Answers:
    def __init__(self, app: App, bot: Bot, sender: TelegramSender, held: Held) -> None:
        self._app = app
        self._services = app.services
        self._bot = bot
        self._sender = sender
        self._held = held
        self._ephemerals = Ephemerals(bot, app.services, sender)
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def reply(self, asker: Asker, reply: Reply) -> None:
        in_group, asker = is_group(asker.place), replace(asker, words=Words(reply.language))
        missed, is_aside = await self._missed(asker), reply.audience is Audience.ASIDE
        replaces_own = reply.replaces and asker.pressed_ephemeral
        if (
            reply.replaces
            and _is_on_its_message(asker.press)
            and not (in_group and reply.audience is Audience.PRIVATE)
        ):
            await self._acknowledge(asker.press)
            await self._replace(asker, reply)
        elif (in_group and reply.audience is Audience.PUBLIC) or (
            is_aside and asker.is_watched and not asker.press
        ):
            await self._publicly(asker, reply)
        elif in_group and reply.quiet and not replaces_own:
            whole = reply.message.text if fits_alert(reply.message) else None
            await self._acknowledge(asker.press, reply.message.alert or whole)
        else:
            needs_own_chat = reply.in_own_chat or _is_cup_table(reply)
            answer = Private(reply.message.from_channel(reply.channel), None, needs_own_chat, missed)
            if await self._on_the_spot(asker, answer, replaces=replaces_own):
                return
            if in_group and is_aside and not asker.press:
                await self._publicly(asker, reply)
            else:
                await self._in_own_chat(asker, answer)

    async def ask(self, asker: Asker, form: Form, channel: str | None) -> None:
        asking = Asking(form.button, asker.place if is_group(asker.place) else None, channel)
        await self._privately(asker, Private(form.prompt, asking, form.takes_file, await self._missed(asker)))

    async def reply_to_form(self, asker: Asker, asking: Asking, reply: Reply) -> None:
        """In a group a typo brings the reply box back, or the next try would be typed for all to read."""
        form = self._app.dispatcher.form(asking.button, reply.language)
        if form and reply.is_typo and is_group(asker.place):
            prompt = replace(form.prompt, lines=[*reply.message.lines, *form.prompt.lines])
            await self.ask(asker, replace(form, prompt=prompt), asking.channel)
        else:
            await self.reply(asker, reply)
        if asking.prompt is not None and is_group(asker.place):
            await self._ephemerals.delete(asker, asking.prompt)

    async def open_held(self, asker: Asker, token: str) -> None:
        expired = msg("That was for someone else, or has expired. Please ask again in the group.")
        answer = await self._held.answer(asker.person, token) or Private(say(expired, asker.words))
        if answer.missed and not is_group(asker.place):
            await self._held.prefer_own_chat(asker.person)
        await self._privately(asker, replace(answer, missed=await self._missed(asker) or answer.missed))

    async def post(self, place: Place, message: Message, *, asks: bool = False) -> Posted:
        """Send an answer to a chat. Each of its messages takes its own turn."""
        posted = [
            await self._in_turn(place, partial(self._sender.send, message=each, asks=asks))
            for each in one_file_each(message)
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

    async def _missed(self, asker: Asker) -> bool:
        """Whether they ask because an ephemeral answer did not reach them."""
        if asker.pressed_ephemeral:
            await self._held.forget_preference(asker.person)
        return is_group(asker.place) and await self._held.missed_last_answer(asker)

    async def _publicly(self, asker: Asker, reply: Reply) -> None:
        await self._acknowledge(asker.press)
        await self._app.announcer.adopt(reply, asker.place, await self.post(asker.place, reply.message))

    async def _privately(self, asker: Asker, answer: Private) -> None:
        if not await self._on_the_spot(asker, answer):
            await self._in_own_chat(asker, answer)

    async def _on_the_spot(self, asker: Asker, answer: Private, *, replaces: bool = False) -> bool:
        """Whether an alert or an ephemeral message has taken care of the answer."""
        message, in_group = answer.message, is_group(asker.place)
        is_alert = fits_alert(message) and not answer.asking and (in_group or message.refusal)
        if asker.press and is_alert and not replaces:
            if not await self._acknowledge(asker.press, message.text, alert=True):
                await self._in_own_chat(replace(asker, press=None), answer)
            return True
        if not in_group or answer.needs_own_chat or answer.missed:
            return False
        if await self._held.prefers_own_chat(asker.person):
            return False
        if answer.asking:
            message = await self._group_prompt(asker, answer)
        shown = await self._ephemerals.show(asker, message, replaces=replaces, asks=bool(answer.asking))
        if shown is None:
            return False
        if answer.asking:
            await self._held.start_asking(asker.person, replace(answer.asking, prompt=shown))
        if asker.pressed_ephemeral:
            await self._acknowledge(asker.press)
        else:
            await self._held.note_answered(asker)
            hint = msg("My answer is below, for you alone. If you can't see it, press again.")
            await self._acknowledge(asker.press, asker.words.plain(hint))
        return True

    async def _group_prompt(self, asker: Asker, form: Private) -> Message:
        warning = msg("Send it as a reply to this message, and nobody else will see it.")
        token = await self._held.hold(asker.person, replace(form, needs_own_chat=True))
        key = Key(asker.words.plain(msg("Use the private chat")), token)
        return replace(form.message, lines=[*form.message.lines, asker.words.spans(warning)], keys=[[key]])

    async def _in_own_chat(self, asker: Asker, answer: Private) -> None:
        in_group = is_group(asker.place)
        if asker.press and in_group:
            link = f"https://t.me/{self._bot.username}?start={await self._held.hold(asker.person, answer)}"
            if await self._acknowledge(asker.press, url=link):
                return
        else:
            await self._acknowledge(asker.press)
        if answer.asking:
            await self._held.start_asking(asker.person, answer.asking)
        try:
            await self.post(asker.own_chat, answer.message, asks=answer.asking is not None)
        except Unreachable:
            if in_group:  # A bot cannot start a private chat.
                key = Key(asker.words.plain(msg("Show me")), await self._held.hold(asker.person, answer))
                note = say(msg("I have a private answer for you."), asker.words)
                await self.post(asker.place, addressed(replace(note, keys=[[key]]), asker.person))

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


def _is_cup_table(reply: Reply) -> bool:
    """A tournament's table is played in the private chat, as only there can the bot call for each turn."""
    return bool(reply.live and reply.message.match and reply.message.data["tournament"])


def _is_on_its_message(press: CallbackQuery | None) -> bool:
    """Whether the button is on the ordinary message that it came with.

    A client can send any data from any message, and must not get to overwrite a live card that way.
    """
    if press is None or not isinstance(press.message, telegram.Message):
        return False
    if not (press.message.message_id and press.message.reply_markup):
        return False
    return any(
        key.callback_data == press.data for row in press.message.reply_markup.inline_keyboard for key in row
    )


def addressed(message: Message, person: Person) -> Message:
    first, *rest = message.lines
    return replace(
        message, lines=[[Span(contained(person.name), "mention", person.id), Span(": "), *first], *rest]
    )
