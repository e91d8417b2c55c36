"""Text channels, their threads and private chats, and what has been posted in them."""

from .errors import ApiError
from .ids import snowflake
from .messages import Message
from .permissions import (
    APP_PERMISSIONS,
    ATTACH,
    CREATE_THREADS,
    EMBED,
    HISTORY,
    SEND,
    SEND_IN_THREADS,
    VIEW,
    missing_permissions,
)


class Channel:
    """`denied` holds the permissions that the channel takes from the bot."""

    def __init__(self, guild, name):
        self.id = snowflake()
        self.guild = guild
        self.name = name
        self.denied = 0
        self.threads = []
        self._posted = []
        self._by_nonce = {}
        guild.server.channels[str(self.id)] = self

    @property
    def permissions(self):
        return self.guild.permissions & ~self.denied

    @property
    def messages(self):
        """What everyone sees, oldest first."""
        return [message for message in self._posted if not (message.ephemeral or message.deleted)]

    def delete(self, message):
        message.deleted = True

    def vanish(self):
        """Do what deleting the channel does."""
        del self.guild.server.channels[str(self.id)]

    def forget_nonces(self):
        """Do what Discord does after a few minutes."""
        self._by_nonce.clear()

    def add(self, message):
        self._posted.append(message)

    def send(self, body, uploads):
        self._require_sending()
        self._require(ATTACH if uploads else 0)
        if body.get("embeds") and not self.permissions & EMBED:
            if not (body.get("content") or uploads):
                raise missing_permissions()
            body = body | {"embeds": []}
        message = Message(self)
        message.write(body, uploads)
        if body.get("nonce") is not None:
            earlier = self._by_nonce.setdefault(str(body["nonce"]), message)
            if body.get("enforce_nonce") and earlier is not message:
                return earlier
        self.add(message)
        return message

    def edit(self, message_id, body, uploads):
        self._require(ATTACH if uploads else 0)
        message = self.find(message_id)
        if self.permissions & EMBED or not body.get("embeds"):  # Otherwise it is answered, and not made.
            message.write(body, uploads)
        return message

    def start_thread(self, name):
        self._require(CREATE_THREADS)
        self.threads.append(Thread(self, name))
        return self.threads[-1]

    def find(self, message_id):
        for message in self.messages:
            if message.id == message_id:
                return message
        raise ApiError(404, 10008, "Unknown Message")

    def history(self, limit, after=None, before=None):
        """The page next to the given id, or else the latest; always newest first."""
        self._require(0)
        if not self.permissions & HISTORY:
            return []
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

    def _require_sending(self):
        self._require(SEND)

    def _require(self, needed):
        if not self.permissions & VIEW:
            raise ApiError(403, 50001, "Missing Access")
        if needed & ~self.permissions:
            raise missing_permissions()


class Thread(Channel):
    def __init__(self, parent, name):
        super().__init__(parent.guild, name)
        self.parent = parent
        self.archived = self.locked = False

    @property
    def permissions(self):
        return self.parent.permissions

    def edit(self, message_id, body, uploads):
        if self.archived:
            raise ApiError(400, 50083, "Thread is archived")
        return super().edit(message_id, body, uploads)

    def start_thread(self, name):
        raise ApiError(400, 50024, "Cannot execute action on this channel type")

    def payload(self):
        state = {"archived": self.archived, "locked": self.locked, "auto_archive_duration": 60}
        return {
            "id": str(self.id),
            "type": 11,
            "guild_id": str(self.guild.id),
            "parent_id": str(self.parent.id),
            "owner_id": str(self.guild.server.bot.id),
            "name": self.name,
            "message_count": len(self.messages),
            "member_count": 1,
            "thread_metadata": state | {"archive_timestamp": "2024-01-01T00:00:00+00:00"},
        }

    def _require_sending(self):
        self._require(SEND_IN_THREADS)
        if self.locked:
            raise ApiError(403, 160005, "Thread is locked")
        self.archived = False


class PrivateChannel(Channel):
    permissions = APP_PERMISSIONS

    def __init__(self, member):
        super().__init__(member.guild, member.name)
        self.member = member
        self.is_closed = False

    def payload(self):
        return {"id": str(self.id), "type": 1, "recipients": [self.member.user.payload()]}

    def _require_sending(self):
        if self.is_closed:
            raise ApiError(403, 50007, "Cannot send messages to this user")
