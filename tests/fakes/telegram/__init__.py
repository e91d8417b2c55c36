"""A loopback Telegram Bot API that the real python-telegram-bot talks to.

async with TelegramServer() as tg, Bot(tg.token, base_url=tg.base_url) as bot:
    group, ann = tg.group("Games"), tg.user("Ann")
    ann.say(group, "/play")
    ...
    assert not tg.violations
"""

from .chats import Chat, Group, PrivateChat
from .ephemeral import BEHAVIOURS, DROPS, IGNORES, SUPPORTS
from .messages import Message
from .server import Call, TelegramServer
from .users import Press, User

__all__ = [
    "BEHAVIOURS",
    "DROPS",
    "IGNORES",
    "SUPPORTS",
    "Call",
    "Chat",
    "Group",
    "Message",
    "Press",
    "PrivateChat",
    "TelegramServer",
    "User",
]
