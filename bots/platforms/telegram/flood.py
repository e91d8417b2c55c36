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
    now, chat = services.clock.now(), f"{place.platform}:{place.chat}"
    banned_until = float(await services.live.recall(f"{chat}:banned") or 0)
    turn = {Limit(f"{chat}:burst", 3, 3 + BURST_SLACK_SECONDS): now + BURST_SLACK_SECONDS}
    if is_group(place):
        most = 19 if services.settings.database_url and not urgent else 20
        turn[Limit(f"{chat}:minute", most, 60 + MINUTE_SLACK_SECONDS)] = now + MINUTE_SLACK_SECONDS
    limits = [Limit(place.platform, 30, 1.5), *turn]
    if is_group(place) and is_reply:  # Someone who keeps asking for /help must not hold back results.
        limits.append(Limit(f"{chat}:replies", 12, 62))
    if wait := max(0, banned_until - now) or await spend(services, limits, urgent=urgent):
        raise RetryLater(wait)
    _TURN.set(tuple(turn.items()))


@asynccontextmanager
async def using_turn(services: Services, place: Place) -> AsyncIterator[None]:
    """Remembers a pause that Telegram asks for, and counts a message again if it went out late."""
    try:
        yield
    except RetryLater as limit:
        until = repr(services.clock.now() + limit.seconds).encode()
        await services.live.remember(f"{place.platform}:{place.chat}:banned", until, int(limit.seconds) + 1)
        raise
    finally:
        late = [limit for limit, by in _TURN.get() if services.clock.now() > by]
        _TURN.set(())
        await count_again(services, late)
