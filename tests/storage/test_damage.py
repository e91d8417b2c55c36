# ruff: noqa: ASYNC240  # Nothing waits on the loop while these tests touch their files.
"""A store that is missing, damaged or out of disk is named with its remedy, and never replaced."""

import re
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import psycopg
import pytest
from aiohttp.test_utils import TestClient, TestServer
from sqlalchemy import text

from bots.app import back_up, inspect_store, open_app, restore
from bots.platforms.web.monitor import make_monitor
from bots.settings.model import BadSettings, Settings, revealed
from core.engine.clock import SystemClock
from core.store.findings import Verdict
from storage import opening
from storage.admin import daily_backups
from storage.sql import faults
from tests.clubs import ConsoleClub, DirectClub
from tests.clubs.club import DAY, START
from tests.storage.test_backups import KEY, unwatched

PAGE = 4096


async def play(settings):
    async with ConsoleClub(settings) as club:
        await club.member("ana").says("/daily")


async def refusal(settings):
    with pytest.raises(BadSettings) as caught:
        async with open_app(settings, SystemClock()):
            pass
    return str(caught.value)


def failures(settings):
    return [f"{each.text} {each.fix}" for each in inspect_store(settings) if each.verdict is Verdict.FAILED]


def contents(folder):
    return {path: path.read_bytes() for path in folder.glob("playhall.db*")}


def overwrite(path, at, content):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(content)


def first_page(path, name):
    with closing(sqlite3.connect(path)) as database:
        [(page,)] = database.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (name,))
    return (page - 1) * PAGE


def spoil_page(path, name="journal"):
    overwrite(path, first_page(path, name), b"\xff" * PAGE)


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def new_database(path):
    path.unlink()
    run_sql(path, "PRAGMA journal_mode=WAL")


LOSSES = {
    "missing": Path.unlink,
    "empty": lambda path: path.write_bytes(b""),
    "a new database": new_database,
}
DAMAGE = {
    "a page": spoil_page,
    "an index's page": lambda path: spoil_page(path, "ix_posting_account_id"),
    "half gone": lambda path: path.write_bytes(path.read_bytes()[: 20 * PAGE]),
    "its last bytes gone": lambda path: path.write_bytes(path.read_bytes()[:-1]),
    "not a database": lambda path: path.write_text("not SQLite" * 999),
    "its header": lambda path: overwrite(path, 44, b"\0\0\0\x09"),
    "its list of tables": lambda path: path.write_bytes(path.read_bytes().replace(b"TABLE", b"T\xffBLE")),
    "no version": lambda path: run_sql(path, "DROP TABLE alembic_version"),
    "emptied": lambda path: run_sql(path, "DELETE FROM note"),
}


@pytest.mark.parametrize("harm", [*LOSSES.values(), *DAMAGE.values()], ids=[*LOSSES, *DAMAGE])
async def test_the_harm_is_named_nothing_is_replaced_and_the_remedy_works(settings, tmp_path, harm):
    await play(settings)
    for day in range(2):
        newest = daily_backups.make(settings.folder, START + day * DAY)["made"]
    harm(settings.folder / "playhall.db")
    before = contents(settings.folder)

    told = await refusal(settings)
    assert re.search(r"playhall.db is (missing|empty)" if harm in LOSSES.values() else "is damaged", told)
    with pytest.raises(BadSettings, match=re.escape(newest)):
        back_up(settings, tmp_path / "copy", unwatched)
    [found] = failures(settings)
    assert (newest in found, contents(settings.folder), list(tmp_path.glob("copy*"))) == (True, before, [])

    _, _, backup, _, folder = shlex.split(re.search("`(.*?)`", told)[1])
    assert backup == newest
    for path in before:
        path.unlink()
    restore(Settings(data=folder), Path(backup), unwatched)
    async with ConsoleClub(settings) as club:
        assert await club.member("ana").balance() == 1100


@pytest.mark.parametrize("sign", ["secret.key", "store.made", "backups"])
async def test_any_one_sign_of_a_store_stops_a_new_one_until_the_folder_is_emptied(settings, sign):
    await play(settings)
    daily_backups.make(settings.folder, START)
    old = settings.folder.rename("old")
    settings.folder.mkdir()
    (old / sign).rename(settings.folder / sign)
    for given in (settings, Settings(data=settings.data, key=KEY)):
        assert re.search(f"is missing, but .*{sign}.* To start afresh", await refusal(given))
    (settings.folder / sign).rename(old / sign)
    await play(settings)


async def test_a_log_that_has_lost_its_file_is_kept(settings):
    await play(settings)
    (settings.folder / "playhall.db").rename(settings.folder / "playhall.db-wal")
    before = contents(settings.folder)
    assert "There is no daily backup here" in await refusal(settings)
    assert contents(settings.folder) == before


@pytest.mark.parametrize("step", ["mark_making", "_write_key", "migrate", "mark_made"])
async def test_a_first_start_that_was_killed_starts_next_time(settings, monkeypatch, step):
    def killed(*args):
        raise SystemExit

    settings.folder.mkdir()
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(opening, step, killed)
        opening.open_store(settings.folder, None, None)
    assert failures(settings) == []
    await play(settings)
    (settings.folder / "playhall.db").unlink()
    (settings.folder / "store.made").unlink()
    assert "secret.key shows" in await refusal(settings)


async def test_wherever_the_file_is_harmed_there_is_no_traceback(settings):
    await play(settings)
    path, random, named = settings.folder / "playhall.db", Random(16), 0
    sound = path.read_bytes()
    for _ in range(40):
        path.write_bytes(sound)
        overwrite(
            path,
            random.randrange(len(sound) // PAGE) * PAGE + random.choice((0, 8, 3900)),
            random.randbytes(99),
        )
        named += any("is damaged" in each for each in failures(settings))
        try:
            opened = opening.open_store(settings.folder, None, None)
        except (faults.StoreDamaged, opening.StoreUnusable):
            continue
        await opened.store.close()
    assert named > 10  # The rest fell on bytes that hold nothing.


async def health(club):
    async with TestClient(TestServer(make_monitor(club.app))) as client:
        ready, alive = await client.get("/readyz"), await client.get("/healthz")
        fault = (await ready.json()).get("store")
        assert (alive.status, (await alive.json()).get("store")) == (200, fault)
        return ready.status, fault


def logged_errors(caplog):
    return [each.getMessage() for each in caplog.records if each.levelname == "ERROR"]


@pytest.mark.logs_errors
@pytest.mark.parametrize(("harm", "words"), [(spoil_page, "is damaged"), (Path.unlink, "is missing")])
async def test_harm_met_in_play_is_logged_once_and_shows_in_the_health_check(settings, caplog, harm, words):
    club = DirectClub(settings)
    await club.start()
    try:
        await club.member("Ana").balance()
        assert await health(club) == (200, None)
        club.app.services.store._on_loop.close()
        for engine in (club.app.services.store.writer, club.app.services.store.reader):
            engine.dispose()  # So that no page is remembered.
        club.sql(text("SELECT 1"))
        harm(settings.folder / "playhall.db")
        for _ in range(3):
            assert (await club.member("Ana").says("/daily")).refusal == "try_again"
        [logged] = logged_errors(caplog)
        assert (words in logged, "playhall restore" in logged, await health(club)) == (
            True,
            True,
            (503, logged),
        )
    finally:
        await club.stop()


@pytest.mark.logs_errors
async def test_a_full_disk_is_named_once_and_is_over_when_there_is_room(settings, caplog, monkeypatch):
    async with DirectClub(settings) as club:
        club.limit_pages(1)
        refusals = [(await club.member(f"p{each}").says("/daily")).refusal for each in range(40)]
        assert set(refusals) == {None, "try_again"}
        [logged] = logged_errors(caplog)
        assert re.search("disk that holds .*playhall.db is full. Make room", logged)
        assert await health(club) == (503, logged)
        club.limit_pages(1_000_000)
        monkeypatch.setattr(faults, "FULL_FOR_SECONDS", 0)
        assert await health(club) == (200, None)
        balances = [await club.member(f"p{each}").balance() for each in range(40)]
        assert balances == [1000 if refused else 1100 for refused in refusals]


async def test_a_postgres_database_that_has_been_emptied_is_not_filled_in_silence(server_settings, postgres):
    await play(server_settings)
    with psycopg.connect(revealed(server_settings.database_url), autocommit=True) as database:
        database.execute("DELETE FROM alembic_version")
        assert "lost its schema's version" in await refusal(server_settings)
        database.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        told = await refusal(server_settings)
        assert ("is empty" in told, failures(server_settings)) == (True, [told])
        assert database.execute("SELECT * FROM pg_tables WHERE schemaname = 'public'").fetchall() == []
    await play(Settings(data=server_settings.data, database_url=postgres.new_database(), key=KEY))
    Path(re.search(r"afresh instead, delete (.*)\.", told)[1]).unlink()
    await play(server_settings)


async def test_a_worker_on_postgres_needs_no_folder(server_settings, tmp_path):
    (tmp_path / "file").touch()
    async with DirectClub(server_settings.model_copy(update={"data": tmp_path / "file" / "data"})) as club:
        assert await club.member("Ana").balance() == 1000


@pytest.mark.logs_errors
async def test_a_damaged_page_on_postgres_is_named(server_settings, postgres, tmp_path, caplog):
    await play(server_settings)
    with psycopg.connect(revealed(server_settings.database_url)) as database:
        asked = "SELECT current_setting('data_directory'), pg_relation_filepath('journal')"
        file = Path(*database.execute(asked).fetchone())
    postgres.stop()
    overwrite(file, 0, b"\xff" * PAGE)
    postgres.start()
    [found] = failures(server_settings)
    assert re.search("is damaged: invalid page.* make a new database", found)
    with pytest.raises(BadSettings, match="is damaged"):
        back_up(server_settings, tmp_path / "copy", unwatched)
    with pytest.raises(faults.StoreDamaged):
        async with DirectClub(server_settings):  # It ends with an audit.
            pass
    assert logged_errors(caplog) == [found]
