# ruff: noqa: ASYNC230, ASYNC240  # Nothing waits on the loop while these tests touch their files.
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from bots.app import open_app
from bots.platforms.discord.joining import PERMISSIONS
from bots.settings.model import load_settings
from core.engine.clock import SystemClock
from storage.sql.connections import known_versions
from tests.fakes.telegram.world import BOT
from tests.paths import RELEASED
from tests.servers import free_port

ENV, DATA = Path(".env"), Path("my data #1")
KEY_FILE, DATABASE = DATA / "secret.key", DATA / "playhall.db"
HOOK = "https://games.example.org/in"


@pytest.fixture(autouse=True)
def configure(discord, telegram, no_real_settings):
    def write(**settings):
        given = {"DISCORD_TOKEN": discord.token, "TELEGRAM_TOKEN": telegram.token, "PLAYHALL_DATA": DATA}
        ENV.write_text("".join(f'{name}="{value}"\n' for name, value in (given | settings).items()))
        ENV.chmod(0o600)

    write()
    discord.guild("Games")
    return write


async def start_once():
    async with open_app(load_settings(), SystemClock()):
        pass


def sql(statement):
    with closing(sqlite3.connect(DATABASE)) as database, database:
        database.execute(statement)


def files():
    return {path: path.is_file() and (path.read_bytes(), path.stat().st_mode) for path in Path().rglob("*")}


def said(output, verdict):
    """Each such finding with its fix, on one line."""
    return [" ".join(each.split()) for each in re.findall(rf"^{verdict} +(.*(?:\n +Fix.*)?)", output, re.M)]


def assert_found(output, verdict, *patterns):
    found = said(output, verdict)
    assert len(found) == len(patterns), output
    for each, pattern in zip(found, patterns, strict=True):
        assert re.search(pattern, each), output


async def test_before_the_first_start_all_is_well_and_nothing_is_made(playhall):
    before = files()
    status, output = await playhall("doctor")
    assert (status, "No store yet" in output, said(output, "warn"), files()) == (0, True, [], before)


async def test_beside_a_running_bot_it_only_reads(playhall, discord, telegram):
    async with open_app(load_settings(), SystemClock()):
        status, output = await playhall("doctor")
    assert (status, "Up to date" in output, "fits the store" in output) == (0, True, True)
    assert [call.method for call in telegram.calls] == ["getMe", "getWebhookInfo"]
    assert {call.method for call in discord.calls} == {"GET"}


async def test_an_older_store_is_not_migrated_and_a_newer_one_fails(playhall, configure):
    configure(PLAYHALL_KEY="00" * 32)
    DATA.mkdir()
    with closing(sqlite3.connect(DATABASE)) as database:
        database.execute("PRAGMA journal_mode=WAL")
        database.executescript((RELEASED / "v0_1/store.sql").read_text("utf-8"))
    sql(f"UPDATE alembic_version SET version_num = '{known_versions()[2]}'")
    before = files()
    status, output = await playhall("doctor")
    assert (status, files()) == (0, before)
    assert_found(output, "warn", "Migrations 2 will run .* Fix: Make a backup")
    sql("UPDATE alembic_version SET version_num = '9999'")
    status, output = await playhall("doctor")
    assert (status, "fits the store" in output) == (1, True)
    assert_found(output, "FAIL", "A newer Playhall .* Fix: Upgrade")


async def test_each_fault_of_the_key_and_the_store_is_named(playhall, configure):
    configure(DISCORD_TOKEN="")
    await start_once()
    key = KEY_FILE.read_text()
    for spoil, words in (
        (lambda: KEY_FILE.chmod(0o644), "Fix: chmod 600 'my data #1/secret.key'"),
        (lambda: KEY_FILE.write_text("ab" * 32), "not the key of this store"),
        (lambda: KEY_FILE.write_text("ab"), "64 hex digits"),
        (KEY_FILE.unlink, "is missing. Put it back"),
        (lambda: DATABASE.write_text("not SQLite" * 99), "not a database. Fix: .* restore a backup"),
    ):
        spoil()
        status, output = await playhall("doctor")
        assert status == 1
        assert_found(output, "FAIL", words)
        KEY_FILE.write_text(key, encoding="utf-16")
        KEY_FILE.chmod(0o600)
    shutil.rmtree(DATA)
    assert_found((await playhall("doctor", "--data", ".env/data"))[1], "FAIL", "is not a folder")


async def test_every_check_runs_though_all_fail_and_no_password_shows(playhall, configure, telegram):
    closed = f"127.0.0.1:{free_port()}"
    configure(
        DISCORD_TOKEN="old.discord." + "x" * 27,
        PLAYHALL_DATABASE_URL=f"postgresql://me:hunter2@{closed}/x?password=hunter2",
        PLAYHALL_REDIS_URL=f"redis://:hunter2@{closed}",
        PLAYHALL_LOGLEVEL="debug",
    )
    ENV.chmod(0o640)
    telegram.fail("getMe", 502, "Bad Gateway")
    status, output = await playhall("doctor")
    assert (status, "hunter2" in output) == (1, False)
    assert_found(
        output,
        "FAIL",
        "Fix: Rename it to PLAYHALL_LOG_LEVEL",
        "mode 640.* Fix: chmod 600",
        "^Database .* Fix: Start the server",
        "needs PLAYHALL_KEY",
        "^Redis .* Fix: Start the server",
        "refuses DISCORD_TOKEN.* Fix: .*Reset Token",
        "Cannot reach Telegram.* Fix: Try again",
    )


async def test_bad_settings_exit_with_2_and_skip_only_what_needs_them(playhall, configure, discord, telegram):
    configure(DISCORD_TOKEN=telegram.token, PLAYHALL_WEB="8080", PLAYHALL_TELEGRAM_WEBHOOK="127.0.0.1:8081")
    with ENV.open("a") as file:
        file.write('PLAYHALL_DATABASE_URL="postgresql://left open\n')
    status, output = await playhall("doctor")
    assert (status, discord.calls, "Telegram     The token works" in output) == (2, [], True)
    assert_found(
        output, "FAIL", "Line 6", "PLAYHALL_WEB: ", "a Telegram token", "needs PLAYHALL_TELEGRAM_WEB"
    )
    assert_found(output, "skip", "^Database", "^Discord", "^In play", "^Games")


async def test_a_check_that_breaks_does_not_stop_the_rest(playhall, monkeypatch, discord):
    def broken(settings):
        raise ValueError(discord.token)

    monkeypatch.setattr("bots.app.inspect_store", broken)
    status, output = await playhall("doctor")
    assert (status, "polling works" in output) == (1, True)


async def test_lines_that_do_nothing_are_pointed_out(playhall, configure, monkeypatch, discord):
    configure(DATABASE_URL="x", PLAYHALL_COLOUR="red", POSTGRES_PASSWORD="x", PLAYHALL_LOG_LEVEL="info")
    with ENV.open("a") as file:
        file.write(f"\n{discord.token}\nPLAYHALL_LOG_LEVEL=error\n")
    monkeypatch.setenv("PLAYHALL_DATA", "other")
    monkeypatch.setenv("PLAYHALL_TEST_KILLS", "1")
    status, output = await playhall("doctor")
    warnings = (
        "to PLAYHALL_DATABASE_URL",
        "COLOUR .* Remove it",
        "unset PLAYHALL_DATA",
        "Line 9",
        "7 and 10",
    )
    assert_found(output, "warn", *warnings)
    assert status == 0


async def test_misspelt_names_are_matched_to_their_settings(playhall, configure):
    meant = {
        "PLAYHALL_DATA_DIR": "PLAYHALL_DATA",
        "PLAYHALL_DISCORD_TOKEN": "DISCORD_TOKEN",
        "PLAYHALL_REDIS": "PLAYHALL_REDIS_URL",
        "PLAYHAL_WEB": "PLAYHALL_WEB",
    }
    configure(DISCORD_TOKEN="", TELEGRAM_TOKEN="", **dict.fromkeys(meant, "x"))
    _, output = await playhall("doctor")
    assert_found(output, "FAIL", *(f"{name} .* to {meant[name]}\\.$" for name in meant), "playhall setup")


@pytest.mark.parametrize(
    ("ours", "theirs", "is_stuck", "failure"),
    [
        ("", "https://old.example.org/{}", False, "old.example.org, so .* cannot poll.*502.*deleteWebhook"),
        (HOOK, "https://old.example.org/{}", False, "not PLAYHALL_TELEGRAM_WEBHOOK_URL.*502.*Fix: Stop"),
        (HOOK, HOOK, True, "cannot deliver.*502.*Fix: .*127.0.0.1:8081"),
        (HOOK, HOOK, False, None),
        (HOOK, "", False, None),
    ],
)
async def test_a_webhook_fails_only_if_it_keeps_updates_away(
    playhall, configure, telegram, ours, theirs, is_stuck, failure
):
    listen = ours and "127.0.0.1:8081"
    configure(DISCORD_TOKEN="", PLAYHALL_TELEGRAM_WEBHOOK_URL=ours, PLAYHALL_TELEGRAM_WEBHOOK=listen)
    telegram.webhook.set(theirs.format(telegram.token), "")
    telegram.webhook.last_error = {"last_error_date": 1, "last_error_message": f"502 at /{telegram.token}"}
    if is_stuck:
        telegram.user("Ann").say(telegram.group("Games", bot_is_admin=True), "/play")
    status, output = await playhall("doctor")
    assert status == bool(failure)
    assert_found(output, "FAIL", *filter(None, [failure]))


async def test_what_keeps_players_from_the_bot_is_found(playhall, discord, monkeypatch):
    discord.portal_settings = {"interactions_endpoint_url": HOOK, "bot_require_code_grant": True}
    monkeypatch.setitem(BOT, "can_join_groups", False)
    discord.guild("Trusting").permissions = 8
    for number in range(200):
        discord.guild(f"Filler {number}")
    discord.guild("Tight\x1b[2J").permissions = PERMISSIONS.value & ~(1 << 15)
    status, output = await playhall("doctor")
    assert (status, "\x1b" in output) == (1, False)
    assert_found(output, "FAIL", "Clear Interactions Endpoint URL", "Code Grant", "/setjoingroups")
    assert_found(output, "warn", r'^Discord In "Tight \[2J" the bot lacks Attach Files\. Fix')


async def test_real_servers_are_checked_and_left_empty(playhall, configure, postgres, redis_server):
    url = postgres.new_database()
    servers = {"PLAYHALL_DATABASE_URL": url, "PLAYHALL_REDIS_URL": redis_server.url, "DISCORD_TOKEN": ""}
    configure(PLAYHALL_KEY="ab" * 32, **servers)
    status, output = await playhall("doctor")
    assert (status, "No store yet" in output, "runs scripts" in output) == (0, True, True)
    with psycopg.connect(url) as connection:
        assert connection.execute("SELECT * FROM pg_tables WHERE schemaname = 'public'").fetchall() == []
    await start_once()
    configure(PLAYHALL_KEY="cd" * 32, **servers)
    assert_found((await playhall("doctor"))[1], "FAIL", "PLAYHALL_KEY is not the key")


async def test_an_at_sign_in_a_password_does_not_show_the_rest_of_it(playhall, configure):
    configure(PLAYHALL_DATABASE_URL="postgresql://me:p@hunter2@127.0.0.1/x", PLAYHALL_KEY="ab" * 32)
    _, output = await playhall("doctor")
    assert ("as %40" in output, "hunter2" in output) == (True, False)


async def test_the_mini_apps_step_in_botfather_is_given_until_it_is_taken(playhall, configure, monkeypatch):
    configure(PLAYHALL_PUBLIC_URL="http://games.example.org")
    assert_found(
        (await playhall("doctor"))[1], "warn", "Set PLAYHALL_WEB", "^Mini App .* only an https address"
    )
    configure(PLAYHALL_PUBLIC_URL="https://games.example.org", PLAYHALL_WEB="127.0.0.1:8080")
    step = "@BotFather.* Enable Mini App. Give it https://games.example.org/play "
    assert_found((await playhall("doctor"))[1], "warn", step)
    assert re.search(step, (await playhall("setup"))[1])
    monkeypatch.setitem(BOT, "has_main_web_app", True)
    status, output = await playhall("doctor")
    assert (status, said(output, "warn")) == (0, [])
    assert "must be https://games.example.org/play" in output
