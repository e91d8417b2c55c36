# ruff: noqa: ASYNC240  # Nothing waits on the loop while these tests touch their files.
import asyncio
import errno
import gzip
import shutil
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from filelock import FileLock

from bots.app import inspect_store, restore
from bots.background import backups as background
from bots.cli import serving
from bots.settings.model import Settings, load_settings
from core.store.findings import Verdict
from core.store.port import SERVED_NOTE
from core.store.writes import PutNotes
from storage.admin import daily_backups as daily
from storage.admin.disk import Growth, inspect_disk, measure_growth
from storage.data_folder import daily_backups
from tests.clubs import ConsoleClub
from tests.clubs.club import DAY, HOUR, START
from tests.storage.test_backups import KEY, unwatched
from tests.storage.test_damage import health, logged_errors, play, spoil_page
from tests.waiting import eventually

MIB = 2**20


@pytest.fixture
def settings(tmp_path):
    return Settings(data=tmp_path / "data", key=KEY, request_limit=0)


@pytest.fixture
async def folder(settings):
    await play(settings)
    return settings.folder


@pytest.fixture
def week(folder):
    """The files of seven days' backups, the last of them made at START."""
    first = Path(daily.make(folder, START - 6 * DAY)["made"])
    for day in range(-5, 1):
        shutil.copy(first, daily.next_backup_path(folder, START + day * DAY))
    return files(folder)


def files(folder):
    return {path.name: path.read_bytes() for path in (folder / "backups").iterdir()}


def days(folder):
    return [round((each.made.timestamp() - START) / DAY) for each in daily_backups(folder)]


def set_free(monkeypatch, free, only=None):
    real = shutil.disk_usage
    monkeypatch.setattr(
        "shutil.disk_usage", lambda path: SimpleNamespace(free=free) if only in (None, path) else real(path)
    )


def found(settings, subject="Backups"):
    return [(each.verdict, each.text) for each in inspect_store(settings) if each.subject == subject]


async def test_a_running_bot_makes_one_that_restores_while_play_goes_on(console, tmp_path, monkeypatch):
    await console.member("ana").says("/daily")
    monkeypatch.setattr(background, "FIRST_LOOK_SECONDS", 0)
    console.app.backups.start()
    await console.member("ben").says("/rocket new bid:5")
    [made] = await eventually(lambda: daily_backups(console.settings.folder))
    assert (made.path.name, made.path.stat().st_mode & 0o777) == (
        "daily-00001-2027-01-15T0800Z.backup",
        0o600,
    )
    await console.restart(away=HOUR)
    assert await console.app.backups.look() == background.LOOK_SECONDS

    elsewhere = Settings(data=tmp_path / "elsewhere", key=KEY)
    restore(elsewhere, made.path, unwatched)
    async with ConsoleClub(elsewhere) as club:
        assert await club.member("ana").balance() == 1100


@pytest.mark.parametrize(("setting", "is_on"), [("", True), ("off", False)])
async def test_serving_starts_them_unless_they_are_turned_off(monkeypatch, setting, is_on):
    started = []

    async def serve_nothing(app, plan, adapters):
        pass

    monkeypatch.setenv("PLAYHALL_DAILY_BACKUPS", setting)
    monkeypatch.setattr(serving, "serve_platforms", serve_nothing)
    monkeypatch.setattr(background.DailyBackups, "start", lambda backups: started.append(backups))
    await serving.serve(serving.Plan(load_settings(Path("data")), [], {}))
    assert bool(started) == is_on


def test_asked_each_hour_it_makes_one_a_day_and_keeps_seven_and_no_other_file_is_touched(folder):
    (folder / "backups").mkdir()
    mine = [folder / "backups" / name for name in ("monday.backup", "daily-1-2027-99-99T0000Z.backup")]
    for each in mine:
        each.touch()
    made = [hour for hour in range(9 * 24) if daily.make(folder, START + hour * HOUR)]
    assert made == [0, *range(16, 9 * 24, 24)]  # START is at 08:00 UTC.
    assert [each.number for each in daily_backups(folder)] == [10, 9, 8, 7, 6, 5, 4]
    assert len(files(folder)) == 9 and all(each.exists() for each in mine)


@pytest.mark.parametrize("jump", [1, 3650, -3, -20_000])
def test_a_clock_that_jumps_to_and_fro_costs_one_backup_and_the_days_go_on(folder, week, jump):
    for _ in range(10):
        for now in (START + jump * DAY, START):
            daily.make(folder, now)
    assert days(folder) == [jump, 0, -1, -2, -3, -4, -5]
    for day in (2, 3):
        daily.make(folder, START + day * DAY)
    assert days(folder) == [3, 2, jump, 0, -1, -2, -3]


async def test_a_clock_that_races_ahead_makes_no_more_than_real_time_allows(console, monkeypatch):
    monkeypatch.setattr(background, "FIRST_LOOK_SECONDS", 0)
    monkeypatch.setattr(background, "LOOK_SECONDS", 0)
    asked = []

    async def make(now):
        asked.append(now)
        return Path("made")

    backups = background.DailyBackups(make, console.app.store_health.met, console.clock)
    backups.start()
    for _ in range(10):
        await console.wait(DAY)
        await asyncio.sleep(0.001)
    await backups.stop()
    assert len(asked) == 1


def test_one_that_fails_or_was_left_half_written_pushes_out_nothing(folder, week, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        assert "No space left" in daily.make(folder, START + DAY)["failed"]
    with monkeypatch.context() as patch:
        set_free(patch, 40 * MIB)
        assert "has 40 MiB free, and a backup needs 50" in daily.make(folder, START + DAY)["failed"]
    with FileLock(folder / "backups.lock"):
        assert daily.make(folder, START + DAY) == {}
    assert files(folder) == week

    Path(f"{daily.next_backup_path(folder, START + DAY)}.0a0b0c0d.part").write_bytes(b"\x1f\x8b")
    assert daily.make(folder, START + DAY)["made"]
    assert (days(folder), len(files(folder))) == ([1, 0, -1, -2, -3, -4, -5], 7)


@pytest.mark.logs_errors
async def test_a_failure_is_logged_and_tried_again(console, caplog):
    (console.settings.folder / "backups").touch()
    assert await console.app.backups.look() == HOUR
    [logged] = logged_errors(caplog)
    assert "The daily backup failed" in logged and "Cannot write in" in logged
    (console.settings.folder / "backups").unlink()
    assert await console.app.backups.look() == 12 * HOUR
    assert days(console.settings.folder) == [0]


@pytest.mark.logs_errors
async def test_a_damaged_store_is_not_backed_up_and_the_health_check_says_so(settings, week, caplog):
    async with ConsoleClub(settings, START + DAY) as club:
        await club.app.backups.look()
    before, club = files(settings.folder), ConsoleClub(settings, START + 2 * DAY)
    await club.start()
    try:
        club.clock.advance(2 * DAY)
        spoil_page(settings.folder / "playhall.db", "tombstone")
        await club.app.backups.look()
        [logged] = logged_errors(caplog)
        assert ("is damaged" in logged, await health(club)) == (True, (503, logged))
        assert files(settings.folder) == before
    finally:
        await club.stop()


async def test_stopping_ends_the_backups_process(console, monkeypatch):
    started, start = [], asyncio.create_subprocess_exec

    async def noted(*args, **options):
        started.append(await start(*args, **options))
        return started[0]

    monkeypatch.setattr("asyncio.create_subprocess_exec", noted)
    monkeypatch.setattr(background, "FIRST_LOOK_SECONDS", 0)
    console.app.backups.start()
    await eventually(lambda: started)
    await console.restart()
    assert (started[0].returncode, days(console.settings.folder)) == (-9, [])


async def test_doctor_gives_the_newest_ones_age_and_restores_it(settings, folder, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", tempfile.mkdtemp(dir=tmp_path))
    assert found(settings) == [(Verdict.OK, "None yet. The bot makes one a day while it serves.")]
    async with ConsoleClub(settings) as club:
        await club.app.services.store.run(PutNotes({SERVED_NOTE: b"yes"}))
    assert found(settings) == [(Verdict.WARNING, "There is no daily backup yet.")]
    for age, verdict, words in (
        (-9 * DAY, Verdict.WARNING, "yet to come"),
        (5 * DAY, Verdict.WARNING, "The newest of 2 is 5 days old"),
        (3 * HOUR, Verdict.OK, "The newest of 3 is 3 h old"),
    ):
        path = Path(daily.make(folder, time.time() - age)["made"])
        dated, tried = found(settings)
        assert (dated[0], words in dated[1], tried[0], f"{path} restores" in tried[1]) == (
            verdict,
            True,
            Verdict.OK,
            True,
        )

    with monkeypatch.context() as patch:
        set_free(patch, MIB, only=tempfile.gettempdir())
        assert "was not tried" in found(settings)[1][1]
    lines = gzip.decompress(path.read_bytes()).splitlines(keepends=True)
    path.write_bytes(
        gzip.compress(b"".join([lines[0], lines[1].replace(b'"table":"', b'"table":"x'), *lines[2:]]))
    )
    verdict, words = found(settings)[1]
    assert (verdict, "does not restore" in words) == (Verdict.FAILED, True)
    assert list(Path(tempfile.gettempdir()).iterdir()) == []
    off = settings.model_copy(update={"daily_backups": False})
    assert [verdict for verdict, _ in found(off)] == [Verdict.SKIPPED]


async def test_growth_is_measured_from_the_last_two_weeks(stored):
    for name in "abcd":
        await stored.member(name).says("/daily")
        stored.clock.advance(10 * DAY)
    with stored.app.services.store.reader.begin() as connection:
        growth, idle = (measure_growth(connection, START + day * DAY) for day in (30, 99))
    assert (growth.bytes > 100_000, idle.bytes_a_day) == (True, 0)
    assert growth.bytes_a_day == pytest.approx(growth.bytes / 2 / 14)


@pytest.mark.parametrize(
    ("free", "a_day", "backed_up", "verdict", "words"),
    [
        (1050, 10, False, Verdict.OK, "There is room for about 100 days"),
        (2170, 10, True, Verdict.WARNING, "With its backups, there is room for about 20 days"),
        (400, 0, True, Verdict.WARNING, "about 0 days"),
        (199, 0, False, Verdict.WARNING, "199 MiB are free"),
        (99_999, 1, True, Verdict.OK, "over ten years"),
    ],
)
def test_doctor_warns_three_months_before_the_disk_fills(
    tmp_path, monkeypatch, free, a_day, backed_up, verdict, words
):
    set_free(monkeypatch, free * MIB)
    finding = inspect_disk(tmp_path, Growth(200 * MIB, a_day * MIB), backed_up=backed_up)
    assert (finding.verdict, words in finding.text) == (verdict, True), finding.text


def test_the_kept_backups_own_size_is_counted(tmp_path, monkeypatch):
    (tmp_path / "backups").mkdir()
    for day in range(7):
        daily.next_backup_path(tmp_path, START + day * DAY).write_bytes(bytes(MIB))
    set_free(monkeypatch, 551 * MIB)  # 50 are spare, one is for the eighth, and each day takes 1 + 8 x 0.5.
    assert "about 100 days" in inspect_disk(tmp_path, Growth(2 * MIB, MIB), backed_up=True).text
