"""Does SQLite's quick work on the event loop, since a trip to a thread costs more than the work.

The loop never waits for a lock, or for a commit to reach the disk. Work that meets a lock or fails is left to
the store's threads, and so is all work for a while after any has been slow.
"""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine

from storage.sql.connections import is_blank
from storage.sql.kept import run_on_sqlite

R = TypeVar("R")
SLOW_SECONDS = 0.25
REST_SECONDS = 10
LONE_READS = 8  # In one turn of the loop: about what one press makes.
CROWD, CROWD_SECONDS = 16, 1  # After a batch of so many reads, all go in batches for so long.


class NeedsThread(Exception):
    """Nothing was done. A thread can wait for the lock, or find out what is wrong."""


class SqliteOnLoop:
    """Reads use the writer's connection whenever it is free, as each commit empties any other's cache."""

    def __init__(self, writer: Engine, reader: Engine, write_thread: Executor) -> None:
        self.write_thread = write_thread
        self._writer = writer
        self._reader = reader
        self._kept: dict[Engine, Connection] = {}
        self._resting_until = 0.0
        self._lone_reads = 0
        self._crowded_until = 0.0

    def note_batch(self, reads: int) -> None:
        if reads >= CROWD:
            self._crowded_until = time.monotonic() + CROWD_SECONDS

    def admits_lone_read(self) -> bool:
        """Count one. A lone read saves a turn of the loop, but under load batches take half the time."""
        if not self._lone_reads:
            asyncio.get_running_loop().call_soon(setattr, self, "_lone_reads", 0)
        self._lone_reads += 1
        return self._lone_reads <= LONE_READS and time.monotonic() >= self._crowded_until

    def read(self, ask: Callable[[Any, Connection], R], request: object) -> R:
        """Each of its statements sees the latest commit."""
        began, engine = self._begin(), self._writer if self._writer in self._kept else self._reader
        try:
            return ask(request, self._kept.get(engine) or self._open(engine))
        except Exception as error:
            self._drop(engine)
            raise NeedsThread from error
        finally:
            self._rest_if_slow(began)

    async def write(self, work: Callable[[Connection], R]) -> R:
        """Only the commit is made in a thread. Its error, unlike those before it, is raised as it is."""
        began = self._begin()
        try:
            connection = self._kept.get(self._writer) or self._open(self._writer)
            driver: Any = connection.connection.dbapi_connection
            run_on_sqlite("BEGIN IMMEDIATE", connection)
            changes = driver.total_changes
            result = work(connection)
            if driver.total_changes == changes:
                run_on_sqlite("COMMIT", connection)
                return result
        except Exception as error:
            self._drop(self._writer)
            raise NeedsThread from error
        finally:
            self._rest_if_slow(began)
        del self._kept[self._writer]  # It is the thread's until the commit is known to be through.
        try:
            await asyncio.get_running_loop().run_in_executor(self.write_thread, self._commit, connection)
        except BaseException:
            self.write_thread.submit(connection.close)  # After the commit, if that is still under way.
            raise
        self._kept[self._writer] = connection
        return result

    def close(self) -> None:
        for engine in list(self._kept):
            self._drop(engine)

    def _commit(self, connection: Connection) -> None:
        began = time.monotonic()
        run_on_sqlite("COMMIT", connection)
        self._rest_if_slow(began)  # A disk that is slow to write may be slow to read.

    def _open(self, engine: Engine) -> Connection:
        if is_blank(engine.url):  # Connecting would make a new file.
            raise NeedsThread
        self._kept[engine] = connection = engine.connect()
        connection.detach()  # The pool's connections wait for locks, and this one does not.
        run_on_sqlite("PRAGMA busy_timeout=0", connection)
        # SQLAlchemy's transaction stays open and costs nothing more. Each write has one of SQLite's own.
        connection.begin()
        run_on_sqlite("COMMIT", connection)
        return connection

    def _drop(self, engine: Engine) -> None:
        """Closing undoes whatever was begun."""
        if connection := self._kept.pop(engine, None):
            connection.close()

    def _begin(self) -> float:
        now = time.monotonic()
        if now < self._resting_until:
            raise NeedsThread
        return now

    def _rest_if_slow(self, began: float) -> None:
        now = time.monotonic()
        if now - began > SLOW_SECONDS:
            self._resting_until = now + REST_SECONDS
