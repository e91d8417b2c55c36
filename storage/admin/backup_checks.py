"""For `playhall doctor`: how old the newest daily backup is, and whether it restores."""

import shutil
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from core.store.findings import Finding, Verdict
from core.store.port import DiskFull
from storage.admin.backups import restore
from storage.admin.daily_backups import MIB, PACKED_SHARE, SPARE_BYTES, store_bytes
from storage.data_folder import KEY_FILE, DailyBackup, daily_backups
from storage.opening import read_key
from storage.sql.connections import StoreUnusable

SUBJECT = "Backups"
OVERDUE = timedelta(days=2)
BY_HAND = "`playhall backup FILE`"
SEE_THE_LOG = f"Start the bot, or see in its log why they fail. Until then, use {BY_HAND}."
ELSEWHERE = "Name a folder with more room in TMPDIR, and run doctor again."


def inspect_backups(folder: Path, key: str | None, now: float, *, has_served: bool) -> Iterator[Finding]:
    kept = daily_backups(folder)
    if not kept:
        if has_served:
            yield Finding(Verdict.WARNING, SUBJECT, "There is no daily backup yet.", SEE_THE_LOG)
        else:
            yield Finding(Verdict.OK, SUBJECT, "None yet. The bot makes one a day while it serves.")
        return
    newest = kept[0]
    age = datetime.fromtimestamp(now, UTC) - newest.made
    if age < -timedelta(hours=1):
        text = f"The newest of {len(kept)} is dated {newest.made:%Y-%m-%d %H:%M} UTC, which is yet to come."
        yield Finding(Verdict.WARNING, SUBJECT, text, "Check this machine's clock.")
    elif age > OVERDUE:
        yield Finding(
            Verdict.WARNING, SUBJECT, f"The newest of {len(kept)} is {age.days} days old.", SEE_THE_LOG
        )
    else:
        hours = max(0, age // timedelta(hours=1))
        yield Finding(Verdict.OK, SUBJECT, f"The newest of {len(kept)} is {hours} h old.")
    yield _trial_restore(newest, folder, key)


def _trial_restore(backup: DailyBackup, folder: Path, key: str | None) -> Finding:
    try:
        key = read_key(folder / KEY_FILE, key).hex()
    except (StoreUnusable, OSError):
        return Finding(Verdict.SKIPPED, SUBJECT, f"{backup.path} cannot be tried without the key.")
    # A restore is one transaction, so for a moment it is all in the log as well.
    needed = 2 * max(store_bytes(folder), round(backup.path.stat().st_size / PACKED_SHARE)) + SPARE_BYTES
    text = f"{backup.path} was not tried: {tempfile.gettempdir()} lacks the {needed // MIB:,} MiB to do so."
    no_room = Finding(Verdict.WARNING, SUBJECT, text, ELSEWHERE)
    if shutil.disk_usage(tempfile.gettempdir()).free < needed:
        return no_room
    try:
        with tempfile.TemporaryDirectory(prefix="playhall-") as scratch:
            rows = restore(
                Path(scratch), None, key, backup.path, lambda done, total: None, key_name="Your key"
            )
    except DiskFull:
        return no_room
    except StoreUnusable as error:
        fix = f"Make another now with {BY_HAND}. Move this one away, and doctor will try the one before."
        return Finding(Verdict.FAILED, SUBJECT, f"{backup.path.name} does not restore. {error}", fix)
    return Finding(Verdict.OK, SUBJECT, f"{backup.path} restores: {rows:,} rows, in a scratch folder.")
