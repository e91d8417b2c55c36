"""On PostgreSQL a press takes few trips and reads few rows, however many other chats there are."""

import pytest
from psycopg.pq import TransactionStatus
from sqlalchemy import delete, event, text

from core.store.reads import Balance, NextDue
from storage.sql import tables
from storage.sql.bulk import insert_all
from tests.clubs.console import ConsoleClub

OTHERS, FEW_ROWS = 4000, 400
ROWS_READ = """
    SELECT sum(pg_stat_get_xact_tuples_returned(oid))
    FROM pg_class WHERE relnamespace = 'public'::regnamespace
"""


def stranger(key):
    """The rows of someone who has a hall to themselves."""
    on, named = {"platform": "console"}, {"name": key, "name_key": key, "active_at": 0}
    machine = {"rules": "member", "version": 1, "rev": 1, "stamp": "", "blob": b""}
    return {
        tables.chats: {**on, "id": key, "hall": key, "key": key, "route": 0},
        tables.channels: {**on, "id": key, "hall": key, "chat": key, "room": ""},
        tables.identities: {**on, "id": key, "player": key, "channel": key},
        tables.presences: {**named, "hall": key, "player": key},
        tables.attendances: {**on, "account": key, "chat": key, "handle": key, "active_at": 0},
        tables.machines: {**machine, "ref": f"member:{key}.{key}", "hall": key},
    }


def rows_read_by_statement(store):
    """A mapping that notes the most rows which each statement has read, in tables and their indexes."""
    most = {}

    def so_far(cursor):
        return cursor.connection.execute(ROWS_READ).fetchone()[0]

    def before(connection, cursor, *rest):
        connection.info["rows"] = so_far(cursor)

    def after(connection, cursor, sql, *rest):
        most[sql] = max(most.get(sql, 0), so_far(cursor) - connection.info["rows"])

    for engine in (store.reader, store.writer):
        event.listen(engine, "before_cursor_execute", before)
        event.listen(engine, "after_cursor_execute", after)
    return most


@pytest.mark.parametrize(("has_statistics", "most"), [(True, FEW_ROWS), (False, OTHERS + FEW_ROWS)])
async def test_a_race_reads_few_rows_and_at_worst_one_table_once(server_settings, has_statistics, most):
    async with ConsoleClub(server_settings) as club:
        store, (ana, ben) = club.app.services.store, club.members("ana", "ben")
        others = [stranger(f"other{number}") for number in range(OTHERS)]
        with store.writer.begin() as connection:
            for table in others[0]:
                insert_all(table, [each[table] for each in others], connection)
            if has_statistics:
                connection.execute(text("ANALYZE"))
        store._quick_reader = store.reader  # The counts hold only within a transaction.
        read = rows_read_by_statement(store)
        for _ in range(5):  # A statement that has run ten times may get a plan for any values.
            match = (await ana.says("/rocket new bid:1")).data["id"]
            assert (await ben.says(f"/rocket join 70 40 match:{match}")).refusal is None
            assert (await ana.says(f"/rocket start 60 30 match:{match}")).refusal is None
        assert max(read.values()) > 0
        assert {sql: rows for sql, rows in read.items() if rows > most} == {}
        club.sql(delete(tables.machines).where(tables.machines.c.stamp == ""))  # They would fail the audit.


async def test_a_quick_read_opens_no_transaction_and_a_later_long_one_does(server_settings):
    async with ConsoleClub(server_settings) as club:
        store, states = club.app.services.store, []

        @event.listens_for(store.reader, "after_cursor_execute")
        def note(connection, cursor, *rest):
            states.append(cursor.connection.info.transaction_status)

        assert await store.read(Balance("nobody")) == 0
        await store.read(NextDue(0))
        assert (states[0], states[-1]) == (TransactionStatus.IDLE, TransactionStatus.INTRANS)
        with store.reader.connect() as connection:
            assert connection.scalar(text("SHOW transaction_isolation")) == "repeatable read"
