"""The SQL store: one writer that commits in groups, and a few readers."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeAlias, TypeVar, cast

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError, IntegrityError, InterfaceError, OperationalError

from core.machines.machine import Ref
from core.store.port import Change, InDoubt, Query, StorageDown, Stored, Write
from core.store.reads import Names
from core.store.writes import AdoptCard, Settle
from storage.batching import Batcher
from storage.crowding import Crowding
from storage.known_rows import UNKNOWN, KnownRows
from storage.repos import (  # noqa: F401 (they register handlers)
    absentees,
    budgets,
    chats,
    closed_accounts,
    dealings,
    directory,
    exports,
    imports,
    ledger,
    machines,
    outbox,
    people,
    problems,
    pruning,
    rankings,
    reasons,
    resets,
    statistics,
    timers,
    web_sessions,
)
from storage.repos.commits import commit_group, is_written
from storage.sql.connections import READERS, is_blank, sqlite_file
from storage.sql.faults import StoreHealth, damaged, fault_behind, lost
from storage.sql.handlers import handle, handle_gathered, is_gathered
from storage.sql.on_loop import NeedsThread, SqliteOnLoop

R = TypeVar("R")
Job: TypeAlias = Change | Write[Any]
GROUP_SIZE = 200
QUICK_ROWS = 1000
WRITE_WAIT_SECONDS = 0.05  # For a move whose commit it can share.
ATTEMPTS = 4
DEADLOCK = "40P01"
READ_ONLY = "25006"  # A standby after a failover, or how hosted databases meet a full disk.


class SqlStore:
    def __init__(self, writer: Engine, reader: Engine) -> None:
        self.writer = writer
        self.reader = reader
        self.health = StoreHealth()
        self._file = sqlite_file(writer.url)
        self._write_thread = ThreadPoolExecutor(1, "sql-writer")
        self._read_threads = ThreadPoolExecutor(READERS, "sql-reader")
        self._jobs: Batcher[Job] = Batcher(self._write, GROUP_SIZE)
        self._is_shared = writer.dialect.name == "postgresql"
        # Quick reads need no transaction, whose two ends would each be a trip to the server.
        self._quick_reader = (
            reader.execution_options(isolation_level="AUTOCOMMIT") if self._is_shared else reader
        )
        self._lookups: Batcher[Ref | Query[Any]] = Batcher(self._look_up, GROUP_SIZE)
        self._crowding = Crowding()
        self._on_loop = self._known = None
        if self._file:
            self._on_loop = SqliteOnLoop(writer, reader, self._write_thread, self._read_threads)
            self._known = KnownRows(self._on_loop, self._crowding)

    async def load(self, ref: Ref) -> Stored | None:
        known = self._known.machine(ref) if self._known else UNKNOWN
        stored: Stored | None = await self._read_quickly(ref) if known is UNKNOWN else known
        return stored

    async def load_all(self, refs: Sequence[Ref]) -> list[Stored | None]:
        found = [self._known.machine(ref) if self._known else UNKNOWN for ref in refs]
        unknown = [ref for ref, known in zip(refs, found, strict=True) if known is UNKNOWN]
        read = iter(await asyncio.gather(*map(self._lookups.submit, unknown)) if unknown else ())
        return [next(read) if known is UNKNOWN else known for known in found]

    async def commit(self, change: Change) -> dict[str, int]:
        balances: dict[str, int] = await self._jobs.submit(change)
        return balances

    async def read(self, query: Query[R]) -> R:
        answer: Any
        if not is_gathered(query) or query.is_long:
            answer = await self._read(partial(handle, query), self.reader)
        elif self._known and isinstance(query, Names):
            answer, rest = self._known.names(query)
            answer |= await self._read_quickly(rest) if rest.players else {}
        else:
            answer = await self._read_quickly(query)
        return cast(R, answer)

    async def run(self, write: Write[R], *, can_wait: bool = False) -> R:
        answer: R = await self._jobs.submit(write, WRITE_WAIT_SECONDS if can_wait else 0)
        return answer

    async def close(self) -> None:
        await self._jobs.finish()
        await self._lookups.finish()
        for threads in (self._write_thread, self._read_threads):
            await asyncio.to_thread(threads.shutdown)
        if self._on_loop:
            self._on_loop.close()
        self.reader.dispose()
        self.writer.dispose()

    async def _read_quickly(self, request: Ref | Query[Any]) -> Any:
        """At once or, when many are asked for, in a batch that has one statement for each kind."""
        if self._known and self._crowding.admits_lone_read():
            try:
                return self._known.look_up([request])[0]
            except NeedsThread:
                pass
        return await self._lookups.submit(request)

    async def _read(self, ask: Callable[[Connection], R], reader: Engine) -> R:
        def work() -> R:
            with self._reporting_outages():
                return _transact(reader, ask)

        return await asyncio.get_running_loop().run_in_executor(self._read_threads, work)

    async def _look_up(self, requests: Sequence[Ref | Query[Any]]) -> list[Any]:
        if self._known:
            self._crowding.note_batch(len(requests))
            with suppress(NeedsThread):
                return self._known.look_up(requests)
        try:
            return await self._read(partial(handle_gathered, requests), self._quick_reader)
        except Exception as error:
            if len(requests) == 1 or isinstance(error, StorageDown):
                return [error] * len(requests)
        return [(await self._look_up([request]))[0] for request in requests]

    async def _write(self, jobs: Sequence[Job]) -> list[Any]:
        if self._known and _are_quick(jobs):
            with suppress(NeedsThread), self._reporting_outages():
                return await self._known.write(jobs, _do)
        return await asyncio.get_running_loop().run_in_executor(self._write_thread, self._write_all, jobs)

    def _write_all(self, jobs: Sequence[Job]) -> list[Any]:
        if not self._is_shared:
            return self._write_group(jobs)
        # Plain writes lock rows that moves need, and the other way round, so together they would deadlock
        # workers.
        writes = sorted((job for job in jobs if isinstance(job, Write)), key=_locking_order)
        groups: list[Sequence[Job]] = [writes, [job for job in jobs if isinstance(job, Change)]]
        results: dict[int, Any] = {}
        for group in filter(None, groups):
            results |= zip(map(id, group), self._write_group(group), strict=True)
        return [results[id(job)] for job in jobs]

    def _write_group(self, jobs: Sequence[Job]) -> list[Any]:
        try:
            with self._reporting_outages():
                moves = any(isinstance(job, Change) and job.writes for job in jobs)
                return _transact(self.writer, lambda connection: _do(jobs, connection), moves=moves)
        except Exception as error:
            if len(jobs) == 1 or isinstance(error, StorageDown):
                return [error] * len(jobs)
        # Something in the group is broken. Alone, it fails only itself.
        return [self._write_group([job])[0] for job in jobs]

    def _require_file(self) -> None:
        """SQLite would go on confirming moves into a file that has been deleted."""
        url = self.writer.url
        if self._file and is_blank(url):
            fault = lost(url, self._file.parent) or damaged(url, "its folder is gone")
            self.health.met(fault)
            raise fault

    @contextmanager
    def _reporting_outages(self) -> Iterator[None]:
        self._require_file()
        try:
            yield
        except DBAPIError as error:
            if fault := fault_behind(error, self.writer.url):
                self.health.met(fault)
                raise fault from error
            is_read_only = getattr(error.orig, "sqlstate", "") == READ_ONLY
            if (
                isinstance(error, OperationalError | InterfaceError)
                or error.connection_invalidated
                or is_read_only
            ):
                raise StorageDown(str(error.orig)) from error
            raise


def _locking_order(write: Write[Any]) -> str:
    """By kind. The two that place a match's card keep the order that they came in."""
    return (Settle if isinstance(write, AdoptCard) else type(write)).__name__


def _are_quick(jobs: Sequence[Job]) -> bool:
    """Whether a group writes only a few rows for each job, and no more in all than a full group of moves."""
    changes = [job for job in jobs if isinstance(job, Change)]
    return (
        all(job.is_quick for job in jobs if isinstance(job, Write))
        and not any(change.directory_changes for change in changes)
        and sum(len(change.journal) + len(change.notices) + len(change.transfers) for change in changes)
        <= QUICK_ROWS
    )


def _do(jobs: Sequence[Job], connection: Connection) -> list[Any]:
    # Plain writes first: a heartbeat's outage must be on record before the moves beside it are screened.
    writes = iter([handle(job, connection) for job in jobs if isinstance(job, Write)])
    asked = [job for job in jobs if isinstance(job, Change)]
    verdicts = commit_group(asked, connection)
    for change, verdict in zip(asked, verdicts, strict=True):
        for each in change.directory_changes if is_written(verdict) else ():
            handle(each, connection)  # Its refusal undoes the group, whose jobs are then tried alone.
    changes = iter(verdicts)
    return [next(writes if isinstance(job, Write) else changes) for job in jobs]


def _transact(engine: Engine, work: Callable[[Connection], R], *, moves: bool = False) -> R:
    """Try again after losing a race for a new row or a lock, or on finding a pooled connection dead."""
    attempts_left = ATTEMPTS
    while True:
        attempts_left -= 1
        with engine.connect() as connection:
            try:
                result = work(connection)
            except DBAPIError as error:
                raced = isinstance(error, IntegrityError) or getattr(error.orig, "sqlstate", "") == DEADLOCK
                if getattr(error.orig, "sqlstate", "") == READ_ONLY:
                    connection.invalidate()  # The next connection may reach the new primary.
                if attempts_left and (raced or error.connection_invalidated):
                    continue
                raise
            try:
                connection.commit()  # Never retried: a failed commit may still have gone through.
            except DBAPIError as error:
                if moves and error.connection_invalidated:
                    raise InDoubt(str(error.orig)) from error
                raise
            return result
