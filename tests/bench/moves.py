"""Mixed game moves, beside two other ways of writing the very rows that those moves wrote."""

import asyncio
import sqlite3
import time
from contextlib import closing
from statistics import median

from sqlalchemy import URL, delete, event
from sqlalchemy.ext.asyncio import create_async_engine
from sqlmodel.ext.asyncio.session import AsyncSession

from core.machines import ledger
from storage.repos.commits import commit_group, is_written
from storage.repos.outbox import _values as notice_values
from storage.repos.timers import timer_values
from storage.sql import tables
from storage.sql.bulk import fields_of
from storage.sql.connections import connect
from tests.bench.load import crowd, rate
from tests.bench.report import RUNS, Row, at_least, spread
from tests.bench.statements import noting_writes
from tests.bench.stores import fresh_stores

PLAYERS, MOVES_EACH = 200, 25  # As many as a table takes to play each game once.
PLAIN_MOVES, A_COMMIT = 1000, 50


def copy_of(path, name):
    copy = path.with_name(name)
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)
    return copy


async def ours(settings):
    """The rate; then, of as many more moves, a copy of the store from before them and their changes.

    Those are not the ones timed, since keeping every change gives the garbage collector more to do.
    """
    async with crowd(settings) as people:
        players, changes = await people.seat(PLAYERS), []
        await rate(players, 5)
        own = await rate(players, MOVES_EACH)
        before = copy_of(settings.folder / "playhall.db", "before.db")
        people.app.services.engine.on_commit.append(changes.append)
        await rate(players, MOVES_EACH)
        return own, before, changes


async def plain(path, changes):
    """A session and a commit for each move, and no time spent on commands, rules, Redis or tallies."""
    engine = create_async_engine(f"sqlite+aiosqlite:///{path}")

    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection, record):
        for pragma in ("journal_mode=WAL", "synchronous=FULL"):
            connection.cursor().execute(f"PRAGMA {pragma}")

    began = time.perf_counter()
    for change in changes:
        async with AsyncSession(engine) as session:
            for write in change.writes:
                await write_plainly(session, write)
            for row, transfers in change.journal:
                session.add(tables.Journal(**fields_of(row) | {"ref": str(row.ref)}))
                for each in transfers:
                    await post_plainly(session, row, each)
            session.add_all(tables.Receipt(**fields_of(each)) for each in change.receipts)
            session.add_all(tables.Notice(**notice_values(each)) for each in change.notices)
            await session.commit()
    elapsed = time.perf_counter() - began
    await engine.dispose()
    return len(changes) / elapsed


async def write_plainly(session, write):
    stored, ref = write.stored, str(write.stored.ref)
    row = await session.get(tables.Machine, ref) or tables.Machine(
        ref=ref, hall=stored.hall, rules=stored.rules, version=stored.version
    )
    row.rev, row.stamp, row.blob, row.watched_since = (
        stored.rev,
        stored.stamp,
        stored.blob,
        stored.watched_since,
    )
    session.add(row)
    if write.outages_known_until:
        await session.exec(delete(tables.Timer).filter_by(owner=ref))
    for old in write.unlisted:
        await session.exec(
            delete(tables.Listing).filter_by(ref=ref, board=old.board, tag=old.tag, player=old.player)
        )
    session.add_all(tables.Timer(**timer_values(each)) for each in write.timers)
    session.add_all(tables.Listing(ref=ref, hall=stored.hall, **fields_of(each)) for each in write.listed)


async def post_plainly(session, row, transfer):
    sides = (
        (transfer.source, transfer.target, -transfer.amount),
        (transfer.target, transfer.source, transfer.amount),
    )
    for name, other, amount in sides:
        account = await session.get(tables.Account, name) or tables.Account(
            id=name, hall=ledger.hall_of(name), kind=ledger.kind_of(name), balance=0
        )
        account.balance += amount
        posted = {"amount": amount, "balance": account.balance, "reason": transfer.reason}
        session.add_all(
            [
                account,
                tables.Posting(account=name, other=other, ref=str(row.ref), rev=row.rev, at=row.at, **posted),
            ]
        )


def floor(path, changes):
    """Our own statements for 50 moves at a time are noted first, and then only replayed."""
    noted, commits = copy_of(path, "noted.db"), []
    noting = connect(URL.create("sqlite", database=str(noted)), writing=True)
    factory = noting_writes(lambda statement, rows: commits[-1].append((statement, rows)))

    @event.listens_for(noting, "do_connect")
    def use_factory(dialect, record, arguments, options):
        options["factory"] = factory

    for first in range(0, len(changes), A_COMMIT):
        commits.append([])
        with noting.begin() as connection:
            left = changes[first : first + A_COMMIT]
            while left:  # A second move on one machine must wait for the next group.
                again = [
                    each
                    for each, verdict in zip(left, commit_group(left, connection), strict=True)
                    if not is_written(verdict)
                ]
                assert len(again) < len(left)
                left = again
    noting.dispose()
    with closing(sqlite3.connect(copy_of(path, "floor.db"))) as database:
        database.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL")
        began = time.perf_counter()
        for statements in commits:
            with database:
                for statement, rows in statements:
                    database.executemany(statement, rows)
        elapsed = time.perf_counter() - began
    assert contents(noted) == contents(path.with_name("floor.db")), "Some statements were not noted."
    return len(changes) / elapsed


def contents(path):
    with closing(sqlite3.connect(path)) as database:
        return {name: set(database.execute(f"SELECT * FROM {name}")) for name in tables.Row.metadata.tables}


def run():
    with fresh_stores("sqlite") as fresh:
        own, before, changes = asyncio.run(ours(fresh()))
        usual = asyncio.run(plain(copy_of(before, "plain.db"), changes[:PLAIN_MOVES]))
        return own, usual, floor(before, changes)


def measure(runs=RUNS):
    own, usual, bare = zip(*(run() for _ in range(runs)), strict=True)

    def beside(name, rates, reach):
        ratio = median(own) / median(rates)
        figure, baseline = (spread(each, ",.0f", "a second") for each in (own, rates))
        return Row("Mixed game moves", figure, f"{name}: {baseline}", ratio, *at_least(ratio, reach))

    return [beside("SQLModel on aiosqlite", usual, 7), beside("bare sqlite3", bare, 0.18)]
