"""What a match adds to the store and to a backup, and what a large store costs: `python -m
tests.bench.disk`.
"""

import asyncio
import sqlite3
import statistics
import time
from contextlib import closing

from bots.app import back_up, open_app, restore
from core.engine.clock import SystemClock
from storage.admin.daily_backups import make_if_due
from tests.bench.load import crowd
from tests.bench.report import Row
from tests.bench.stores import fresh_stores
from tests.clubs import ConsoleClub
from tests.clubs.club import DAY

MATCHES, LARGE_BYTES = 100, 250 * 10**6
DUEL_ROUNDS, FIGHT_TURNS = 5, 10


def unwatched(done, total):
    pass


async def says(player, line):
    answer = await player.says(line)
    assert answer.refusal is None, (line, answer.text)
    return answer.data


async def race(ana, ben, cy):
    match = (await says(ana, "/rocket new bid:1"))["id"]
    for player in (ben, cy):
        await says(player, f"/rocket join 70 40 match:{match}")
    await says(ana, f"/rocket start 60 30 match:{match}")


async def duel(ana, ben, cy):
    match = (await says(ana, "/shootout duel stake:1"))["id"]
    await says(ben, f"/shootout join match:{match}")
    for _ in range(DUEL_ROUNDS):
        for player in (ana, ben):
            await player.says(f"/shootout kick curler-left match:{match}")  # It may be decided by now.
            await player.says(f"/shootout keep read match:{match}")
    await ana.says(f"/shootout forfeit match:{match}")


async def fight(ana, ben, cy):
    match = (await says(ana, "/showdown new stake:1"))["id"]
    await says(ben, f"/showdown join match:{match}")
    for _ in range(FIGHT_TURNS):
        await says(ana, f"/showdown plan plan:3b:ahead_left match:{match}")
        await says(ben, f"/showdown plan plan:pass match:{match}")
    await ben.says(f"/showdown surrender match:{match}")


async def sizes(club, name):
    """The bytes of the store's pages in use and of a backup, once requests' receipts have been cleared."""
    await club.wait(4 * DAY)
    await club.app.scheduler.prune()
    copy = club.settings.folder / name
    back_up(club.settings, copy, unwatched)
    with club.app.services.store.reader.begin() as connection:
        pages, free, page_bytes = (
            connection.exec_driver_sql(f"PRAGMA {each}").scalar()
            for each in ("page_count", "freelist_count", "page_size")
        )
    return (pages - free) * page_bytes, copy.stat().st_size


async def added_by(play, settings):
    async with ConsoleClub(settings) as club:
        players = club.members("ana", "ben", "cy")
        for _ in range(20):  # Until the console's own memory of recent messages is full.
            await play(*players)
        before = await sizes(club, "before")
        for _ in range(MATCHES):
            await play(*players)
        after = await sizes(club, "after")
    return [(new - old) / MATCHES for old, new in zip(before, after, strict=True)]


def enlarge(path):
    """Copy the matches and their journals under other ids, until the store is large."""
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        while (size := path.stat().st_size) < LARGE_BYTES:
            for table in ("machine", "journal"):
                rest = ", ".join(
                    row[1] for row in database.execute(f"PRAGMA table_info({table})").fetchall()[1:]
                )
                database.execute(
                    f"INSERT INTO {table} SELECT ref || '-{size}', {rest} FROM {table} "
                    "WHERE ref LIKE 'match:%' AND ref NOT LIKE '%-%'"
                )
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return size


async def answer_times(player, is_done):
    times = []
    while not is_done(times):
        began = time.perf_counter()
        await anext(player)
        times.append(time.perf_counter() - began)
        await asyncio.sleep(0.02)
    return f"median {statistics.median(times) * 1000:.0f} ms, slowest {max(times) * 1000:.0f}"


async def large_store(settings, elsewhere):
    what = f"a store of {enlarge(settings.folder / 'playhall.db') / 10**6:.0f} MB"
    began = time.perf_counter()
    async with open_app(settings, SystemClock()):
        rows = [Row(f"Checking and opening {what}", f"{time.perf_counter() - began:.1f} s")]
    async with crowd(settings) as people:
        [player] = await people.seat(1)
        quiet = await answer_times(player, lambda times: len(times) == 300)
        began, making = time.perf_counter(), asyncio.create_task(make_if_due(settings.folder, time.time()))
        busy = await answer_times(player, lambda times: making.done())
        rows.append(Row("Its daily backup", f"{time.perf_counter() - began:.0f} s"))
        rows.append(Row("A move meanwhile", busy, f"before: {quiet}"))
    began = time.perf_counter()
    restore(elsewhere, making.result(), unwatched)
    return [*rows, Row("Restoring it", f"{time.perf_counter() - began:.0f} s")]


def measure():
    games = {
        "A race of three": race,
        f"A duel of {DUEL_ROUNDS} rounds": duel,
        f"A fight of {FIGHT_TURNS} turns": fight,
    }
    with fresh_stores("sqlite") as fresh:
        for name, play in games.items():
            settings = fresh()
            stored, packed = asyncio.run(added_by(play, settings))
            yield Row(name, f"{stored / 1000:.1f} KB of store, {packed / 1000:.1f} KB of backup")
        yield from asyncio.run(large_store(settings, fresh()))


if __name__ == "__main__":
    for row in measure():
        print(row, flush=True)
