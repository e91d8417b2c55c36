"""Who is waiting for an answer, and how they asked."""

import telegram
from telegram import CallbackQuery

from bots.platforms.telegram.flood import is_group
from bots.platforms.telegram.sender import PLATFORM
from bots.presentation.text import Words
from core.frozen import frozen
from core.store.directory import Person, Place


@frozen
class Asker:
    person: Person
    place: Place
    words: Words
    said: str  # What they typed, or their button's data.
    press: CallbackQuery | None = None
    ephemeral_id: int | None = None  # Of the message that they typed or pressed, if nobody else sees it.

    @property
    def own_chat(self) -> Place:
        return Place(PLATFORM, self.person.id)

    @property
    def is_watched(self) -> bool:
        """Whether a whole group sees the message that they typed or pressed."""
        return is_group(self.place) and self.ephemeral_id is None

    @property
    def pressed_ephemeral(self) -> bool:
        return self.press is not None and self.ephemeral_id is not None


def ephemeral_id(message: telegram.MaybeInaccessibleMessage) -> int | None:
    """An ephemeral message's id. Its `message_id` is always 0."""
    found: int | None = message.api_kwargs.get("ephemeral_message_id")
    return found
