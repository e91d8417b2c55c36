"""What the store remembers of SQLite spares it statements, and is never out of date.

`tests/shortcuts/known_rows.py` also checks each such answer in every other test.
"""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from bots.dispatch.requests import Typed
from core.halls.state import hall_ref
from core.machines.machine import Ref
from core.matches.match import match_ref
from core.store.directory import Connection, Person, Place, Visit
from core.store.reads import Names
from core.store.writes import OUTAGE_SECONDS, Beat, Enrol
from storage.crowding import CROWD, LONE_READS
from tests.statements import noted_statements
from tests.waiting import eventually

pytestmark = pytest.mark.no_shortcuts
PLACE = Place("chat", "1")


@pytest.fixture
def store(never_slow, console):
    return console.app.services.store


@pytest.fixture
async def race(console):
    return match_ref(await console.member("ana").opens("/rocket new"))


def enrol(store, name):
    return store.run(Enrol(Person("chat", "7", name), PLACE, 0, Visit("player", "hall", "channel")))


async def name_of(store):
    found = await store.read(Names("hall", ["player", "nobody"], "chat"))
    return [each.name for each in found.values()]


async def test_what_was_read_or_written_is_not_read_again(console, store, race, monkeypatch):
    await enrol(store, "Ana")
    absent = Ref("match", "absent")
    await console.ask("ben", Typed(f"/rocket join 70 40 match:{race.id}"), "key")
    assert (await name_of(store), await store.load(absent)) == (["Ana"], None)

    statements = noted_statements(store, monkeypatch)
    stored, nothing = await store.load_all([race, absent])
    assert (stored.rev, nothing, await name_of(store)) == (2, None, ["Ana"])
    assert [sql for sql, _ in statements if "FROM machine" in sql or "FROM presence" in sql] == []


async def test_a_new_name_shows_at_once(store):
    assert await name_of(store) == []
    for name in ("Ana", "Anna"):
        await enrol(store, name)
        assert await name_of(store) == [name]


async def test_another_processs_commit_shows_from_the_next_turn_of_the_loop(store, settings, race):
    await enrol(store, "Ana")
    assert (await name_of(store), (await store.load(race)).rev) == (["Ana"], 1)
    with closing(sqlite3.connect(settings.folder / "playhall.db")) as other, other:
        other.execute("UPDATE presence SET name = 'Erased'")
        other.execute("DELETE FROM machine WHERE ref = ?", [str(race)])
    await asyncio.sleep(0)
    assert (await name_of(store), await store.load(race)) == (["Erased"], None)


async def test_an_outage_shows_on_a_match_that_is_known(console, store, race):
    line, now = Connection("console"), int(console.app.services.clock.now())
    await store.run(Beat(line, now))
    assert (await store.load(race)).outages == ()
    await store.run(Beat(line, now + 2 * OUTAGE_SECONDS))
    assert (await store.load(race)).outages == ((now, now + 2 * OUTAGE_SECONDS),)


async def test_what_is_read_beside_a_commit_is_not_kept(store, stall_commits):
    await enrol(store, "Ana")
    assert await name_of(store) == ["Ana"]
    reached, disk = stall_commits()
    renaming = asyncio.create_task(enrol(store, "Anna"))
    await eventually(reached.is_set)
    assert await name_of(store) == ["Ana"]
    disk.set()
    await renaming
    assert await name_of(store) == ["Anna"]


async def test_in_a_crowd_known_machines_wait_for_their_batch_too(store, race, monkeypatch):
    monkeypatch.setattr("storage.crowding.CROWD_SECONDS", 600)
    hall = hall_ref((await store.load(race)).hall)
    await asyncio.gather(*(store.load(Ref("match", str(number))) for number in range(LONE_READS + CROWD)))
    statements = noted_statements(store, monkeypatch)
    await asyncio.gather(store.load(race), store.load(hall))
    [(_, values)] = statements
    assert set(values) == {str(race), str(hall)}
