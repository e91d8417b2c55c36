"""What the data folder holds beside the database: the key, the daily backups, and the signs of a store."""

import hashlib
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import URL

DATABASE_FILE, KEY_FILE, BACKUPS_FOLDER = "playhall.db", "secret.key", "backups"
# A first start writes the one before it makes the key, and the other once the store is committed.
MAKING_FILE, MADE_FILE = "store.making", "store.made"
BACKUP_NAME = re.compile(r"daily-([0-9]+)-([-0-9]{10}T[0-9]{4}Z)\.backup")


@dataclass(frozen=True, slots=True, order=True)
class DailyBackup:
    number: int  # This orders them, since the clock may have jumped between two.
    made: datetime
    path: Path


def daily_backups(folder: Path) -> list[DailyBackup]:
    """The whole ones, newest first. Any other file in their folder is left out."""
    found = []
    for path in (folder / BACKUPS_FOLDER).glob("daily-*.backup"):
        if name := BACKUP_NAME.fullmatch(path.name):
            with suppress(ValueError):
                found.append(DailyBackup(int(name[1]), datetime.fromisoformat(name[2]), path))
    return sorted(found, reverse=True)


def next_backup_path(folder: Path, now: float) -> Path:
    number = max((each.number for each in daily_backups(folder)), default=0) + 1
    when = datetime.fromtimestamp(now, UTC)
    return folder / BACKUPS_FOLDER / f"daily-{number:05}-{when:%Y-%m-%dT%H%MZ}.backup"


def sign_of_a_store(location: URL, folder: Path) -> Path | None:
    """A file which shows that this database has held a store, if there is one."""
    signs = [_made_file(location, folder)]
    if location.get_backend_name() == "sqlite":
        signs += [each.path for each in daily_backups(folder)]
        if not (folder / MAKING_FILE).exists():
            signs.insert(0, folder / KEY_FILE)
    return next((each for each in signs if os.path.lexists(each)), None)


def mark_making(folder: Path) -> None:
    """Tell the next start that a key without a store is this start's unfinished work."""
    (folder / MAKING_FILE).touch(0o600)
    sync_folder(folder)


def mark_made(location: URL, folder: Path) -> None:
    """Remember that the database holds a store. A worker on PostgreSQL may have no folder to write in."""
    made = _made_file(location, folder)
    with suppress(OSError):
        if not made.exists():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            made.touch(0o600)
            sync_folder(folder)
        if location.get_backend_name() == "sqlite":
            (folder / MAKING_FILE).unlink(missing_ok=True)


def sync_folder(folder: Path) -> None:
    """Make a new or renamed file outlast a power cut. Windows cannot open a folder."""
    if os.name != "nt":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _made_file(location: URL, folder: Path) -> Path:
    if location.get_backend_name() == "sqlite":
        return folder / MADE_FILE
    # The query may name a socket or a schema, and so another store.
    address = f"{location.host}:{location.port or 5432}/{location.database}"
    address += "".join(f" {location.query.get(name, '')}" for name in ("host", "port", "options"))
    return folder / f"postgres-{hashlib.sha256(address.encode()).hexdigest()[:12]}.made"
