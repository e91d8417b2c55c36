"""Accounts, as Discord describes them."""

from dataclasses import dataclass, field

from .ids import snowflake


@dataclass
class User:
    name: str
    bot: bool = False
    id: int = field(default_factory=snowflake)

    def payload(self):
        return {
            "id": str(self.id),
            "username": self.name,
            "global_name": None if self.bot else self.name,
            "discriminator": "0",
            "avatar": None,
            "bot": self.bot,
        }

    def member_payload(self, joined_at="2024-01-01T00:00:00+00:00"):
        return {
            "user": self.payload(),
            "roles": [],
            "joined_at": joined_at,
            "deaf": False,
            "mute": False,
            "flags": 0,
        }
