"""What the announcer needs from an adapter, and the ways in which a send can fail."""

from typing import Protocol

from bots.messages import Message
from core.directory import Place

BURIED_UNDER = 8  # Newer messages that push a card off a phone's screen.


class RetryLater(Exception):
    """A rate limit: nothing is wrong, but the channel must wait."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class Unavailable(Exception):
    """The platform failed or could not be reached. It may have posted the message all the same."""


class Unreachable(Exception):
    """The channel is gone, or the bot may not post there."""


class MessageGone(Exception):
    """The message can no longer be edited."""


class ChatMoved(Exception):
    def __init__(self, chat: str) -> None:
        self.chat = chat


class RoomFound(Exception):
    """A side room has been given a place, such as a thread."""

    def __init__(self, room: str) -> None:
        self.room = room


class Outlet(Protocol):
    platform: str
    merges_news: bool  # Whether messages are scarce enough to send a backlog as a digest.

    async def admit(self, place: Place) -> None:
        """Take one message from the place's budget, or raise `RetryLater`."""

    async def send(self, place: Place, message: Message, nonce: str) -> str:
        """Post a message and return its id."""

    async def edit(
        self, place: Place, message_id: str, message: Message, *, had_picture: bool = False
    ) -> None: ...

    async def remove(self, place: Place, message_id: str) -> None: ...

    async def is_buried(self, place: Place, message_id: str) -> bool: ...
