"""Keeps within Telegram's flood limits, on each chat and on the whole bot."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar

from bots.dispatch.budgets import count_again, spend
from bots.dispatch.sending import RetryLater
from bots.dispatch.services import Services
from core.store.directory import Place
from core.store.port import Limit

# How much longer our windows are than Telegram's, because a send comes some time after its turn.
BURST_SLACK_SECONDS, MINUTE_SLACK_SECONDS = 1, 2
# The chat's limits that this task has been admitted under, each with the time by which it must have sent.
_TURN: ContextVar[tuple[tuple[Limit, float], ...]] = ContextVar("turn", default=())


def is_group(place: Place) -> bool:
    return place.chat.startswith("-")


async def take_turn(services: Services, place: Place, *, is_reply: bool, urgent: bool) -> None:
    """An `urgent` message goes even while SQL is down and cannot count it, so others leave it room."""
    now, slack = services.clock.now(), _chat_limits(services, place, urgent=urgent)
    limits = list(slack)
    if is_group(place) and is_reply:  # Someone who keeps asking for /help must not hold back results.
        limits.append(Limit(f"{_key(place)}:replies", 12, 62))
    await _take(services, place, limits, urgent=urgent)
    _TURN.set(tuple((limit, now + seconds) for limit, seconds in slack.items()))


async def take_own_turn(services: Services, place: Place, receiver: str | None = None) -> None:
    """An ephemeral answer is paced for its `receiver`, as in a private chat, and leaves the group's budget.

    Its second call has no receiver, and counts only for the whole bot.
    """
    await _take(services, place, [_burst(f"{_key(place)}:{receiver}")] if receiver else [])


async def require_room(services: Services, place: Place) -> None:
    """Make sure that the chat could take a message which may turn out to be public, but count nothing."""
    limits = list(_chat_limits(services, place))
    if wait := await services.live.take(limits, services.clock.now(), counting=False):
        raise RetryLater(wait)


async def count_public(services: Services, place: Place) -> None:
    """Count a message that was meant to be ephemeral."""
    await count_again(services, list(_chat_limits(services, place)))


@asynccontextmanager
async def using_turn(services: Services, place: Place) -> AsyncIterator[None]:
    """Remembers a pause that Telegram asks for, and counts a message again if it went out late."""
    try:
        yield
    except RetryLater as limit:
        until = repr(services.clock.now() + limit.seconds).encode()
        await services.live.remember(f"{_key(place)}:banned", until, int(limit.seconds) + 1)
        raise
    finally:
        late = [limit for limit, by in _TURN.get() if services.clock.now() > by]
        _TURN.set(())
        await count_again(services, late)


async def _take(services: Services, place: Place, limits: list[Limit], *, urgent: bool = False) -> None:
    banned_for = float(await services.live.recall(f"{_key(place)}:banned") or 0) - services.clock.now()
    overall = Limit(place.platform, 30, 1.5)
    if wait := max(0, banned_for) or await spend(services, [overall, *limits], urgent=urgent):
        raise RetryLater(wait)


def _chat_limits(services: Services, place: Place, *, urgent: bool = False) -> dict[Limit, int]:
    """Each with its slack."""
    limits = {_burst(_key(place)): BURST_SLACK_SECONDS}
    if is_group(place):
        most = 19 if services.settings.database_url and not urgent else 20
        limits[Limit(f"{_key(place)}:minute", most, 60 + MINUTE_SLACK_SECONDS)] = MINUTE_SLACK_SECONDS
    return limits


def _burst(key: str) -> Limit:
    return Limit(f"{key}:burst", 3, 3 + BURST_SLACK_SECONDS)


def _key(place: Place) -> str:
    return f"{place.platform}:{place.chat}"
