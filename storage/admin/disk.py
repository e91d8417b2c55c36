"""For `playhall doctor`: how fast the store grows, and how long its disk will last."""

import shutil
from pathlib import Path

from sqlalchemy import Connection, func, select

from core.frozen import frozen
from core.store.findings import Finding, Verdict
from storage.admin.daily_backups import KEPT, MIB, PACKED_SHARE, SPARE_BYTES
from storage.data_folder import BACKUPS_FOLDER, daily_backups
from storage.sql.tables import journal

SUBJECT = "Disk"
DAY = 86_400
MEASURED_DAYS, WARNING_DAYS, FORESEEN_DAYS = 14, 90, 3650
LOW_BYTES = 200 * MIB
MAKE_ROOM = "Make room, or move to a larger disk: play stops while it is full."


@frozen
class Growth:
    bytes: int = 0
    bytes_a_day: float = 0

    def __str__(self) -> str:
        size, a_day = self.bytes / MIB, self.bytes_a_day / MIB
        return f"The store takes {size:,.1f} MiB, and grows by {a_day:,.1f} MiB a day."


def measure_growth(connection: Connection, now: float) -> Growth:
    """The store's bytes for each move, times its moves a day in the last two weeks."""
    if connection.dialect.name == "sqlite":
        pages = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        size = connection.exec_driver_sql(pages).scalar_one()
    else:
        size = connection.execute(select(func.pg_database_size(func.current_database()))).scalar_one()
    since = int(now) - MEASURED_DAYS * DAY
    asked = select(func.count(), func.count().filter(journal.c.at > since), func.min(journal.c.at))
    moves, recent, first = connection.execute(asked).one()
    if not recent:
        return Growth(size)
    days = max(1, (now - max(first, since)) / DAY)
    return Growth(size, size * recent / moves / days)


def inspect_disk(folder: Path, growth: Growth, *, backed_up: bool) -> Finding:
    """Whether the disk of a SQLite store, or of one yet to be made, will last."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    free = shutil.disk_usage(nearest).free
    room, a_day, place = float(free - SPARE_BYTES), growth.bytes_a_day, folder / BACKUPS_FOLDER
    # The backups' folder may be a link to another disk.
    has_backups = backed_up and (not place.exists() or place.stat().st_dev == nearest.stat().st_dev)
    if has_backups and growth.bytes:
        sizes = [each.path.stat().st_size for each in daily_backups(folder)]
        share = sizes[0] / growth.bytes if sizes else PACKED_SHARE
        copies = KEPT + 1  # The oldest goes only once a new one is whole.
        room -= copies * share * growth.bytes - sum(sizes)
        a_day *= 1 + copies * share
    days = 0 if room <= 0 else min(FORESEEN_DAYS, room / a_day) if a_day else FORESEEN_DAYS
    text = f"{free // MIB:,} MiB are free."
    if growth.bytes:
        lasts = "over ten years" if days == FORESEEN_DAYS else f"about {days:,.0f} days"
        text += f" {growth} {'With its backups, there' if has_backups else 'There'} is room for {lasts}."
    if free < LOW_BYTES or days < WARNING_DAYS:
        return Finding(Verdict.WARNING, SUBJECT, text, MAKE_ROOM)
    return Finding(Verdict.OK, SUBJECT, text)
