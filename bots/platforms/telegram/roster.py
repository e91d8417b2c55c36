"""Who is still in a group: from its own notes of comings and goings, and by asking."""

import telegram
from telegram import Bot

from bots.dispatch.services import Services
from bots.platforms.telegram.failures import translated
from bots.platforms.telegram.joining import is_in
from core.store.directory import Place
from core.store.order import Attendee, NoteAttendance


async def is_in_group(bot: Bot, who: Attendee) -> bool:
    return await membership(bot, who) is not False


async def membership(bot: Bot, who: Attendee) -> bool | None:
    """None if Telegram will not say: it promises an answer only to admin bots."""
    with translated():
        try:
            return is_in(await bot.get_chat_member(int(who.place.chat), int(who.account)))
        except (telegram.error.BadRequest, telegram.error.Forbidden, telegram.error.ChatMigrated):
            return None


async def note_comings_and_goings(services: Services, place: Place, message: telegram.Message) -> None:
    """A large group may post no such notes."""
    is_there = {Attendee(place, str(user.id)): True for user in message.new_chat_members}
    if message.left_chat_member:
        is_there[Attendee(place, str(message.left_chat_member.id))] = False
    if is_there:
        await services.store.run(NoteAttendance(is_there, int(services.clock.now())))
