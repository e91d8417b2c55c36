"""SQLite's quick work is done on the event loop, which must never wait for a lock or for the disk."""

import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest

from core.store.port import Change, Receipt
from core.store.reads import Answered, Balance
from core.store.writes import LeaseChannels
from storage.crowding import LONE_READS
from storage.repos import ledger
from storage.sql import on_loop
from tests.statements import noted_statements
from tests.waiting import eventually

pytestmark = pytest.mark.no_shortcuts
CHANGE = Change(receipts=[Receipt("key", b"", None)])


@pytest.fixture
def store(console):
    return console.app.services.store


@pytest.fixture
def read_on_loop(monkeypatch):
    """For each read of a balance, whether it was made on the event loop's thread."""
    found, rows = [], ledger._BALANCES.rows

    def noting(*given):
        found.append(threading.current_thread() is threading.main_thread())
        return rows(*given)

    monkeypatch.setattr(ledger._BALANCES, "rows", noting)
    return found


async def test_another_processs_lock_holds_up_a_move_and_nothing_else(
    store, settings, read_on_loop, monkeypatch
):
    monkeypatch.setattr(on_loop, "SLOW_SECONDS", 600)
    monkeypatch.setattr(store._on_loop, "_resting_until", 0)
    with closing(sqlite3.connect(settings.folder / "playhall.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        move = asyncio.create_task(store.commit(CHANGE))
        await asyncio.sleep(0.1)
        assert (await store.read(Balance("nobody")), move.done()) == (0, False)
        assert read_on_loop == [True]
        other.execute("COMMIT")
    await move
    assert await store.read(Answered(["key"])) == {"key"}


async def test_a_slow_disk_holds_up_only_its_commit_and_then_reads_go_to_threads(
    store, read_on_loop, stall_commits, monkeypatch
):
    reached, disk = stall_commits()
    monkeypatch.setattr(store._on_loop, "_resting_until", 0)
    move = asyncio.create_task(store.commit(CHANGE))
    await eventually(reached.is_set)
    assert (await store.read(Balance("nobody")), move.done()) == (0, False)
    assert await store.read(Answered(["key"])) == set()

    monkeypatch.setattr(on_loop, "SLOW_SECONDS", 0)
    disk.set()
    await move
    await store.read(Balance("nobody"))
    assert (read_on_loop[-1], await store.read(Answered(["key"]))) == (False, {"key"})


async def test_quick_reads_are_made_on_the_loop_and_let_other_tasks_in(store, read_on_loop, monkeypatch):
    monkeypatch.setattr(on_loop, "SLOW_SECONDS", 600)
    monkeypatch.setattr(store._on_loop, "_resting_until", 0)
    other = asyncio.create_task(asyncio.sleep(0))
    for _ in range(3 * LONE_READS):
        await store.read(Balance("nobody"))
    assert (set(read_on_loop), other.done()) == ({True}, True)


async def test_leasing_looks_only_at_channels_that_are_owed_something(store, monkeypatch):
    statements = noted_statements(store, monkeypatch)
    await store.run(LeaseChannels("discord", "me", 1, 2, 5, 5, []))
    [(statement, values)] = [each for each in statements if "FROM notice" in each[0]]
    with store.writer.begin() as connection:
        steps = [row[-1] for row in connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {statement}", values)]
    assert [step.endswith("(id=?)") for step in steps if step.split()[1] == "channel"] == [True]
