"""SQL that is full, read-only, cut off or shared with a frozen worker."""

import asyncio

import psycopg
import pytest
from sqlalchemy import func, select, text

from bots.dispatch.requests import Typed
from bots.settings.model import revealed
from core.store.directory import Connection
from core.store.port import Change, Receipt
from core.store.writes import Beat
from storage.sql import connections as database
from storage.sql import tables
from tests.clubs import DirectClub
from tests.waiting import eventually

FULL_DISK = """
CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS
  $$ BEGIN RAISE 'could not extend file' USING ERRCODE = 'disk_full'; END $$;
CREATE TRIGGER fault BEFORE INSERT ON notice EXECUTE FUNCTION no_room()
"""
CUT_OFF = """
CREATE FUNCTION cut_off() RETURNS trigger LANGUAGE plpgsql AS
  $$ BEGIN PERFORM pg_terminate_backend(pg_backend_pid()); PERFORM pg_sleep(60); RETURN NULL; END $$;
CREATE CONSTRAINT TRIGGER fault AFTER INSERT ON notice INITIALLY DEFERRED
  FOR EACH ROW EXECUTE FUNCTION cut_off()
"""
MEND = "DROP TRIGGER fault ON notice"


def counts(club):
    kept = (tables.machines, tables.journal, tables.postings, tables.timers, tables.notices, tables.receipts)
    return [club.sql(select(func.count()).select_from(table)) for table in kept]


@pytest.mark.parametrize(
    ("fault", "mend", "words"),
    [
        pytest.param(FULL_DISK, MEND, "Please try again", marks=pytest.mark.logs_errors),
        ("SET default_transaction_read_only = on", "SELECT 1", "Please try again"),
        (CUT_OFF, MEND, "may have gone through"),
    ],
    ids=["full disk", "read-only", "cut off in the commit"],
)
async def test_a_write_that_postgres_fails_gets_a_true_answer_and_leaves_nothing(
    server_settings, fault, mend, words
):
    async with DirectClub(server_settings) as club:
        ana = club.member("Ana")
        await ana.balance()
        before = counts(club)
        club.sql(text(fault))
        reply = await ana.asks(Typed("/rocket new bid:50"), key="same")
        assert (words in reply.message.text, reply.storage_down, counts(club)) == (True, True, before)
        club.sql(text(mend))
        await ana.asks(Typed("/rocket new bid:50"), key="same")
        assert await ana.balance() == 950


@pytest.mark.logs_errors
async def test_while_sqlite_is_full_players_are_told_to_try_again_and_nothing_half_happens(settings):
    async with DirectClub(settings) as club:
        ana, ben = club.members("Ana", "Ben")
        await club.manager().says("/admin set give_wait 0s")
        await ben.balance()
        club.limit_pages(1)
        for given in range(1000):  # noqa: B007
            club.clock.advance(1)
            if refusal := (await ana.says("/give Ben 1")).refusal:
                break
        assert (refusal, await club.audit()) == ("try_again", [])
        club.limit_pages(1_000_000)
        await ana.says("/give Ben 1")
        assert (await ana.balance(), await ben.balance()) == (999 - given, 1001 + given)


async def test_a_worker_that_freezes_with_a_lock_does_not_hold_up_the_others(server_settings, monkeypatch):
    url = database.database_url(revealed(server_settings.database_url), None)
    async with DirectClub(server_settings) as club:
        await club.member("Ana").balance()
        monkeypatch.setattr(database, "FROZEN_SECONDS", 0.5)
        frozen = database.connect(url, writing=True).raw_connection()
        try:
            frozen.driver_connection.execute("UPDATE account SET balance = balance")
            assert (await asyncio.wait_for(club.member("Ana").says("/daily"), 60)).data == {"balance": 1100}
        finally:
            frozen.invalidate()


async def test_a_move_that_waits_for_a_lock_holds_no_heartbeat_that_other_workers_need(
    apps, clock, server_settings
):
    store, other = (app.services.store for app in apps[:2])
    beat = Beat(Connection("telegram"), int(clock.now()))
    await store.run(beat)
    with psycopg.connect(revealed(server_settings.database_url)) as rival:
        rival.execute("LOCK TABLE receipt")
        change = Change(receipts=[Receipt("key", b"", None)])
        beating, moving = asyncio.create_task(store.run(beat)), asyncio.create_task(store.commit(change))
        await eventually(lambda: rival.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchall())
        await asyncio.wait_for(other.run(beat), 60)
        assert not moving.done()
    await asyncio.gather(beating, moving)
