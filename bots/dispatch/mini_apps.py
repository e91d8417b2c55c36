"""What the site needs from a platform that can open it inside the chat."""

from typing import Protocol

from core.frozen import frozen
from core.store.directory import Person
from core.store.order import Attendee


@frozen
class Launch:
    """Who has opened the site, by the platform's own signed word. The `target` is theirs to choose."""

    person: Person
    language: str
    target: str
    at: int


class MiniApp(Protocol):
    def link(self, target: str) -> str:
        """An address that opens the site inside the chat, or "" if the bot's owner has not set that up."""

    def launch(self, data: str) -> Launch | None:
        """What launch data says, or None unless the platform has signed it for this bot."""

    async def is_member(self, who: Attendee) -> bool | None:
        """Whether someone is in a chat, or None if the platform will not say. May raise `PlatformError`."""


def launch_target(channel: str, match: str | None) -> str:
    """A launch names no chat, so its link must."""
    return f"{channel}-{match}" if match else channel


def channel_and_match(target: str) -> tuple[str, str]:
    channel, _, match = target.partition("-")
    return channel, match
