"""Turns Telegram's updates into requests."""

import asyncio
import logging
import re
from collections.abc import Coroutine
from typing import Any

import telegram
from telegram import Bot, CallbackQuery, Chat, ChatMember, MessageEntity, Update, User

from bots.app import App
from bots.dispatch.commands import Commands
from bots.dispatch.corrections import TypedMessage
from bots.dispatch.overheard import misspelt_secret
from bots.dispatch.requests import Pressed, Reply, Request, Role, Said, Typed, person
from bots.dispatch.sending import PlatformError
from bots.platforms.telegram.answers import Answers, addressed
from bots.platforms.telegram.asker import Asker, ephemeral_id
from bots.platforms.telegram.documents import attached
from bots.platforms.telegram.flood import is_group
from bots.platforms.telegram.held import HELD_PREFIX, Held
from bots.platforms.telegram.joining import count_as_greeted, greet_if_new, has_just_greeted, is_in
from bots.platforms.telegram.roster import note_comings_and_goings
from bots.platforms.telegram.sender import PLATFORM, TELEGRAM, TelegramSender
from bots.presentation.messages import split_channel
from bots.presentation.text import Words
from core.frozen import replace
from core.machines.chance import digest
from core.machines.refusals import Refusal
from core.store.directory import Connection, Person, Place
from core.store.port import StorageDown
from core.store.writes import MoveChat

log = logging.getLogger(__name__)

CONNECTION = Connection(PLATFORM)
COMMAND = re.compile(r"/(?P<word>\w+)(?:@(?P<bot>\w+))?\.?(?P<rest>\s.*)?", re.DOTALL)
REPLIED_TO = "@(reply)"
BRIEF_SECONDS = 6  # A shorter outage of SQL is not worth a message. It also outlasts a chat's burst limit.


class Updates:
    """Turns Telegram's updates into requests.

    `handle` returns once an update's move is committed. Its answer may wait for the chat's budget.
    """

    def __init__(self, app: App, bot: Bot, sender: TelegramSender) -> None:
        self.answering: set[asyncio.Task[None]] = set()
        self._app = app
        self._bot = bot
        self._sender = sender
        self._held = Held(app.services)
        self._answers = Answers(app, bot, sender, self._held)
        self._down_since = 0.0

    async def handle(self, update: Update) -> bool:
        """False if storage is down, so that the update must come again. A refusal or a bug is handled."""
        key = f"{PLATFORM}:{self._bot.id}:{update.update_id}"
        try:
            if update.callback_query:
                await self._press(key, update.callback_query)
            elif update.message:
                await self._message(key, update.message)
            elif update.edited_message:
                await self._edit(key, update.edited_message)
            elif update.my_chat_member:
                await greet_if_new(self._app.services, self._bot, key, update.my_chat_member)
        except StorageDown:
            await self._say_it_waits(update)
            return False
        except Exception:
            log.exception("Update %s failed", update.update_id)
        return True

    async def _say_it_waits(self, update: Update) -> None:
        """Met with silence, or told to try again, a player would repeat a move that is still to be made."""
        message = update.callback_query.message if update.callback_query else update.message
        if message is None or update.effective_user is None:
            return
        now = self._app.services.clock.now()
        self._down_since = self._down_since or now
        if now - self._down_since >= BRIEF_SECONDS:
            self._later(self._answers.say_it_waits(_asker(update.effective_user, message)))

    async def _press(self, key: str, press: CallbackQuery) -> None:
        if press.message is None or press.message.chat.type == Chat.CHANNEL:
            return
        asker = _asker(press.from_user, press.message, press)
        channel, button = split_channel(press.data or "")
        if button.startswith(HELD_PREFIX):
            self._later(self._answers.open_held(asker, button))
        elif form := self._app.dispatcher.form(button, asker.words.language):
            self._later(self._answers.ask(asker, form, channel))
        else:
            request = replace(self._request(key, asker), channel=channel, on_shared_message=asker.is_watched)
            if reply := await self._dispatch(asker, request, Pressed(button)):
                self._later(self._answers.reply(asker, reply))

    async def _message(self, key: str, message: telegram.Message) -> None:
        place = _place(message)
        if message.migrate_to_chat_id or message.migrate_from_chat_id:
            old, new = (
                str(chat or place.chat) for chat in (message.migrate_from_chat_id, message.migrate_to_chat_id)
            )
            await self._app.services.store.run(
                MoveChat(PLATFORM, old, new, int(self._app.services.clock.now()))
            )
            await count_as_greeted(self._app.services, Place(PLATFORM, new))  # It is the same group.
            return
        if message.message_id:  # An ephemeral message buries no card.
            await self._sender.saw(place, message)
        await note_comings_and_goings(self._app.services, place, message)
        # A forwarded command is somebody else's words, though a forwarded file is as good as any.
        if not message.from_user or not (message.document or (message.text and not message.forward_origin)):
            return
        asker = _asker(message.from_user, message)
        text, people = _mentions(message)
        if message.document and not message.forward_origin:
            text = message.caption or ""
        command = COMMAND.fullmatch(text.strip())
        if command is None:
            if asker.is_watched or message.sender_chat:
                return
            if message.document:
                await self._private_file(key, asker, message)
            else:
                await self._private_text(key, asker, text)
        elif self._is_for_us(command, place):
            word, rest = command["word"].lower(), (command["rest"] or "").strip()
            if word == "start" and rest.startswith(HELD_PREFIX) and not is_group(place):
                self._later(self._answers.open_held(asker, rest))
            elif not (word == "start" and rest and await has_just_greeted(self._app.services, place)):
                await self._command(
                    key, asker, message, "/play" if word == "start" else f"/{word} {rest}", people
                )

    async def _edit(self, key: str, message: telegram.Message) -> None:
        """Run a command that was refused and has now been corrected. Any other edit does nothing."""
        text, people = _mentions(message)
        command = COMMAND.fullmatch(text.strip())
        if not (command and message.from_user and self._is_for_us(command, _place(message))):
            return
        if await self._typed(message).is_correction():
            line = f"/{command['word'].lower()} {(command['rest'] or '').strip()}"
            await self._command(key, _asker(message.from_user, message), message, line, people, is_edit=True)

    def _typed(self, message: telegram.Message) -> TypedMessage:
        # The token keeps a secret in the text from being guessed from its digest.
        wording = digest(f"{self._bot.token} {message.text}")[:16]
        name = f"{PLATFORM}:{self._bot.id}:{message.chat.id}:{message.message_id}"
        return TypedMessage(self._app.services, name, wording)

    async def _command(
        self,
        key: str,
        asker: Asker,
        message: telegram.Message,
        text: str,
        people: dict[str, Person | None],
        *,
        is_edit: bool = False,
    ) -> None:
        place = asker.place
        if message.sender_chat:  # Its sender is one account shared by every anonymous admin.
            shown = text if asker.is_watched else "/play"  # The button would repeat it to everyone.
            invitation, had_secret = await self._app.dispatcher.ask_to_press(key, place, shown)
            if had_secret:
                self._later(self._answers.delete(place, message.message_id))
            self._later(self._answers.post(place, invitation))
            return
        request = replace(
            self._request(key, asker),
            people=people,
            replying_to=REPLIED_TO if REPLIED_TO in people else None,
            in_public=asker.is_watched,
            attached=attached(message),
        )
        reply = await self._dispatch(asker, request, Typed(text))
        refusal = reply.message.refusal if reply else None
        if is_edit and not refusal:
            await self._typed(message).note_corrected()
        elif refusal and refusal != "slow_down" and message.message_id:  # A flood must cost no storage.
            await self._typed(message).note_refused()
        if reply and reply.exposed_secret:
            self._later(self._answers.delete(place, message.message_id))
            self._later(self._answers.post(place, addressed(reply.message, asker.person)))
            return
        if not is_group(place):
            await self._held.stop_asking(asker.person)
        if reply:
            self._later(self._answers.reply(asker, reply))

    async def _private_text(self, key: str, asker: Asker, text: str) -> None:
        """Words that only the bot sees: in the private chat, or in a reply to an ephemeral message."""
        asking, request = await self._held.asking(asker.person), self._request(key, asker)
        if asking is None or (request.place and asking.place != request.place):
            if reply := await self._dispatch(asker, request, Typed(text)):
                self._later(self._answers.reply(asker, reply))
            return
        request = replace(request, place=asking.place, channel=asking.channel)
        reply = await self._dispatch(asker, request, Pressed(asking.button, text))
        if not (reply and reply.is_typo):
            await self._held.stop_asking(asker.person)
        if reply:
            self._later(self._answers.reply_to_form(asker, asking, reply))

    async def _private_file(self, key: str, asker: Asker, message: telegram.Message) -> None:
        """A file without a command matters only to a form that has asked for one."""
        asking = await self._held.asking(asker.person)
        form = self._app.dispatcher.form(asking.button) if asking else None
        if not (asking and form and form.takes_file):
            return
        request = replace(
            self._request(key, asker), place=asking.place, channel=asking.channel, attached=attached(message)
        )
        reply = await self._dispatch(asker, request, Pressed(asking.button, ""))
        await self._held.stop_asking(asker.person)
        if reply:
            self._later(self._answers.reply(asker, reply))

    async def _dispatch(self, asker: Asker, request: Request, said: Said) -> Reply | None:
        """The reply, or None for a slow one, such as a film, which is sent whenever it is ready.

        A chat's updates are handled in order, so its moves would otherwise wait for it.
        """
        is_slow: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        handling = asyncio.create_task(
            self._app.dispatcher.handle(replace(request, on_long_wait=is_slow.cancel), said)
        )
        try:
            await asyncio.wait([handling, is_slow], return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            handling.cancel()
            raise
        if not handling.done():
            self._later(self._reply_when_ready(asker, handling))
            return None
        reply = handling.result()
        if reply.storage_down:
            raise StorageDown
        self._down_since = 0.0
        return reply

    async def _reply_when_ready(self, asker: Asker, handling: asyncio.Task[Reply]) -> None:
        await self._answers.reply(asker, await handling)

    def _request(self, key: str, asker: Asker) -> Request:
        async def role_in(place: Place) -> Role:
            return await self._role(place, asker.person)

        place = asker.place if is_group(asker.place) else None
        return Request(
            key,
            TELEGRAM,
            asker.person,
            place,
            role_in,
            CONNECTION,
            language=asker.words.language,
        )

    async def _role(self, place: Place, who: Person) -> Role:
        try:
            member = await self._bot.get_chat_member(int(place.chat), int(who.id))
        except (telegram.error.BadRequest, telegram.error.Forbidden, telegram.error.ChatMigrated):
            return Role.MEMBER  # Telegram promises an answer only to admin bots, and we have seen them there.
        except telegram.error.TelegramError:
            raise Refusal("try_again", "platform") from None
        if member.status in (ChatMember.OWNER, ChatMember.ADMINISTRATOR):
            return Role.MANAGER
        return Role.MEMBER if is_in(member) else Role.OUTSIDER

    def _is_for_us(self, command: re.Match[str], place: Place) -> bool:
        """Whether a command is meant for this bot.

        In a group, a bare command that we do not know may well be another bot's.
        """
        if command["bot"]:
            return command["bot"].lower() == self._bot.username.lower()
        commands, word = self._app.services[Commands], command["word"].lower().partition("_")[0]
        return (
            not is_group(place)
            or word == "start"
            or word in commands.groups
            or (commands.get(word) or commands.typed(word)) is not None
            or misspelt_secret(command[0], commands) is not None
        )

    def _later(self, answer: Coroutine[Any, Any, object]) -> None:
        async def deliver() -> None:
            try:
                await answer
            except (PlatformError, StorageDown) as error:
                log.warning("An answer was not delivered: %r", error)
            except Exception:
                log.exception("An answer failed")

        task = asyncio.create_task(deliver())
        self.answering.add(task)
        task.add_done_callback(self.answering.discard)


def _place(message: telegram.MaybeInaccessibleMessage) -> Place:
    # Outside a forum, a thread id only marks a chain of replies.
    in_topic = isinstance(message, telegram.Message) and message.is_topic_message and message.chat.id < 0
    return Place(
        PLATFORM, str(message.chat.id), str(getattr(message, "message_thread_id", "")) if in_topic else ""
    )


def _person(user: User) -> Person:
    return person(PLATFORM, user.id, user.full_name, user.username)


def _asker(
    user: User, message: telegram.MaybeInaccessibleMessage, press: CallbackQuery | None = None
) -> Asker:
    said = press.data if press else getattr(message, "text", "")
    words = Words(user.language_code or "")
    return Asker(_person(user), _place(message), words, said or "", press, ephemeral_id(message))


def _mentions(message: telegram.Message) -> tuple[str, dict[str, Person | None]]:
    """The text with one word for each person mentioned without a handle, and who those words stand for."""
    units = (message.text or "").encode("utf-16-le", "replace")
    people: dict[str, Person | None] = {}
    for entity in sorted(message.entities, key=lambda each: -each.offset):
        if entity.type == MessageEntity.TEXT_MENTION and entity.user:
            word = f"@({entity.user.id})"
            people[word] = None if entity.user.is_bot else _person(entity.user)
            start, end = 2 * entity.offset, 2 * (entity.offset + entity.length)
            units = units[:start] + f"{word} ".encode("utf-16-le") + units[end:]
    replied = message.reply_to_message
    # In a topic, every message is a reply to the one that opened it.
    if (
        replied
        and replied.from_user
        and not (replied.from_user.is_bot or replied.sender_chat or replied.forum_topic_created)
    ):
        people[REPLIED_TO] = _person(replied.from_user)
    return units.decode("utf-16-le", "replace"), people
