# ruff: noqa: ASYNC240  # Nothing waits on the loop while these tests touch their files.
"""The commands, given a damaged store, a file that is far too large, or text that a terminal would obey."""

import gzip
import json
import logging
import re
import sys
import tracemalloc
from pathlib import Path
from random import Random

import pytest
from sqlalchemy import insert, select

from bots.app import back_up, open_app, restore
from bots.cli.logs import start_logging
from bots.settings.model import Settings
from core.engine.clock import SystemClock
from core.matches import record
from core.store.port import DiskFull, StorageDown
from storage.admin import backups
from storage.sql import tables
from tests.paths import RELEASED
from tests.storage.test_backups import unwatched
from tests.storage.test_damage import DAMAGE, LOSSES, play, run_sql

MIB, KEY = 2**20, "00" * 32
HEADER = gzip.decompress((RELEASED / "format_1/store.backup").read_bytes()).partition(b"\n")[0] + b"\n"
ROCKET = json.loads((RELEASED / "v0_1/rocket.record.json").read_bytes())
UNRULY = "\x1b[2J\x9b\x07\r\nOK: forged\u202e\ud800[bold red]x[/]"


@pytest.fixture(autouse=True)
def key_and_logging(monkeypatch, no_real_settings):
    monkeypatch.setenv("PLAYHALL_KEY", KEY)
    monkeypatch.setenv("PLAYHALL_DATA", "data")
    monkeypatch.setattr(logging.root, "handlers", logging.root.handlers[:])
    monkeypatch.setattr(logging.root, "level", logging.root.level)
    monkeypatch.setattr("sys.excepthook", sys.excepthook)


@pytest.mark.parametrize("harm", ["missing", "a page", "half gone", "not a database"])
async def test_every_command_names_a_harmed_store(playhall, telegram, monkeypatch, harm):
    await play(Settings())
    (LOSSES | DAMAGE)[harm](Path("data/playhall.db"))
    monkeypatch.setenv("TELEGRAM_TOKEN", telegram.token)
    # Only the main thread may take signals.
    monkeypatch.setattr("asyncio.SelectorEventLoop.add_signal_handler", lambda *args: None)
    for command in (["doctor"], ["audit"], ["backup", "copy"], ["console"], ["serve"], []):
        status, output = await playhall(*command)
        assert re.search(r"playhall.db is (damaged|missing).*`playhall restore FILE", output, re.S), output
        assert status == (1 if command == ["doctor"] else 2)


def padded(content):
    """Gzipped, after enough of what does not pack that its ratio is no reason to refuse it."""
    return gzip.compress(b"") * 50_000 + gzip.compress(content, 1)


def rows(count):
    return (
        json.dumps(
            {"table": "spending", "columns": ["key", "until"], "rows": [["k" * 2000, 1]] * count}
        ).encode()
        + b"\n"
    )


ENDLESS = gzip.compress(HEADER.replace(b'"rows":{', b'"rows":{"x":999999999,'))
TOO_MUCH = {
    "zeros": (lambda: gzip.compress(bytes(MIB)) * 4096, "over 100 times its size"),
    "one endless line": (lambda: ENDLESS + gzip.compress(b"a" * MIB) * 4096, "over 100 times its size"),
    "endless rows": (lambda: ENDLESS + gzip.compress(rows(500)) * 4096, "over 100 times its size"),
    "deep": (lambda: gzip.compress(b"[" * 200_000), "nested more than 32|not a whole"),
    "many values": (lambda: padded(b"[" + b"[]," * 1_100_000), "over (2,000,000|250,000) values"),
}


async def measured(playhall, command):
    """The command's status and output, and the most memory that it took."""
    await playhall(command, "nothing")  # Its imports are not what is measured.
    tracemalloc.start()
    try:
        status, output = await playhall(command, "file")
        reserved = record.MOST_BYTES if command == "verify" else 0  # To read into, and mostly never touched.
        return status, output, tracemalloc.get_traced_memory()[1] - reserved
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("command", ["verify", "restore"])
@pytest.mark.parametrize("kind", TOO_MUCH)
async def test_a_file_that_would_take_gigabytes_is_refused_in_little_memory(playhall, command, kind):
    content, words = TOO_MUCH[kind]
    Path("file").write_bytes(content())
    status, output, peak = await measured(playhall, command)
    assert (status, bool(re.search(words, output)), peak < 30 * MIB) == (2, True, True), (output, peak)


async def test_a_record_with_a_fault_in_every_key_is_refused(playhall):
    Path("file").write_text(json.dumps(ROCKET | dict.fromkeys(map(str, range(50_000)))))
    status, output = await playhall("verify", "file")
    assert (status, "over 50,000 keys" in output) == (2, True)


async def test_a_record_with_a_fault_in_every_move_costs_only_the_first(playhall):
    Path("file").write_text(json.dumps(ROCKET | {"moves": [{}] * 20_000}))
    status, output, peak = await measured(playhall, "verify")
    assert (status, "moves.0.rev" in output, peak < 30 * MIB) == (1, True, True)


async def test_a_line_past_the_limit_is_refused_however_it_packs(playhall):
    Path("file").write_bytes(padded(HEADER + b"a" * 65 * MIB))
    status, output = await playhall("restore", "file")
    assert (status, "a line of over 64 MiB" in output) == (2, True)


@pytest.mark.parametrize(
    "line",
    [
        {"table": "spending", "columns": ["key", "until"], "rows": []},
        {"table": "spending", "columns": ["key", "until"], "rows": [[["k"], 1]]},
        {"table": "spending", "columns": ["id", "key", "until"], "rows": [[10**30, "k", 1]]},
        {"table": "spending", "columns": ["key", "until"], "rows": [["k", "soon"]]},
        {"table": "spending", "columns": ["key", "until"], "rows": [["\ud800", 1]]},
        {"table": "note", "columns": ["key", "value"], "rows": [["k", 5]]},
        [],
    ],
)
async def test_a_line_that_no_backup_has_restores_nothing(playhall, line):
    header = json.loads(HEADER) | {"rows": {"spending": 1}}
    Path("file").write_bytes(gzip.compress(f"{json.dumps(header)}\n{json.dumps(line)}\n".encode()))
    status, output = await playhall("restore", "file")
    assert (status, "not a whole Playhall backup" in output) == (2, True)
    Path("file").write_bytes(gzip.compress(f"{json.dumps(header)}\n".encode() + rows(1)))
    assert (await playhall("restore", "file"))[0] == 0


async def test_a_store_with_more_in_500_rows_than_a_line_may_hold_still_restores(monkeypatch):
    monkeypatch.setattr(backups, "MOST_LINE_BYTES", 2 * MIB)
    random, asked = Random(1), select(tables.receipts).order_by(tables.receipts.c.key)
    kept = [(f"{each:03}", random.randbytes(20_000), None) for each in range(300)]
    async with open_app(Settings(), SystemClock()) as app:
        with app.services.store.writer.begin() as connection:
            connection.execute(insert(tables.receipts).values(kept))
    back_up(Settings(), Path("copy"), unwatched)
    restore(Settings(data="new"), Path("copy"), unwatched)
    async with open_app(Settings(data="new"), SystemClock()) as app:
        with app.services.store.reader.begin() as connection:
            assert connection.execute(asked).all() == kept


def assert_is_text(output):
    assert all(each.isprintable() for each in output.split("\n")), repr(output)
    assert ("[bold red]x[/]" in output, "\nOK: forged" in output) == (True, False), output


@pytest.mark.parametrize(
    "change",
    [
        {"game": UNRULY},
        {"names": {UNRULY: 1}},
        {"view": ROCKET["view"] | {UNRULY: 1}},
    ],
    ids=["game", "name", "key"],
)
async def test_verify_prints_a_records_text_as_text(playhall, change):
    Path("file").write_text(json.dumps(ROCKET | change).replace("\\ud800", ""))
    status, output = await playhall("verify", "file")
    assert status
    assert_is_text(output)


async def test_a_record_that_verifies_has_its_id_printed_as_text(playhall, monkeypatch):
    monkeypatch.setattr(
        "bots.cli.commands.verify_file", lambda *args: record.Verified(UNRULY * 999, "rocket", 1, [])
    )
    status, output = await playhall("verify", "file")
    assert (status, len(output) < 2200) == (0, True)
    assert_is_text(output)


async def test_restore_prints_nothing_of_a_backups_text_and_its_name_as_text(playhall):
    name = Path(UNRULY.replace("\ud800", "").replace("\n", ""))
    name.parent.mkdir()
    name.write_bytes(gzip.compress(json.dumps(json.loads(HEADER) | {"schema": UNRULY}).encode()))
    status, output = await playhall("restore", name)
    assert (status, "not a whole" in output) == (2, True)
    assert_is_text(output)


async def test_audit_and_doctor_print_a_stores_text_as_text(playhall):
    await play(Settings())
    unruly = UNRULY.replace("\ud800", "")
    run_sql("data/playhall.db", f"INSERT INTO account VALUES ('{unruly}', 'h', 'house', 5, NULL, NULL)")
    status, output = await playhall("audit")
    assert status == 1
    assert_is_text(output)
    run_sql("data/playhall.db", f"UPDATE alembic_version SET version_num = '{unruly}'")
    for command in ("doctor", "audit"):
        assert_is_text((await playhall(command))[1])


def test_the_log_keeps_text_as_text_and_does_not_repeat_the_stores_fault(capsys):
    start_logging("INFO", [])
    for error in (DiskFull("full", "Make room."), StorageDown(UNRULY)):
        logging.getLogger("test").warning("Waiting: %s", error)
    [line] = capsys.readouterr().err.splitlines()
    assert_is_text(line)
