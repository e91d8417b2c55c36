# ruff: noqa: ASYNC220, ASYNC240  # Nothing waits on the loop while these tests touch their files.
import asyncio
import os
import pty
import select
import subprocess
from pathlib import Path

import pytest

from bots.platforms.discord.joining import PERMISSIONS
from bots.settings.model import load_settings, revealed
from bots.settings.tokens import bare_token
from tests.command import PLAYHALL
from tests.servers import free_port

ENV = Path(".env")
OLD_DISCORD, OLD_TELEGRAM = "old.discord." + "x" * 27, "123456:" + "y" * 35


def saved():
    settings = load_settings()
    return revealed(settings.discord_token), revealed(settings.telegram_token)


async def test_a_new_owner_gets_a_private_file_and_both_links(playhall, discord, telegram):
    status, output = await playhall("setup", typed=[discord.token, telegram.token])
    assert (status, saved()) == (0, (discord.token, telegram.token))
    assert (ENV.stat().st_mode & 0o777, os.listdir()) == (0o600, [".env"])  # noqa: PTH208
    assert (
        f"client_id={discord.bot.id}&scope=bot+applications.commands&permissions={PERMISSIONS.value}"
        in output
    )
    manage_roles = 1 << 28
    assert not PERMISSIONS.value & manage_roles
    assert (
        f"permissions={PERMISSIONS.value | manage_roles}"
        in output.partition("Only if you want it to sell")[2]
    )
    assert f"https://t.me/{telegram.username}?startgroup=play\n" in output
    assert "start the bot with `playhall`" in output


@pytest.mark.parametrize(
    "form",
    [
        '  "{}" \r\n',
        "“{}”",
        "`{}`",
        "\ufeff{}\u200b",
        "Bot {}",
        "Authorization: Bot {}",
        "DISCORD_TOKEN={}",
        "export TELEGRAM_TOKEN = 'Bot {}'",
        '$env:DISCORD_TOKEN="{}"',
        "Token: {}",
    ],
)
def test_a_token_is_found_however_it_is_pasted(form):
    assert [bare_token(form.format(each)) for each in (OLD_DISCORD, OLD_TELEGRAM)] == [
        OLD_DISCORD,
        OLD_TELEGRAM,
    ]


@pytest.mark.parametrize(
    "form", ["bot{}", "https://api.telegram.org/bot{}/getMe", "the HTTP API: {} Keep it"]
)
def test_a_telegram_token_is_found_in_what_surrounds_it(form):
    assert bare_token(form.format(OLD_TELEGRAM)) == OLD_TELEGRAM


async def test_swapped_tokens_go_to_their_own_platforms(playhall, discord, telegram):
    typed = [f"TELEGRAM_TOKEN={telegram.token}\r", f'"Bot {discord.token}"\r']
    status, _ = await playhall("setup", typed=typed, encoding="utf-16")
    assert (status, saved()) == (0, (discord.token, telegram.token))
    assert [call.status for call in discord.calls + telegram.calls] == [200, 200]


async def test_what_is_not_a_token_is_named_and_never_sent(playhall, discord, telegram):
    secret = "aB3_" * 8
    typed = [secret, "1" * 19, "ab" * 32, "tökén", OLD_DISCORD, discord.token, "@my_bot", telegram.token]
    status, output = await playhall("setup", typed=typed)
    for words in ("client secret", "application's ID", "public key", "character", "refused", "bot's name"):
        assert words in output
    assert (status, saved(), secret in output) == (0, (discord.token, telegram.token), False)
    assert [call.status for call in discord.calls + telegram.calls] == [401, 200, 200]


async def test_a_refused_token_is_not_saved(playhall):
    status, output = await playhall("setup", typed=["", OLD_TELEGRAM])
    assert (status, "refused by Telegram" in output, ENV.exists()) == (1, True, False)


async def test_enter_keeps_a_token_and_the_rest_of_the_file_stays(playhall, discord, telegram):
    lines = "# Café\r\n\r\nexport TELEGRAM_TOKEN='{}' # ours\r\n"
    lines += f'OTHER="a\r\nb"\r\nDISCORD_TOKEN={discord.token}\r\n'
    real = Path("kept elsewhere")
    real.write_bytes(lines.format(OLD_TELEGRAM).encode("utf-16"))
    ENV.symlink_to(real)
    status, output = await playhall("setup", typed=["", telegram.token])
    assert (status, "The token in .env works" in output, ENV.is_symlink()) == (0, True, True)
    assert real.read_bytes().decode() == lines.replace("'{}'", telegram.token)
    assert real.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("old", ["TELEGRAM_TOKEN=oops", 'TELEGRAM_TOKEN="1:open\n', "telegram_token: 1:a\n"])
async def test_it_mends_a_token_that_stops_the_bot(playhall, telegram, old):
    ENV.write_text(old)
    assert (await playhall("setup", typed=["", telegram.token]))[0] == 0
    assert ENV.read_text() == f"TELEGRAM_TOKEN={telegram.token}\n"


async def test_an_outage_loses_neither_the_new_token_nor_the_old(playhall, discord, telegram, monkeypatch):
    ENV.write_text(f"DISCORD_TOKEN={OLD_DISCORD}")
    monkeypatch.setenv("PLAYHALL_DISCORD_API_URL", f"http://127.0.0.1:{free_port()}")
    telegram.fail("getMe", 502, "Bad Gateway")
    status, output = await playhall("setup", typed=[discord.token, telegram.token])
    assert (status, saved()) == (0, (discord.token, telegram.token))
    assert ("cannot reach Discord" in output, "cannot reach Telegram" in output) == (True, True)
    assert f": DISCORD_TOKEN={OLD_DISCORD}\n" in ENV.read_text()


async def test_it_warns_of_a_variable_that_overrides_the_file(playhall, discord, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", OLD_DISCORD)
    monkeypatch.setenv("MAKELEVEL", "1")
    _, output = await playhall("setup", typed=[discord.token])
    assert ("unset DISCORD_TOKEN" in output, "`make run ARGS=doctor`" in output) == (True, True)


async def test_a_failed_write_leaves_the_old_file_and_no_draft(playhall, discord, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    ENV.write_text("OTHER=1\n")
    monkeypatch.setattr("os.fsync", full)
    status, output = await playhall("setup", typed=[discord.token])
    assert (status, "No space left" in output) == (2, True)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [(".env", "OTHER=1\n")]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [(ENV.mkdir, "not a plain file"), (lambda: ENV.write_text("PLAYHALL_WEB=8080"), "PLAYHALL_WEB")],
)
async def test_it_asks_for_nothing_that_it_could_not_use(playhall, spoil, words):
    spoil()
    status, output = await playhall("setup")
    assert (status, words in output, "Paste" in output) == (2, True, False)


async def test_at_a_terminal_a_token_is_hidden_and_saved_before_the_next_question(discord, telegram):
    ours, theirs = pty.openpty()
    screen = bytearray()

    def read_until(words):
        while words not in screen:
            assert select.select([ours], [], [], 60)[0], screen.decode()
            screen.extend(os.read(ours, 65536))

    terminal = {"stdin": theirs, "stdout": theirs, "stderr": theirs, "start_new_session": True}
    with subprocess.Popen([PLAYHALL, "setup"], **terminal) as setup:
        try:
            await asyncio.to_thread(read_until, b"skip Discord: ")
            os.write(ours, discord.token.encode() + b"\r")
            await asyncio.to_thread(read_until, b"skip Telegram: ")
        finally:
            setup.kill()
            os.close(ours)
            os.close(theirs)
    assert (discord.token.encode() in screen, saved()) == (False, (discord.token, None))


async def test_tokens_swapped_in_the_file_are_named_and_not_lost(playhall, discord, telegram, monkeypatch):
    monkeypatch.delattr("bots.cli.serving.serve")
    ENV.write_text(f"DISCORD_TOKEN={telegram.token}\n")
    status, output = await playhall("serve")
    assert (status, "DISCORD_TOKEN looks like a Telegram token" in output, discord.calls) == (2, True, [])
    assert (await playhall("setup", typed=[discord.token]))[0] == 0
    assert (saved(), telegram.token in ENV.read_text()) == ((discord.token, None), True)


async def test_with_no_token_the_bare_command_points_at_setup(playhall, monkeypatch):
    monkeypatch.setattr("bots.cli.commands.console", lambda context: None)
    assert "`playhall setup` (in a checkout, `make run ARGS=setup`)" in (await playhall())[1]
