"""Finds out who has left a hall's chats, by asking their platforms about a few players at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress

from bots.dispatch.sending import PlatformError
from bots.dispatch.services import Services
from core.store.order import Attendee, NoteAttendance, Unheard
from core.store.reads import Ranking

TRUSTED_SECONDS = 3600  # Someone who was seen or asked about since then is taken to be there still.
ASKING_SECONDS = 3
ROUNDS = 3


async def find_leavers(
    services: Services,
    hall: str,
    players: Collection[str],
    *,
    afresh: bool = False,
    trusted: int = TRUSTED_SECONDS,
) -> bool:
    """Ask after these players, and say whether any has been found gone. No answer counts as still there."""
    now = int(services.clock.now())
    since = now + 1 if afresh else now - trusted
    unheard = await services.store.read(Unheard(hall, players, since)) if services.rosters else []
    is_there: dict[Attendee, bool] = {}
    with suppress(TimeoutError, PlatformError):
        async with asyncio.timeout(ASKING_SECONDS):
            for each in unheard:
                if roster := services.rosters.get(each.place.platform):
                    is_there[each] = await roster(each)
    if is_there:
        await services.store.run(NoteAttendance(is_there, now))
    return not all(is_there.values())


async def without_leavers(services: Services, hall: str, read: Callable[[], Awaitable[Ranking]]) -> Ranking:
    """A leaderboard, read again if any of its leaders turns out to have left."""
    ranking = await read()
    for _ in range(ROUNDS):
        if not await find_leavers(services, hall, [each.player for each in ranking.leaders]):
            break
        ranking = await read()
    return ranking
