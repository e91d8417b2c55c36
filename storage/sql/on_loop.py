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

from storage.sql.checkpoints import Checkpoints
from storage.sql.connections import is_blank
from storage.sql.kept import run_on_sqlite

R = TypeVar("R")
SLOW_SECONDS = 0.25
REST_SECONDS = 10


class NeedsThread(Exception):
    """Nothing was done. A thread can wait for the lock, or find out what is wrong."""


class SqliteOnLoop:
    """Reads use the writer's connection whenever it is free, as each commit empties any other's cache."""

    def __init__(
        self, writer: Engine, reader: Engine, write_thread: Executor, read_threads: Executor
    ) -> None:
        self.write_thread = write_thread
        self.checkpoints = Checkpoints(reader, read_threads)
        self._writer = writer
        self._reader = reader
        self._kept: dict[Engine, Connection] = {}
        self._resting_until = 0.0
        self._version: object = None  # As of this turn of the loop.
        self._version_in_commit: object = None

    @property
    def is_writer_free(self) -> bool:
        """If not, a read may be from before a commit that is under way."""
        return self._writer in self._kept

    def version(self) -> object:
        """It changes whenever any other connection commits.

        It is looked up once in each turn of the loop, as word of such a commit cannot come any sooner.
        """
        if self._version_in_commit:
            return self._version_in_commit
        if not self.is_writer_free:
            raise NeedsThread
        if self._version is None:
            self._version = self.read(_version)
            asyncio.get_running_loop().call_soon(self.forget_version)
        return self._version

    def forget_version(self) -> None:
        self._version = None

    def read(self, ask: Callable[[Connection], R]) -> R:
        """Each of its statements sees the latest commit."""
        began, engine = self._begin(), self._writer if self.is_writer_free else self._reader
        try:
            return ask(self._kept.get(engine) or self._open(engine))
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
            before = driver.total_changes
            result = work(connection)
            if not (changed := driver.total_changes - before):
                run_on_sqlite("COMMIT", connection)
                return result
            self._version_in_commit = _version(connection)  # Nobody else can commit before this does.
            self.forget_version()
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
        finally:
            self._version_in_commit = None
        self._kept[self._writer] = connection
        self.checkpoints.note_commit(changed)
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


def _version(connection: Connection) -> object:
    """Each connection counts for itself."""
    return connection, run_on_sqlite("PRAGMA data_version", connection)[0]
