"""Being added to a group: saying hello once, and what the bot may not do there."""

import telegram
from telegram import Bot, Chat, ChatMember, ChatMemberAdministrator, ChatMemberRestricted, ChatMemberUpdated

from bots.dispatch.services import Services
from bots.features.halls.welcome import welcome
from bots.platforms.telegram.sender import PLATFORM
from core.store.directory import Place

MEDIA = ("can_send_photos", "can_send_documents")
JUST_JOINED_SECONDS = 60


def invite_link(username: str) -> str:
    """The address at which anyone adds the bot to a group."""
    return f"https://t.me/{username}?startgroup=play"


def is_in(member: ChatMember) -> bool:
    if isinstance(member, ChatMemberRestricted):
        return member.is_member
    return member.status in (ChatMember.OWNER, ChatMember.ADMINISTRATOR, ChatMember.MEMBER)


async def greet_if_new(services: Services, bot: Bot, key: str, change: ChatMemberUpdated) -> None:
    is_group = change.chat.type in (Chat.GROUP, Chat.SUPERGROUP)
    if not is_group or is_in(change.old_chat_member) or not is_in(change.new_chat_member):
        return
    place = Place(PLATFORM, str(change.chat.id))
    if not await has_just_greeted(services, place):
        await welcome(services, key, place, change.from_user.language_code or "", await _lacks(bot, change))
        await count_as_greeted(services, place)


async def count_as_greeted(services: Services, place: Place) -> None:
    await services.live.remember(_just_joined(place), b"%d" % services.clock.now(), JUST_JOINED_SECONDS)


async def has_just_greeted(services: Services, place: Place) -> bool:
    """An invite link also sends /start, which the welcome has answered."""
    return (
        services.clock.now() - int(await services.live.recall(_just_joined(place)) or 0) < JUST_JOINED_SECONDS
    )


def _just_joined(place: Place) -> str:
    return f"{PLATFORM}:{place.chat}:joined"


async def _lacks(bot: Bot, change: ChatMemberUpdated) -> list[str]:
    member = change.new_chat_member
    if isinstance(member, ChatMemberAdministrator):
        return [] if member.can_delete_messages else ["can_delete_messages"]
    try:
        everyone = (await bot.get_chat(change.chat.id)).permissions
    except telegram.error.TelegramError:
        everyone = None
    denied = [name for name in MEDIA if False in (getattr(member, name, None), getattr(everyone, name, None))]
    return [*denied, "can_delete_messages"]
