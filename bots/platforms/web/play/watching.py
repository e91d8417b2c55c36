"""Holds pages' requests until what they show has changed.

One task reads the revisions that any page depends on, a few times a second. It asks SQL, so it also sees
other workers' moves.
"""

import asyncio
import logging
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import TypeAlias

from core.frozen import frozen
from core.machines.machine import Ref
from core.store.port import StorageDown, Store
from core.store.reads import Listed
from core.store.web_sessions import Revisions

log = logging.getLogger(__name__)

LOOK_SECONDS = 0.25
HOLD_SECONDS = 25  # Less than a proxy's usual patience.
WAITS_FOR_ONE = 4  # A session's tabs, and requests that they have given up.


@frozen
class Lobby:
    """Which tables and tournaments a hall has open."""

    hall: str


Subject: TypeAlias = Ref | Lobby
Marks: TypeAlias = Mapping[Subject, object]  # For each, a value that changes when it does.


async def read_marks(store: Store, subjects: Collection[Subject]) -> Marks:
    lobbies = [each for each in subjects if isinstance(each, Lobby)]
    listed = await asyncio.gather(*(store.read(Listed(each.hall, ("open", "cups"))) for each in lobbies))
    refs = [each for each in subjects if isinstance(each, Ref)]
    revisions = await store.read(Revisions(refs))
    marks: dict[Subject, object] = {ref: revisions.get(ref) for ref in refs}
    marks.update(zip(lobbies, listed, strict=True))
    return marks


class Watcher:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._waits: dict[str, dict[asyncio.Event, Marks]] = {}  # By session, oldest first.
        self._looking: asyncio.Task[None] | None = None
        self._is_closed = False

    async def wait(self, session: str, marks: Marks) -> None:
        """Return once any of these marks has changed, or it is time for the page to ask again."""
        if self._is_closed:
            return
        over, own = asyncio.Event(), self._waits.setdefault(session, {})
        own[over] = marks
        for older in list(own)[:-WAITS_FOR_ONE]:
            older.set()
        if self._looking is None or self._looking.done():
            self._looking = asyncio.create_task(self._keep_looking())
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(over.wait(), HOLD_SECONDS)
        finally:
            del own[over]
            if not own:
                del self._waits[session]

    def close(self) -> None:
        """Let every request go, as the site stops."""
        self._is_closed = True
        if self._looking:
            self._looking.cancel()
        for over in self._all():
            over.set()

    def _all(self) -> dict[asyncio.Event, Marks]:
        return {over: marks for own in self._waits.values() for over, marks in own.items()}

    async def _keep_looking(self) -> None:
        while self._waits:
            waits = self._all()
            try:
                now = await read_marks(self._store, {each for marks in waits.values() for each in marks})
            except StorageDown:
                pass  # Nothing can change meanwhile.
            except Exception:
                log.exception("Looking for changes failed")
                return
            else:
                for over, marks in waits.items():
                    if any(now[subject] != mark for subject, mark in marks.items()):
                        over.set()
            await asyncio.sleep(LOOK_SECONDS)
