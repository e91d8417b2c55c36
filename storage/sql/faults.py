"""Names a store that is missing, damaged or out of disk, and gives the remedy."""

import logging
import shlex
import shutil
import sqlite3
import threading
import time
from pathlib import Path

from sqlalchemy import URL, Connection
from sqlalchemy.exc import DBAPIError

from core.store.port import DiskFull, StoreDamaged, StoreFault
from storage.data_folder import DATABASE_FILE, daily_backups, sign_of_a_store
from storage.sql.connections import shown, sqlite_file

log = logging.getLogger(__name__)

POSTGRES_DAMAGED = ("XX001", "XX002", "58P01")  # A table's page, an index's page, a file that is gone.
POSTGRES_FULL = "53100"
# For a damaged header or text, the driver has no code of its own.
SQLITE_DAMAGE_WORDS = ("unsupported file format", "Could not decode to UTF-8")
ALMOST_NOTHING_BYTES = 2**20
FULL_FOR_SECONDS = 10  # Small writes go through on a full disk, so only a quiet spell shows that it is over.


class StoreHealth:
    """The fault that a running store has met. Each is logged once, with its remedy."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._fault: StoreFault | None = None
        self._met_at = 0.0

    @property
    def fault(self) -> StoreFault | None:
        """Damage stays until a restart. A full disk passes when writes stop failing."""
        has_passed = isinstance(self._fault, DiskFull) and time.monotonic() - self._met_at > FULL_FOR_SECONDS
        return None if has_passed else self._fault

    def met(self, fault: StoreFault) -> None:
        with self._lock:
            known = self.fault
            if isinstance(known, StoreDamaged):
                return
            if type(known) is not type(fault):
                log.error("%s", fault.in_full)
            self._fault, self._met_at = fault, time.monotonic()


def fault_behind(error: BaseException, location: URL) -> StoreFault | None:
    """The damage or full disk that a database's error stands for, if it does."""
    cause = error.orig if isinstance(error, DBAPIError) else error
    code, state = getattr(cause, "sqlite_errorcode", 0) & 0xFF, getattr(cause, "sqlstate", None)
    reason, file = str(cause).strip().partition("\n")[0], sqlite_file(location)
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or state in POSTGRES_DAMAGED:
        return damaged(location, reason)
    if file and isinstance(cause, UnicodeDecodeError):  # SQLite's complaint quotes the damaged bytes.
        return damaged(location, "its list of tables cannot be read")
    if file and reason.startswith(SQLITE_DAMAGE_WORDS):
        return damaged(location, "it holds bytes that cannot be read")
    # When it is the log's index that cannot grow, SQLite says only that I/O failed.
    is_squeezed = file and code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN) and _has_no_room(file)
    if code == sqlite3.SQLITE_FULL or state == POSTGRES_FULL or is_squeezed:
        return DiskFull(
            f"The disk that holds {shown(location)} is full.",
            "Make room there: play waits until then, and nothing that was confirmed is lost.",
        )
    return None


def check_pages(connection: Connection, *, indexes: bool) -> None:
    """Read a whole SQLite file, or raise `StoreDamaged`. Matching `indexes` to tables takes longer."""
    location = connection.engine.url
    if (file := sqlite_file(location)) is None:
        return
    verdict = connection.exec_driver_sql(
        f"PRAGMA {'integrity' if indexes else 'quick'}_check(1)"
    ).scalar_one()
    if verdict != "ok":
        raise damaged(location, verdict.splitlines()[-1])
    # SQLite reads zeros for the lost end of a page. While it has a log, that may hold the page instead.
    logged = file.with_name(f"{file.name}-wal")
    page_bytes = connection.exec_driver_sql("PRAGMA page_size").scalar_one()
    if file.stat().st_size % page_bytes and not (logged.exists() and logged.stat().st_size):
        raise damaged(location, "it is cut short")


def damaged(location: URL, reason: str) -> StoreDamaged:
    if file := sqlite_file(location):
        remedy = f"Stop Playhall, and {_restoring(file.parent)}"
    else:
        remedy = "Stop every worker, make a new database, and fill it with `playhall restore FILE`."
    return StoreDamaged(f"The store {shown(location)} is damaged: {reason.rstrip('.')}.", remedy)


def lost(location: URL, folder: Path) -> StoreDamaged | None:
    """For a database with no store in it: the fault, if the data folder shows that it had one."""
    if (sign := sign_of_a_store(location, folder)) is None:
        return None
    if file := sqlite_file(location):
        text = f"The store {file} is {'empty' if file.exists() else 'missing'}"
        remedy = (
            f"Put the file back, or {_restoring(folder)} "
            f"To start afresh instead, move everything out of {folder}, or name another folder with --data."
        )
    else:
        text = f"The database {shown(location)} is empty"
        remedy = (
            "Check the database server's disk or volume, or fill the database with `playhall restore FILE`. "
            f"To start afresh instead, delete {sign}."
        )
    return StoreDamaged(f"{text}, but {sign} shows that there was a store.", remedy)


def _restoring(folder: Path) -> str:
    newest = next(iter(daily_backups(folder)), None)
    command = shlex.join(
        ["playhall", "restore", str(newest.path) if newest else "FILE", "--data", str(folder)]
    )
    which = (
        f"That is the newest daily backup, of {newest.made:%Y-%m-%d %H:%M} UTC."
        if newest
        else "There is no daily backup here, so FILE must be one of your own."
    )
    return f"restore a backup: move any {DATABASE_FILE}* out of {folder}, and run `{command}`. {which}"


def _has_no_room(file: Path) -> bool:
    return file.parent.exists() and shutil.disk_usage(file.parent).free < ALMOST_NOTHING_BYTES
