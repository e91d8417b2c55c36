"""A guild that the bot has been added to."""

from .channels import Channel
from .ids import snowflake
from .members import Member
from .permissions import APP_PERMISSIONS


class Guild:
    def __init__(self, server, guild_id, name):
        self.server = server
        self.id = guild_id
        self.name = name
        self.channels = []
        self.members = []
        self.mentionable_roles = set()
        self.locale = "en-US"
        self.joined_at = "2024-01-01T00:00:00+00:00"
        self.permissions = APP_PERMISSIONS
        self._owner_id = snowflake()  # Nobody's, as an owner would pass every permission check.

    def channel(self, name):
        self.channels.append(Channel(self, name))
        return self.channels[-1]

    def member(self, name, manager=False):
        self.members.append(Member(self, name, manager))
        return self.members[-1]

    def payload(self):
        return {
            "id": str(self.id),
            "name": self.name,
            "unavailable": False,
            "owner_id": str(self._owner_id),
            "preferred_locale": self.locale,
            "member_count": len(self.members) + 1,
            # Without the members intent, Discord lists only the bot itself.
            "members": [self.server.bot.member_payload(self.joined_at)],
            "roles": [{"id": str(self.id), "name": "@everyone", "permissions": str(self.permissions)}],
            "channels": [channel.payload() for channel in self.channels],
        }
