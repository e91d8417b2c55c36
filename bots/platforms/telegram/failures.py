"""Turns python-telegram-bot's errors into the senders' own."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError

from bots.dispatch.sending import (
    CannotEdit,
    ChatMoved,
    MessageGone,
    PlatformError,
    Rejected,
    RetryLater,
    Unavailable,
    Unreachable,
)
from bots.platforms.telegram.transport import CallFailed


class Unchanged(PlatformError):
    """The message shows that already."""


class MediaForbidden(Rejected):
    """The group lets the bot send no media of this kind."""


class Unanswered(Unavailable):
    """The request went out whole, so Telegram may have carried it out."""


# The Bot API tells these apart only by their words. The first that fits counts.
MEANINGS: dict[type[PlatformError], tuple[str, ...]] = {
    Unchanged: ("message is not modified",),
    MessageGone: ("message to edit not found", "message to delete not found", "message_id_invalid"),
    CannotEdit: ("can't be edited", "no text in the message", "no caption in the message"),
    MediaForbidden: (
        *(f"rights to send {kind}" for kind in ("photos", "documents", "animations")),
        *(f"chat_send_{kind}_forbidden" for kind in ("photos", "docs", "gifs", "media")),
    ),
    Unreachable: (
        "chat not found",
        "thread not found",
        "topic_closed",
        "topic_deleted",
        "rights",
        "chat_write_forbidden",
        "chat_send_plain_forbidden",
        "chat_restricted",
        "peer_id_invalid",
    ),
    Rejected: ("request entity too large",),
}


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except TelegramError as error:
        raise _meaning(error) from None  # Its message may hold the token.


def retry_seconds(limit: RetryAfter) -> float:
    wait = limit.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait


def _meaning(error: TelegramError) -> PlatformError:
    if isinstance(error, RetryAfter):
        return RetryLater(retry_seconds(error))
    if isinstance(error, ChatMigrated):
        return ChatMoved(str(error.new_chat_id))
    if isinstance(error, CallFailed):
        return (Unanswered if error.was_sent else Unavailable)(error.message)
    reason = error.message.lower()
    for kind, phrases in MEANINGS.items():
        if any(phrase in reason for phrase in phrases):
            return kind(error.message)
    if isinstance(error, Forbidden | BadRequest):
        return (Unreachable if isinstance(error, Forbidden) else Rejected)(error.message)
    return (Unanswered if "gateway time" in reason else Unavailable)(type(error.__cause__ or error).__name__)
