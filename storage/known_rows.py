"""Keeps the machines and names last read from SQLite or written to it: a press asks for some ten of them.

All is forgotten when another connection commits, be it another process's or one of the store's threads'.
That leaves the quick writes on the event loop, and each of those is looked through here.
In a crowd nothing is kept or given out, as it would part the requests that it answers from their batches.
"""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import partial
from typing import Any, Final, TypeAlias

from cachetools import FIFOCache
from sqlalchemy import Connection

from core.engine.journal import LARGEST_KEPT
from core.frozen import replace
from core.machines.machine import Ref
from core.store.port import Change, Stored
from core.store.reads import TITLE_BOARD, Named, Names
from core.store.writes import Beat, Enrol
from storage.crowding import Crowding
from storage.repos.commits import is_written
from storage.repos.timers import last_outage, may_be_owed_time
from storage.sql.handlers import handle_gathered
from storage.sql.on_loop import NeedsThread, SqliteOnLoop

MACHINE_BYTES = 3 * 2**20
ENTRY_BYTES = 500  # About what a key and its bookkeeping take.
PLAYERS_KEPT = 2000
Where: TypeAlias = tuple[str, str, str | None]  # A hall, a platform and perhaps a chat.


class Unknown(Enum):
    UNKNOWN = auto()


UNKNOWN: Final = Unknown.UNKNOWN


class KnownRows:
    """Every quick read and write on the loop must pass through it."""

    def __init__(self, on_loop: SqliteOnLoop, crowding: Crowding) -> None:
        self._crowding = crowding
        self._on_loop = on_loop
        self._machines: FIFOCache[str, Stored | None] = FIFOCache(MACHINE_BYTES, _size)
        self._names: FIFOCache[str, dict[Where, Named | None]] = FIFOCache(PLAYERS_KEPT)
        self._version: object = None
        self._last_outage: int | None = None  # When it ended, if that has been read.

    def machine(self, ref: Ref) -> Stored | Unknown | None:
        """As a load would give it."""
        stored = self._machines.get(str(ref), UNKNOWN) if self._is_usable() else UNKNOWN
        if isinstance(stored, Stored) and stored.watched_since is not None:
            try:
                return UNKNOWN if may_be_owed_time(stored.watched_since, self._outage_end()) else stored
            except NeedsThread:
                return UNKNOWN
        return stored

    def names(self, query: Names) -> tuple[dict[str, Named], Names]:
        """The known part of the answer, and what is left to ask."""
        if not self._is_usable():
            return {}, query
        found, unknown, where = {}, [], (query.hall, query.platform, query.chat)
        for player in query.players:
            try:
                if named := self._names[player][where]:
                    found[player] = named
            except KeyError:
                unknown.append(player)
        return found, replace(query, players=unknown)

    def look_up(self, requests: Sequence[object]) -> list[Any]:
        """Make quick reads on the loop, and keep what they find. It may raise `NeedsThread`."""
        answers = self._on_loop.read(partial(handle_gathered, requests))
        # One made beside a commit may be out of date as soon as that is through.
        if self._on_loop.is_writer_free and not self._crowding.is_crowded:
            for request, answer in zip(requests, answers, strict=True):
                if isinstance(request, Ref):
                    self._keep_machine(request, answer)
                elif isinstance(request, Names):
                    self._keep_names(request, answer)
        return answers

    async def write(
        self, jobs: Sequence[Any], do: Callable[[Sequence[Any], Connection], list[Any]]
    ) -> list[Any]:
        """`do` quick jobs on the loop, and keep the machines written. It may raise `NeedsThread`."""

        def work(connection: Connection) -> list[Any]:
            results = do(jobs, connection)
            self._forget_changed(jobs, results)
            return results

        results = await self._on_loop.write(work)
        if not self._crowding.is_crowded:
            for job, result in zip(jobs, results, strict=True):
                for write in job.writes if isinstance(job, Change) and is_written(result) else ():
                    self._keep_machine(write.stored.ref, write.stored)
        return results

    def _forget_changed(self, jobs: Sequence[object], results: Sequence[Any]) -> None:
        for job, result in zip(jobs, results, strict=True):
            if isinstance(job, Change):
                for write in job.writes:
                    self._machines.pop(str(write.stored.ref), None)
                    for row in (*write.listed, *write.unlisted):
                        if row.board == TITLE_BOARD:
                            self._names.pop(row.player, None)
            elif isinstance(job, Enrol):
                self._names.pop(result.player, None)
            elif isinstance(job, Beat):
                self._last_outage = None

    def _is_usable(self) -> bool:
        """Whether what is kept may be given out. It first drops all that may no longer hold."""
        if self._crowding.is_crowded:
            return False
        try:
            version = self._on_loop.version()
        except NeedsThread:
            return False
        if version != self._version:
            self._machines.clear()
            self._names.clear()
            self._version, self._last_outage = version, None
        return True

    def _outage_end(self) -> int:
        if self._last_outage is None:
            if not self._on_loop.is_writer_free:
                raise NeedsThread
            self._last_outage = self._on_loop.read(last_outage)
        return self._last_outage

    def _keep_machine(self, ref: Ref, stored: Stored | None) -> None:
        if stored is None or (len(stored.blob) <= LARGEST_KEPT and not stored.outages):
            self._machines[str(ref)] = stored

    def _keep_names(self, query: Names, found: dict[str, Named]) -> None:
        for player in query.players:
            self._names.setdefault(player, {})[query.hall, query.platform, query.chat] = found.get(player)


def _size(stored: Stored | None) -> int:
    return ENTRY_BYTES + (len(stored.blob) if stored else 0)
