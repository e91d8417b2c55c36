"""Fills a SQLite store with showdowns in their first turn, in the halls that the benchmarks play in.

The rules open a thousand. The rest are copies of their rows, each with its own id and players and sealed
afresh, since the rules would take too long over a million. The players have no wallets.
"""

import asyncio
import os
import random
import sqlite3
from contextlib import closing

from core.engine.audit import _page_faults
from core.engine.journal import Snapshot
from core.engine.transaction import Transaction
from core.machines.ids import ALPHABET, LETTERS, MATCH_ID_LENGTH
from core.machines.machine import Move
from core.matches.match import match_ref
from core.store.port import Stored
from core.store.reads import Histories
from storage.data_folder import DATABASE_FILE
from tests.bench.load import HALLS, crowd

ORIGINALS, SAMPLES = 1000, 50
FIND_BY = {"machine": "ref", "journal": "ref", "timer": "owner", "listing": "ref"}


def match_ids(count):
    """In order, and spread over all ids, so that new matches fall among them in every index."""
    letters, alphabet = sorted(LETTERS), sorted(ALPHABET)
    for number in sorted(
        random.Random(1).sample(range(len(letters) * len(alphabet) ** (MATCH_ID_LENGTH - 1)), count)
    ):
        tail = ""
        for _ in range(MATCH_ID_LENGTH - 1):
            number, digit = divmod(number, len(alphabet))
            tail = alphabet[digit] + tail
        yield letters[number] + tail


async def open_originals(settings, names):
    """Returns the vault that sealed them."""
    async with crowd(settings) as people:
        services = people.app.services
        halls = [(await people.says("x", "/admin set public on", hall)).data["hall"] for hall in range(HALLS)]
        draft = Transaction(services.codec, int(services.clock.now()))
        for number, name in enumerate(names):
            new = Snapshot(match_ref(name), halls[number % HALLS], services.registry.newest("showdown"))
            args = {"channel": "", "seconds": 86400, "players": [f"{name}-one", f"{name}-two"]}
            draft.apply(new, Move("open", args=args, creates="showdown", secret=services.entropy.secret()))
        await services.store.commit(draft.change())
        return services.vault


class Original:
    """One match's rows, to copy under other names. Its players' names begin with its own."""

    def __init__(self, database, vault, name):
        self._vault, self._name, self._ref = vault, name, match_ref(name)
        ref = str(self._ref)
        [self._machine], [self._entry], self._timers, self._listings = (
            list(map(dict, database.execute(f"SELECT * FROM {table} WHERE {column} = ?", [ref])))
            for table, column in FIND_BY.items()
        )
        self._state = vault.unpack(self._machine["blob"], ref)
        self._move = vault.unpack(self._entry["blob"], f"{ref}#1")

    def copy(self, name):
        """Its rows for each table."""
        ref, players = str(match_ref(name)), (f'"{self._name}-'.encode(), f'"{name}-'.encode())
        state = self._vault.pack(self._state.replace(*players), ref)
        stamp = Stored(self._ref, "", "", 0, 1, state).stamp
        move = self._vault.pack(self._move.replace(*players), f"{ref}#1")
        return (
            [self._machine | {"ref": ref, "blob": state, "stamp": stamp}],
            [self._entry | {"ref": ref, "blob": move}],
            [
                row | {"id": row["id"].replace(row["owner"], ref), "owner": ref, "target": ref}
                for row in self._timers
            ],
            [
                row | {"id": None, "ref": ref, "player": row["player"].replace(self._name, name)}
                for row in self._listings
            ],
        )


def write_copies(path, vault, original_names, names):
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        database.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-200000")
        originals = [Original(database, vault, name) for name in original_names]
        for first in range(0, len(names), len(originals)):
            copies = map(Original.copy, originals, names[first : first + len(originals)])
            for table, each_copy in zip(FIND_BY, zip(*copies, strict=True), strict=True):
                rows = [tuple(row.values()) for rows in each_copy for row in rows]
                database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
        database.commit()
        database.execute("PRAGMA journal_mode=WAL")
    with path.open("rb") as file:
        os.fsync(file.fileno())  # Or the disk would still be busy with it while moves are timed.


async def check_sample(settings, names):
    """Some pass the audit, which replays their journals, and the engine loads them as live."""
    async with crowd(settings) as people:
        services = people.app.services
        for name in random.Random(1).sample(names[:-1], SAMPLES):
            [history] = await services.store.read(Histories(match_ref(name), 1))
            assert _page_faults([history], services.codec) == []
            assert (await services.engine.current(history.stored.hall, history.stored.ref)).is_live


def fill(settings, count):
    names = list(match_ids(count))
    originals = names[:: count // ORIGINALS]
    vault = asyncio.run(open_originals(settings, originals))
    write_copies(settings.folder / DATABASE_FILE, vault, originals, sorted(set(names) - set(originals)))
    asyncio.run(check_sample(settings, names))
