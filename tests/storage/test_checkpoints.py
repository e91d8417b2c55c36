"""The write-ahead log is copied into the file, and emptied, long before a commit would have to."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from core.store.port import Change, Receipt
from storage.sql import checkpoints
from tests.clubs.direct import DirectClub

FIND = "import sys; print(sys.argv[2].encode() in open(sys.argv[1], 'rb').read())"


@pytest.fixture
async def club(never_slow, settings):
    async with DirectClub(settings) as opened:
        yield opened


@pytest.fixture
def path(settings):
    return settings.folder / "playhall.db"


def holds(file, text):
    """Asked in another process, since closing the file in this one would drop SQLite's locks."""
    return subprocess.check_output([sys.executable, "-c", FIND, file, text], text=True).strip() == "True"


async def play_on(club, mark):
    receipts = [Receipt(f"{mark} {number}", b"", None) for number in range(checkpoints.ROWS)]
    await club.app.services.store.commit(Change(receipts=receipts))


async def test_commits_reach_the_file(club, path):
    for mark in ("first rows", "second rows"):
        await play_on(club, mark)
        assert holds(path, mark)


async def test_an_erased_name_leaves_the_far_end_of_a_long_log(club, path):
    log = path.with_name("playhall.db-wal")
    with closing(sqlite3.connect(path)) as rush, rush:
        rush.execute("INSERT INTO note VALUES ('rush', zeroblob(4000000))")
    await club.member("Zelda").balance()
    await club.erase(club.member("Zelda"))
    assert holds(log, "Zelda")
    await play_on(club, "later")
    assert not holds(log, "Zelda") and not holds(path, "Zelda")


async def test_the_log_is_emptied_once_a_backup_has_done_with_it(club, path, monkeypatch):
    log = path.with_name("playhall.db-wal")
    monkeypatch.setattr(checkpoints, "EMPTYING_SECONDS", 0)
    with closing(sqlite3.connect(path, isolation_level=None)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT count(*) FROM receipt").fetchall()
        await play_on(club, "beside the backup")
        assert holds(log, "beside the backup")
    await play_on(club, "after it")
    assert log.stat().st_size == 0
