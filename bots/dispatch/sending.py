"""What the announcer needs from an adapter, and the ways in which a send can fail."""

from contextvars import ContextVar
from typing import Protocol

from bots.dispatch.platform import Platform
from bots.presentation.messages import Message
from core.frozen import frozen
from core.store.directory import Place

BURIED_UNDER = 8  # Newer messages that push a card off a phone's screen.
# A sender sets this when the channel that its task is delivering to may take no more until then.
USED_UP_UNTIL = ContextVar("used_up_until", default=0.0)


@frozen
class Posted:
    """A message as it now stands. It lacks a picture that the platform refused."""

    id: str
    has_picture: bool = False
    lost_mentions: bool = False  # It notified nobody, since the platform refused one of its mentions.


class PlatformError(Exception):
    """Any of the ways below in which a call to a platform can fail."""


class RetryLater(PlatformError):
    """A rate limit: nothing is wrong, but the channel must wait."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"a rate limit, for {seconds:.0f} s")
        self.seconds = seconds


class Unavailable(PlatformError):
    """The platform failed or could not be reached. It is safe to try again."""


class Unconfirmed(PlatformError):
    """The message has most likely been posted, though no answer came. Sending it again would repeat it."""


class Rejected(PlatformError):
    """The platform refuses the request itself, even in its plainest form."""


class Unreachable(PlatformError):
    """The channel is gone, or the bot may not post there."""


class MessageGone(PlatformError):
    """The message has been deleted."""


class CannotEdit(MessageGone):
    """The message still shows, but only a new one can bring it up to date."""


class ChatMoved(PlatformError):
    def __init__(self, chat: str) -> None:
        self.chat = chat


class RoomFound(PlatformError):
    """A side room has been given a place, such as a thread."""

    def __init__(self, room: str) -> None:
        self.room = room


class Sender(Protocol):
    """An adapter's way of posting to its platform's channels."""

    platform: Platform

    async def admit(self, place: Place) -> None:
        """Take one message from the place's budget, or raise `RetryLater`."""

    async def send(self, place: Place, message: Message, nonce: str) -> Posted: ...

    async def edit(
        self, place: Place, message_id: str, message: Message, *, had_picture: bool = False
    ) -> Posted: ...

    async def remove(self, place: Place, message_id: str) -> None:
        """Delete a message if the platform allows it. Play never depends on that, so it does not raise."""

    async def is_buried(self, place: Place, message_id: str) -> bool: ...
