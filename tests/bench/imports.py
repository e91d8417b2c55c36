"""Times the real `playhall import`, and kills it half-way: `python -m tests.bench.imports`."""

import argparse
import asyncio
import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

from tests.command import PLAYHALL

PAID = "SELECT count(*), total(amount) FROM posting WHERE reason = 'import' AND account LIKE 'wallet%'"


def account(number):
    return str(510_000_000_000_000_001 + 7919 * number)


async def add_members(data, count):
    """Straight into the directory, since opening so many wallets would take far longer than the import."""
    from bots.settings.model import Settings
    from storage.sql import tables
    from tests.clubs import DirectClub

    async with DirectClub(Settings(data=data, _env_file=None), start=int(time.time())) as club:
        await club.manager().balance()
        [(hall,)] = club.sql(tables.chats.select().with_only_columns(tables.chats.c.hall))
        players = {account(n): club.app.services.entropy.id() for n in range(count)}
        rows = {
            tables.identities: [
                {"platform": "discord", "id": each, "player": player} for each, player in players.items()
            ],
            tables.presences: [
                {"hall": hall, "player": player, "name": player, "name_key": player, "active_at": 0}
                for player in players.values()
            ],
        }
        with club.app.services.store.writer.begin() as connection:
            for table, values in rows.items():
                connection.execute(table.insert(), values)


def prepare(folder, rows, wallets):
    asyncio.run(add_members(folder / "blank", wallets))
    users = {
        account(n): {"balance": n + 1, "created_at": 1750000000, "name": f"member {n}"} for n in range(rows)
    }
    bank = {"384734293238749": {"GLOBAL": {"is_global": True}, "USER": users}}
    (folder / "red.json").write_text(json.dumps(bank))
    lines = (f"{account(n)},member {n},{n + 1}\n" for n in range(rows))
    (folder / "sheet.csv").write_text("id,name,balance\n" + "".join(lines))


def sql(data, query):
    with closing(sqlite3.connect(data / "playhall.db")) as database:
        return database.execute(query).fetchone()


def start(*arguments):
    return subprocess.Popen([PLAYHALL, *map(str, arguments)], stdout=subprocess.DEVNULL)


def measure(name, *arguments):
    began, process = time.monotonic(), start(*arguments)
    _, status, used = os.wait4(process.pid, 0)
    assert status == 0, name
    seconds, cpu = time.monotonic() - began, used.ru_utime + used.ru_stime
    print(f"{name}: {seconds:.1f} s, {cpu:.1f} s of CPU, {used.ru_maxrss / 1024:.0f} MB", flush=True)


def kill_when(data, query, least, *arguments):
    process = start(*arguments)
    while sql(data, query)[0] < least:
        assert process.poll() is None, "it ended first"
        time.sleep(0.05)
    process.kill()
    process.wait()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--wallets", type=int, default=10_000, help="how many of them have played")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, numbers = Path(name), range(options.rows)
        blank, red, sheet = folder / "blank", folder / "red.json", folder / "sheet.csv"
        with ProcessPoolExecutor(1) as apart:  # A child's peak memory starts from its parent's.
            apart.submit(prepare, folder, options.rows, options.wallets).result()
        stages = {
            "a Red bank": (red, None, 0),
            "a CSV": (sheet, None, 0),
            "killed while reading": (sheet, "SELECT count(*) FROM offer", options.rows // 2),
            "killed once confirmed": (sheet, "SELECT count(*) FROM imported", options.rows // 2),
            "killed while paying": (sheet, PAID, options.wallets // 2),
        }
        for stage, (file, query, least) in stages.items():
            data = shutil.copytree(blank, folder / stage)
            command = ("import", file, "--data", data, "--yes")
            if query:
                kill_when(data, query, least, *command)
                print(f"{stage}: {sql(data, PAID)[0]:,} wallets were paid")
                measure("  audit", "audit", "--data", data)
            measure("  run again" if query else stage, *command)
            assert sql(data, "SELECT count(*), sum(amount) FROM imported") == (
                len(numbers),
                sum(numbers) + len(numbers),
            )
            assert sql(data, PAID) == (options.wallets, sum(range(options.wallets + 1)))
            measure("  audit", "audit", "--data", data)
            shutil.rmtree(data)


if __name__ == "__main__":
    main()
