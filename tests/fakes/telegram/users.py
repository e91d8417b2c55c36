"""People, and what they do in a Telegram client."""

import hmac
import json
import re
from dataclasses import dataclass, replace
from urllib.parse import quote, urlencode

from .chats import PrivateChat, typed_content
from .entities import entity_at
from .ephemeral import IGNORES
from .keyboards import start_payload


@dataclass
class Press:
    """A button press. The bot's answer fills in the fields from `answered` on."""

    update: dict
    time: float
    answered: bool = False
    text: str | None = None
    show_alert: bool = False
    url: str | None = None


class User:
    def __init__(self, world, first_name, username, language_code):
        self._world = world
        self.id = world.new_id("private")
        self.first_name = first_name
        self.username = username
        self.language_code = language_code
        self.private = PrivateChat(world, self)
        world.users[self.id] = self

    def __repr__(self):
        return f"<User {self.id} {self.first_name!r}>"

    def to_json(self):
        body = {
            "id": self.id,
            "is_bot": False,
            "first_name": self.first_name,
            "username": self.username,
            "language_code": self.language_code,
        }
        return {key: value for key, value in body.items() if value is not None}

    def say(self, chat, text, topic=None, reply_to=None, mentions=(), openly=False):
        """Send a message and return its update. The first names of `mentions` become text mentions.

        A command that the menu marks so is ephemeral, unless it is sent `openly`, as an old app would.
        So is a reply to an ephemeral message.
        """
        if topic is not None and topic not in chat.topics:
            raise ValueError(f"{chat} has no topic {topic}")
        content = typed_content(text, _text_mentions(text, mentions))
        chat.admit(self)
        if (reply_to and reply_to.ephemeral_id) or (not openly and self._is_ephemeral(chat, text)):
            topic = reply_to.topic if reply_to else topic
            message = chat.ephemerals.add(self, self.to_json(), content, topic=topic, reply_to=reply_to)
        else:
            message = chat.post(self.to_json(), content, topic=topic, reply_to=reply_to)
        return chat.tell_bot("message", message.to_json())

    def send_file(self, chat, name, data, caption=""):
        chat.admit(self)
        content = replace(typed_content(caption), file=self._world.files.from_person(name, data))
        return chat.tell_bot("message", chat.post(self.to_json(), content).to_json())

    def edit(self, message, text):
        """Edit a message, given as an object or as the update that `say` returned."""
        if isinstance(message, dict):
            sent = message["message"]
            message = self._world.chats[sent["chat"]["id"]].find(sent["message_id"])
        if message.sender["id"] != self.id:
            raise ValueError(f"{self} did not write {message}")
        message.revise(typed_content(text))
        return message.chat.tell_bot("edited_message", message.to_json())

    def press(self, message, label=None, *, data=None):
        """Press a button by its label, or send any `data`, as a stale client would."""
        if (label is None) == (data is None):
            raise TypeError("give either a label or data")
        if message.ephemeral_id and message.owner is not self:
            raise ValueError(f"{self} cannot see {message}")
        query = {
            "id": str(9_000_000_001 + len(self._world.presses)),
            "from": self.to_json(),
            "message": message.to_json(),
            "chat_instance": str(message.chat.id),
            "data": _callback_data(message, label) if data is None else data,
        }
        message.chat.admit(self)
        press = Press(message.chat.tell_bot("callback_query", query), self._world.now())
        self._world.presses[query["id"]] = press
        return press

    def open_link(self, url):
        payload = start_payload(url, self._world.bot["username"])
        if payload is None:
            raise ValueError(f"{url!r} is not a valid start link to this bot")
        return self.say(self.private, f"/start {payload}")

    def launch_data(self, url, token):
        """What their app hands the Main Mini App of the bot with this token, on following a link to it."""
        link = re.fullmatch(
            rf"https://t\.me/{self._world.bot['username']}\?startapp=?([A-Za-z0-9_-]{{0,64}})", url
        )
        if link is None:
            raise ValueError(f"{url!r} is not a valid link to this bot's Mini App")
        fields = {
            "user": json.dumps(self.to_json(), ensure_ascii=False),
            "chat_instance": "-4200",
            **({"start_param": link[1]} if link[1] else {}),
            "auth_date": str(int(self._world.now())),
            "signature": "for-third-parties",
        }
        key = hmac.new(b"WebAppData", token.encode(), "sha256").digest()
        lines = "\n".join(sorted(f"{name}={value}" for name, value in fields.items()))
        return urlencode(
            {**fields, "hash": hmac.new(key, lines.encode(), "sha256").hexdigest()}, quote_via=quote
        )

    def block(self):
        return self.private.change_bot_status("kicked", self.to_json())

    def restart_app(self, chat):
        """Their ephemeral messages vanish."""
        for message in chat.ephemerals.shown_to(self):
            chat.ephemerals.delete(message)

    def _is_ephemeral(self, chat, text):
        command = re.match(rf"/(\w+)(@{self._world.bot['username']})?(\s|$)", text)
        if not command or chat.type == "private" or self._world.ephemeral == IGNORES:
            return False
        scope = "all_chat_administrators" if chat.statuses[self.id] == "administrator" else "default"
        menus = self._world.menus
        menu = menus.get((scope, self.language_code)) or menus.get((scope, ""), [])
        return any(each["command"] == command[1] and each.get("is_ephemeral") for each in menu)


def _callback_data(message, label):
    for row in message.keyboard:
        for button in row:
            if button["text"] == label and "callback_data" in button:
                return button["callback_data"]
    raise LookupError(f"no callback button {label!r} on {message}")


def _text_mentions(text, users):
    entities, taken = [], set()
    for user in users:
        # Namesakes take the occurrences in turn.
        matches = re.finditer(rf"(?<!\w){re.escape(user.first_name)}(?!\w)", text)
        match = next((match for match in matches if match.start() not in taken), None)
        if match is None:
            raise ValueError(f"{user.first_name!r} is not in {text!r}")
        taken.add(match.start())
        entities.append(entity_at("text_mention", text, *match.span(), user=user.to_json()))
    return entities
