"""The site as a Mini App: the link that opens it, and checking the data that Telegram launches it with."""

import hmac
from urllib.parse import parse_qsl

from pydantic import BaseModel, Json
from telegram import Bot

from bots.dispatch.mini_apps import Launch
from bots.dispatch.requests import person
from bots.platforms.telegram.roster import membership
from bots.platforms.telegram.sender import PLATFORM
from core.store.order import Attendee


class _User(BaseModel):
    id: int
    first_name: str
    last_name: str = ""
    username: str = ""
    language_code: str = ""


class _LaunchData(BaseModel):
    user: Json[_User]
    auth_date: int
    start_param: str = ""


class TelegramMiniApp:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._key = hmac.digest(b"WebAppData", bot.token.encode(), "sha256")

    def link(self, target: str) -> str:
        """A `web_app` button works only in private chats, while this works in groups too."""
        return (
            f"https://t.me/{self._bot.username}?startapp={target}" if self._bot.bot.has_main_web_app else ""
        )

    def launch(self, data: str) -> Launch | None:
        try:
            fields = dict(parse_qsl(data, keep_blank_values=True, strict_parsing=True))
            claimed = bytes.fromhex(fields.pop("hash", ""))
            signed = "\n".join(f"{name}={value}" for name, value in sorted(fields.items()))
            if not hmac.compare_digest(claimed, hmac.digest(self._key, signed.encode(), "sha256")):
                return None
            said = _LaunchData.model_validate(fields)
        except ValueError:
            return None
        user = said.user
        who = person(PLATFORM, user.id, f"{user.first_name} {user.last_name}", user.username)
        return Launch(who, user.language_code, said.start_param, said.auth_date)

    async def is_member(self, who: Attendee) -> bool | None:
        return await membership(self._bot, who)
