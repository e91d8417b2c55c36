"""Turns discord.py's errors into the senders' own."""

from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord

from bots.dispatch.sending import CannotEdit, MessageGone, Rejected, RetryLater, Unavailable, Unreachable
from bots.platforms.discord.pacing import UNHEADED_LIMIT_SECONDS

FAILURES = (discord.DiscordException, aiohttp.ClientError, OSError)
UNKNOWN_MESSAGE, MISSING_PERMISSION, DMS_TOO_FAST = 10008, 50013, 40003
UNEDITABLE = (30046, 50083)  # Too many edits to an old message, and an archived thread.
CLOSED = (160005, 50007, 50278)  # A locked thread, and two ways of being unable to DM.


class NotPermitted(Unreachable):
    """The bot lacks a permission, which a plainer message may not need."""


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except discord.RateLimited as limit:
        raise RetryLater(limit.retry_after) from limit
    except discord.HTTPException as error:
        if error.code == UNKNOWN_MESSAGE:
            raise MessageGone from error
        if error.code in UNEDITABLE:
            raise CannotEdit from error
        if error.code == MISSING_PERMISSION:
            raise NotPermitted(str(error)) from error
        if error.status == 429 or error.code == DMS_TOO_FAST:
            raise RetryLater(UNHEADED_LIMIT_SECONDS) from error
        if error.status in (403, 404) or error.code in CLOSED:
            raise Unreachable(str(error)) from error
        if error.status >= 500 or error.status == 401:
            raise Unavailable(str(error)) from error
        raise Rejected(str(error)) from error
    except (aiohttp.ClientError, OSError) as error:  # A timeout is an OSError too.
        raise Unavailable(str(error) or type(error).__name__) from error
