"""Tracks what the platforms refuse, so that each thing is logged once and shows in `playhall doctor`."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeAlias

from cachetools import LRUCache

from bots.dispatch.sending import PlatformError, RetryLater
from core.engine.clock import Clock
from core.frozen import frozen
from core.store.directory import Place, Problem
from core.store.port import StorageDown, Store
from core.store.reads import KnownProblems
from core.store.writes import ClearProblem, RecordProblem

log = logging.getLogger(__name__)
_Key: TypeAlias = tuple[str, str, str, str]

AVOID_SECONDS = 600  # Refused requests count towards a ban, so what was refused is not tried again at once.
RECORD_SECONDS = 3600
PROBLEMS_KEPT = 10_000
LONGEST_REASON = 200
FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 5, 3600


@frozen
class ProblemKind:
    """One thing that a platform can refuse.

    `text` says what does not work and what happens instead. `fix` is the operator's remedy.
    """

    name: str
    text: str
    fix: str


class Problems:
    """A problem is about a place in a chat or, given only a platform's name, about the whole bot."""

    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._met: LRUCache[_Key, float] = LRUCache(PROBLEMS_KEPT)
        self._recorded: LRUCache[_Key, float] = LRUCache(PROBLEMS_KEPT)

    async def load(self) -> None:
        """Learn those of earlier runs, so that one which has since been mended can be cleared."""
        for each in await self._store.read(KnownProblems(int(self._clock.now()))):
            self._recorded[each.platform, each.chat, each.room, each.kind] = 0

    async def met(self, kind: ProblemKind, where: Place | str, reason: str = "") -> None:
        """Record that a platform refused something.

        `reason` is the platform's own word on it. One person's private chat is no operator's concern.
        """
        if isinstance(where, Place) and where.is_private:
            return
        key, now = _key(kind, where), self._clock.now()
        self._met[key] = now
        if now - self._recorded.get(key, 0) < RECORD_SECONDS:
            return
        self._recorded[key] = now
        text = f"{kind.text} ({reason[:LONGEST_REASON]})" if reason else kind.text
        problem, is_new = Problem(*key, text, kind.fix, int(now)), True
        with suppress(StorageDown):
            is_new = await self._store.run(RecordProblem(problem))
        if is_new:
            log.warning("%s: %s %s", location(problem), problem.text, problem.fix)

    async def solved(self, kind: ProblemKind, where: Place | str) -> None:
        """Say that it has just worked. This costs nothing unless it had not before."""
        key = _key(kind, where)
        if self._recorded.pop(key, None) is not None:
            self._met.pop(key, None)
            with suppress(StorageDown):
                await self._store.run(ClearProblem(*key))

    async def keep_trying(
        self,
        kind: ProblemKind,
        platform: str,
        attempt: Callable[[], Awaitable[None]],
    ) -> None:
        """Do a piece of set-up that play can go on without, trying ever more slowly until it works."""
        wait = FIRST_RETRY_SECONDS
        while True:
            try:
                await attempt()
            except PlatformError as error:
                await self.met(kind, platform, str(error) or type(error).__name__)
                await asyncio.sleep(max(wait, error.seconds if isinstance(error, RetryLater) else 0))
                wait = min(4 * wait, LONGEST_RETRY_SECONDS)
            else:
                await self.solved(kind, platform)
                return

    def is_fresh(self, kind: ProblemKind, where: Place | str) -> bool:
        """Whether it was met so lately that trying again would be refused too."""
        return self._clock.now() - self._met.get(_key(kind, where), 0) < AVOID_SECONDS


def location(problem: Problem) -> str:
    parts = (f"chat {problem.chat}" * bool(problem.chat), f"room {problem.room}" * bool(problem.room))
    return ", ".join(filter(None, (problem.platform.capitalize(), *parts)))


def _key(kind: ProblemKind, where: Place | str) -> _Key:
    """A side room has its home's permissions, so it has its problems too."""
    if isinstance(where, str):
        return where, "", "", kind.name
    return where.platform, where.chat, where.room if where.home is None else where.home, kind.name
