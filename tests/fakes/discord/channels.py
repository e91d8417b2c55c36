"""A text channel and what has been posted in it."""

from .errors import ApiError
from .ids import snowflake
from .messages import Message


class Channel:
    def __init__(self, guild, name):
        self.id = snowflake()
        self.guild = guild
        self.name = name
        self.denied = 0
        self._posted = []
        self._by_nonce = {}

    @property
    def messages(self):
        """What everyone sees, oldest first."""
        return [message for message in self._posted if not (message.ephemeral or message.deleted)]

    def delete(self, message):
        message.deleted = True

    def forget_nonces(self):
        """Do what Discord does after a few minutes."""
        self._by_nonce.clear()

    def add(self, message):
        self._posted.append(message)

    def send(self, body, uploads):
        message = Message(self)
        message.write(body, uploads)
        if body.get("nonce") is not None:
            earlier = self._by_nonce.setdefault(str(body["nonce"]), message)
            if body.get("enforce_nonce") and earlier is not message:
                return earlier
        self.add(message)
        return message

    def find(self, message_id):
        for message in self.messages:
            if message.id == message_id:
                return message
        raise ApiError(404, 10008, "Unknown Message")

    def history(self, limit, after=None, before=None):
        """The page next to the given id, or else the latest; always newest first."""
        if after is not None:
            return [message for message in self.messages if message.id > after][:limit][::-1]
        return [message for message in self.messages if before is None or message.id < before][::-1][:limit]

    def payload(self):
        return {
            "id": str(self.id),
            "type": 0,
            "guild_id": str(self.guild.id),
            "name": self.name,
            "position": 0,
            "permission_overwrites": [
                {"id": str(self.guild.id), "type": 0, "allow": "0", "deny": str(self.denied)}
            ],
        }
