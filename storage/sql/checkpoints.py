"""Copies SQLite's write-ahead log into its file from a thread, which spares a commit from doing so."""

import asyncio
import math
from concurrent.futures import Executor
from contextlib import suppress

from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from storage.sql.connections import is_blank
from storage.sql.kept import run_on_sqlite

ROWS = 1500  # So many changes fill far fewer than the `CHECKPOINT_PAGES` at which a commit does it.
EMPTYING_SECONDS = 60


class Checkpoints:
    """Now and then it also empties the log, whose far end might otherwise keep an erased name for good."""

    def __init__(self, reader: Engine, threads: Executor) -> None:
        self.threads = threads
        self._reader = reader
        self._rows = 0
        self._emptied_at = -math.inf

    def note_commit(self, rows: int) -> None:
        self._rows += rows
        if self._rows >= ROWS:
            loop, self._rows = asyncio.get_running_loop(), 0
            if empties := loop.time() - self._emptied_at >= EMPTYING_SECONDS:
                self._emptied_at = loop.time()
            loop.run_in_executor(self.threads, self._copy, empties)

    def _copy(self, empties: bool) -> None:
        """Whatever it cannot do at once is left to the next, and all stays in the log meanwhile."""
        if is_blank(self._reader.url):  # Connecting would make a new file.
            return
        with suppress(SQLAlchemyError), self._reader.connect() as connection:
            run_on_sqlite("PRAGMA wal_checkpoint(PASSIVE)", connection)
            if empties:  # This shuts out writers, so it must not wait for a reader, such as a backup.
                connection.detach()
                run_on_sqlite("PRAGMA busy_timeout=0", connection)
                run_on_sqlite("PRAGMA wal_checkpoint(TRUNCATE)", connection)
