"""A kept statement gives what SQLAlchemy would."""

import sqlite3

import pytest
from sqlalchemy import bindparam, event, select
from sqlalchemy.exc import IntegrityError

from storage.sql.bulk import insert_all
from storage.sql.kept import Kept
from storage.sql.tables import Row, cards

FIND = Kept(
    select(cards)
    .where(cards.c.ref.in_(bindparam("refs", expanding=True)), cards.c.channel.in_(["a", "b"]))
    .order_by(cards.c.ref)
    .limit(bindparam("limit"))
)


def card(number):
    return {
        "ref": f"m{number}",
        "channel": "a",
        "message": "%s?",
        "rev": number,
        "has_picture": number % 2 == 0,
    }


async def test_lists_of_any_length_defaults_and_flags(stored):
    with stored.app.services.store.writer.begin() as connection:
        insert_all(cards, [card(number) for number in range(600)], connection)
        for length in (0, 1, 2, 3, 5, 256, 257, 513, 700):
            values = {"refs": [f"m{number}" for number in range(length)], "limit": 550}
            rows = FIND.rows(values, connection)
            usual = connection.execute(FIND.statement, values).all()
            assert len(rows) == min(length, 550)
            assert [repr(row._asdict()) for row in rows] == [repr(row._asdict()) for row in usual]
        connection.rollback()


async def test_an_error_is_sqlalchemys_and_holds_no_value(stored):
    with pytest.raises(IntegrityError) as raised, stored.app.services.store.writer.begin() as connection:
        insert_all(cards, [card(1), card(1)], connection)
    assert "%s?" not in str(raised.value)


@pytest.mark.no_shortcuts
async def test_sqlite_compiles_nothing_again_for_a_game_that_it_has_seen(never_slow, console):
    ana, ben = console.members("ana", "ben")

    async def race():
        match = (await ana.says("/rocket new")).data["id"]
        assert (await ben.says(f"/rocket join 70 40 match:{match}")).refusal is None
        for line in (f"/rocket start 60 30 match:{match}", "/games", "/top rocket"):
            assert (await ana.says(line)).refusal is None

    store, compiled = console.app.services.store, set()
    store._on_loop.close()
    for engine in (store.reader, store.writer):
        engine.dispose()

        @event.listens_for(engine, "connect")
        def watch(driver, record):
            # SQLite asks this about each table as it compiles a statement, and never as it runs one.
            driver.set_authorizer(lambda action, table, *rest: compiled.add(table) or sqlite3.SQLITE_OK)

    await race()
    assert "listing" in compiled
    for _ in range(12):  # Each connection compiles for itself, and they take turns.
        compiled.clear()
        await race()
        if compiled.isdisjoint(Row.metadata.tables):
            return
    pytest.fail(f"Statements about these are still being compiled: {compiled}")
