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

from storage.sql.connections import WAIT_SECONDS, is_blank
from storage.sql.kept import run_on_sqlite

R = TypeVar("R")
SLOW_SECONDS = 0.25
REST_SECONDS = 10
LONE_READS = 8  # In one turn of the loop: about what one press makes.
CROWD, CROWD_SECONDS = 16, 1  # After a batch of so many reads, all go in batches for so long.


class NeedsThread(Exception):
    """Nothing was done. A thread can wait for the lock, or find out what is wrong."""


class SqliteOnLoop:
    def __init__(self, writer: Engine, reader: Engine, write_thread: Executor) -> None:
        self.write_thread = write_thread
        self._writer = writer
        self._reader = reader
        self._reading: Connection | None = None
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

    def read(self, ask: Callable[[Connection], R]) -> R:
        began = self._begin()
        try:
            connection = self._reading or self._open_reader()
            run_on_sqlite("BEGIN", connection)
            answer = ask(connection)
            run_on_sqlite("COMMIT", connection)
        except Exception as error:
            self.close()
            raise NeedsThread from error
        finally:
            self._rest_if_slow(began)
        return answer

    async def write(self, work: Callable[[Connection], R]) -> R:
        """Only the commit is made in a thread. Its error, unlike those before it, is raised as it is."""
        began = self._begin()
        try:
            connection, result, has_changes = self._prepare(work)
        except Exception as error:
            raise NeedsThread from error
        finally:
            self._rest_if_slow(began)
        with connection:
            if has_changes:
                await asyncio.get_running_loop().run_in_executor(self.write_thread, self._commit, connection)
            connection.commit()
        return result

    def close(self) -> None:
        if self._reading:
            self._reading.invalidate()  # The pool's connections wait for locks, and this one does not.
            self._reading.close()
            self._reading = None

    def _prepare(self, work: Callable[[Connection], R]) -> tuple[Connection, R, bool]:
        connection = self._writer.connect()
        try:
            driver: Any = connection.connection.dbapi_connection
            driver.execute("PRAGMA busy_timeout=0")
            try:
                connection.begin()
            finally:
                driver.execute(f"PRAGMA busy_timeout={WAIT_SECONDS * 1000}")
            changes = driver.total_changes
            return connection, work(connection), driver.total_changes > changes
        except BaseException:
            connection.close()
            raise

    def _commit(self, connection: Connection) -> None:
        began = time.monotonic()
        run_on_sqlite("COMMIT", connection)
        self._rest_if_slow(began)  # A disk that is slow to write may be slow to read.

    def _open_reader(self) -> Connection:
        if is_blank(self._reader.url):  # Connecting would make a new file.
            raise NeedsThread
        self._reading = connection = self._reader.connect()
        run_on_sqlite("PRAGMA busy_timeout=0", connection)
        # SQLAlchemy's transaction stays open and costs nothing more. Each read has one of SQLite's own.
        connection.begin()
        run_on_sqlite("COMMIT", connection)
        return connection

    def _begin(self) -> float:
        now = time.monotonic()
        if now < self._resting_until:
            raise NeedsThread
        return now

    def _rest_if_slow(self, began: float) -> None:
        now = time.monotonic()
        if now - began > SLOW_SECONDS:
            self._resting_until = now + REST_SECONDS
