"""The state shared by the people's side and the bot's side."""

from itertools import count

from .errors import bad_request
from .files import Files
from .updates import UpdateQueue
from .webhook import Webhook

BOT = {"id": 7_000_000_001, "is_bot": True, "first_name": "Playhall", "username": "playhall_test_bot"}
# All beyond 32 bits, as real ids are, to expose narrow columns.
ID_BASES = {"private": 5_000_000_000, "group": -4_000_000_000, "supergroup": -1_002_000_000_000}


class World:
    def __init__(self, now, ephemeral):
        self.now = now
        self.ephemeral = ephemeral
        self.menus = {}
        self.bot = BOT
        self.updates = UpdateQueue()
        self.webhook = Webhook(self.updates, now)
        self.users = {}
        self.chats = {}
        self.presses = {}
        self.files = Files()
        self.message_ids = count(1)  # One sequence for all the bot's private chats and basic groups.
        self._serials = count(1)

    def new_id(self, chat_type):
        base, serial = ID_BASES[chat_type], next(self._serials)
        return base + serial if base > 0 else base - serial

    def reach(self, chat_id):
        """The chat, if the bot may act in it under this id."""
        if chat_id not in self.chats:
            raise bad_request("chat not found")
        chat = self.chats[chat_id]
        chat.check_access(chat_id)
        return chat
