from pathlib import Path

import pytest

from bots.settings.model import BadSettings, load_settings, revealed

ENV = Path(".env")
VALUES = {
    "DISCORD_TOKEN": "abc.def." + "x" * 27,
    "TELEGRAM_TOKEN": "123456:" + "y" * 35,
    "PLAYHALL_DATA": "/srv/Zoë's hall",
    "PLAYHALL_REQUEST_LIMIT": "12",
}


def lines(form="{}={}\n"):
    return "".join(form.format(name, value) for name, value in VALUES.items())


def loaded():
    settings = load_settings()
    tokens = [revealed(settings.discord_token), revealed(settings.telegram_token)]
    return dict(zip(VALUES, [*tokens, str(settings.data), str(settings.request_limit)], strict=True))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_it_is_read_however_it_was_saved(encoding, ending):
    ENV.write_bytes(lines("{}={}" + ending).encode(encoding))
    assert loaded() == VALUES


@pytest.mark.parametrize(
    "form",
    [
        '{}="{}"',
        "{}=“{}” # It's a “comment”",
        "{}=‘{}’",
        '{}="{}”',
        "{}={} # A comment",
        "  export\t{} =  {}\xa0 ",
        '{} = " {} "',
        "set {}={}",
        '$env:{} = "{}"',
        "\ufeff{}={}\u200b",
    ],
)
def test_it_is_read_however_it_was_typed(form):
    ENV.write_text(lines(form + "\n\n"), encoding="utf-8")
    assert loaded() == VALUES


def test_the_environment_wins_and_may_hold_quotes_as_docker_leaves_them(monkeypatch):
    ENV.write_text("PLAYHALL_REQUEST_LIMIT=99\nTELEGRAM_TOKEN='\nplayhall_log_format=JSON\n")
    for name, value in VALUES.items():
        monkeypatch.setenv(name, f'"{value}"\r')
    monkeypatch.setenv("PLAYHALL_LOG_FORMAT", '""')
    assert (loaded(), load_settings().log_format) == (VALUES, "json")


def test_other_programs_lines_are_let_be_and_may_be_referred_to(caplog):
    ENV.write_text("what is this\nCERT='a\nb'\nn=7\nPLAYHALL_REQUEST_LIMIT=${n}\n# PLAYHALL_WEB='\n")
    assert load_settings().request_limit == 7
    assert caplog.messages == []


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"C:\new\table", r"C:\new\table"),
        (r'"C:\new\table"', r"C:\new\table"),
        (r'"C:\\new\\table"', r"C:\new\table"),
        (r'"C:\new table\"', "C:\\new table\\"),
        (r"'\\server\bots'", r"\\server\bots"),
    ],
)
def test_backslashes_in_a_path_stand(typed, meant):
    Path(meant).mkdir()  # Here, only a folder that exists may have such a name.
    ENV.write_text(f'PLAYHALL_DATA={typed}\nPLAYHALL_REQUEST_LIMIT="12"\n')
    assert (str(load_settings().data), load_settings().request_limit) == (meant, 12)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("A=1\nDISCORD_TOKEN=“hunter2”".encode("cp1252"), "not UTF-8 at line 2"),
        (b"A=1\n" + "DISCORD_TOKEN=hunter2\r\n".encode("utf-16-le"), "mixes UTF-8 and UTF-16"),
        (b"A=1\n" + "DISCORD_TOKEN=hunter2\r\n".encode("utf-16"), "mixes UTF-8 and UTF-16"),
        ("A=1\r\n".encode("utf-16") + b"DISCORD_TOKEN=hunter2\n", "mixes UTF-8 and UTF-16"),
        (b'\n\nDISCORD_TOKEN="hunter2\nB="2"', "Line 3 of .env must look like DISCORD_TOKEN=value"),
        (b'A="1\nDISCORD_TOKEN=hunter2\nB=2"', "Line 2 .* left open"),
        (b'A="1\nDISCORD_TOKEN=hunter2\nB="2"', "Line 2 .* left open"),
        (b"DISCORD_TOKEN: hunter2", "Line 1"),
        (b'"DISCORD_TOKEN=hunter2"', "Line 1"),
        (rb"PLAYHALL_DATA=C:\playhall", "a Windows path"),
        (f"TELEGRAM_TOKEN={VALUES['DISCORD_TOKEN']}".encode(), "looks like a Discord token"),
    ],
)
def test_what_cannot_be_read_is_named_but_not_quoted(content, words):
    ENV.write_bytes(content)
    with pytest.raises(BadSettings, match=words) as caught:
        load_settings()
    assert "hunter2" not in str(caught.value)
