"""The SQLite store's daily backups: when one is due, making it, and keeping the last seven.

Run as a program, it makes one, and prints its `Outcome` as JSON.
"""

import asyncio
import json
import os
import shutil
import sys
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TypedDict

from filelock import FileLock, Timeout

from core.store.port import BackupFailed, StoreDamaged, StoreFault
from storage.admin.backups import DRAFT_SUFFIX, back_up
from storage.data_folder import BACKUPS_FOLDER, DATABASE_FILE, daily_backups, next_backup_path
from storage.sql.connections import StoreUnusable

KEPT = 7
MIB = 2**20
SPARE_BYTES = 50 * MIB  # Left for play, whose log alone takes 32 MiB.
PACKED_SHARE = 0.6  # A backup's size against its store's, until there is one to measure.


class Outcome(TypedDict, total=False):
    made: str
    failed: str
    damaged: tuple[str, str]


async def make_if_due(folder: Path, now: float) -> Path | None:
    """Make today's backup, unless there is one. Raises `BackupFailed` or `StoreDamaged`.

    In another process, because a thread that encodes a whole store would keep the GIL from the moves.
    """
    if not await asyncio.to_thread(is_due, folder, now):
        return None
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __name__, str(folder), str(now)),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,  # A traceback could quote a row.
    )
    try:
        printed, _ = await process.communicate()
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
    if process.returncode:
        raise BackupFailed(f"Its process ended with status {process.returncode}. Try `playhall backup FILE`.")
    outcome: Outcome = json.loads(printed)
    if "damaged" in outcome:
        raise StoreDamaged(*outcome["damaged"])
    if "failed" in outcome:
        raise BackupFailed(outcome["failed"])
    return Path(outcome["made"]) if "made" in outcome else None


def is_due(folder: Path, now: float) -> bool:
    """One is due on each date, in UTC.

    The last two count, so that a clock which goes to and fro between two dates makes only one on each.
    """
    today = datetime.fromtimestamp(now, UTC).date()
    return all(each.made.date() != today for each in daily_backups(folder)[:2])


def make(folder: Path, now: float) -> Outcome:
    """Make the backup that is due. An older one is deleted only once the new one is whole and on disk."""
    place = folder / BACKUPS_FOLDER
    try:
        place.mkdir(mode=0o700, exist_ok=True)
        with FileLock(folder / "backups.lock", timeout=0):
            if not is_due(folder, now):
                return {}
            for draft in place.glob(f"daily-*{DRAFT_SUFFIX}"):
                draft.unlink()
            _require_room(folder)
            path = next_backup_path(folder, now)
            back_up(folder, None, path, lambda done, total: None)
            for old in daily_backups(folder)[KEPT:]:
                old.path.unlink()
    except Timeout:  # The backup of a bot that was killed is still at work.
        return {}
    except StoreDamaged as damage:
        return {"damaged": (str(damage), damage.remedy)}
    except (StoreUnusable, StoreFault) as error:
        return {"failed": str(error)}
    except OSError as error:
        return {"failed": f"Cannot write in {place}: {error.strerror}."}
    return {"made": str(path)}


def backup_bytes(folder: Path) -> int:
    """About how large the next backup will be."""
    if kept := daily_backups(folder):
        return kept[0].path.stat().st_size
    return round(store_bytes(folder) * PACKED_SHARE)


def store_bytes(folder: Path) -> int:
    """The size of the SQLite file with its log."""
    return sum(each.stat().st_size for each in folder.glob(f"{DATABASE_FILE}*"))


def _require_room(folder: Path) -> None:
    """A backup must not be what fills the disk and stops play."""
    place = folder / BACKUPS_FOLDER
    free, needed = shutil.disk_usage(place).free, backup_bytes(folder) + SPARE_BYTES
    if free < needed:
        raise StoreUnusable(
            f"The disk that holds {place} has {free // MIB:,} MiB free, and a backup needs "
            f"{needed // MIB:,}. Make room there."
        )


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)
    print(json.dumps(make(Path(sys.argv[1]), float(sys.argv[2]))))
