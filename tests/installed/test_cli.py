import gzip
import json
import os
import pty
import select
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from tests.command import PLAYHALL, isolate, playhall, run_script

RACE = """\
# a comment
alice: /rocket new bid:50
bob: /rocket join fuel:70 payload:40

bob: /nonsense
alice: /rocket start 60 30
alice: /verify
"""
FIELDS = ["line", "to", "text", "buttons", "picture", "files", "edit", "match", "refusal", "data"]
FIXED = ("--seed", "test", "--now", "2027-03-21T19:00:00Z")


def messages(printed):
    return [each for each in printed if "done" not in each]


@pytest.fixture(scope="module")
def raced(tmp_path_factory):
    folder = tmp_path_factory.mktemp("raced")
    with pytest.MonkeyPatch.context() as patch:
        isolate(patch, folder)
        return folder / "data", run_script(RACE, "--data", folder / "data", *FIXED)


@pytest.fixture
def record(raced):
    return Path(messages(raced[1])[-1]["files"][0]).read_text(encoding="utf-8")


def test_a_script_prints_each_message_then_that_its_line_is_done(raced):
    _, printed = raced
    assert [each for each in printed if "done" in each] == [{"line": n, "done": True} for n in range(1, 8)]
    assert [each["line"] for each in printed] == sorted(each["line"] for each in printed)
    assert all(list(each) == FIELDS for each in messages(printed))
    receipt, card = messages(printed)[:2]
    assert (receipt["to"], card["to"], card["match"]) == ("alice", "channel", card["data"]["id"])
    assert (card["data"]["timeoutAt"], "Cancel" in card["buttons"]) == (1805655600 + 86400, True)
    assert [(each["line"], each["refusal"]) for each in messages(printed) if each["refusal"]] == [
        (5, "unknown_command")
    ]
    [picture] = [each["picture"] for each in messages(printed) if each["picture"] and each["to"] == "channel"]
    assert Path(picture).read_bytes().startswith(b"\x89PNG")


def test_a_seed_repeats_a_script_however_its_file_was_saved(raced):
    def told(printed):
        return [(each["text"], each["data"]) for each in messages(printed)]

    from_windows = b"\xef\xbb\xbf" + RACE.replace("\n", "\r\n").encode()
    assert told(run_script(from_windows, *FIXED)) == told(raced[1])


def test_the_clock_and_buttons_are_kept_with_the_data_and_a_seed_is_never_reused():
    first = messages(run_script("alice: /rocket new\nwait 5m\n", "--data", "data", *FIXED))[-1]["data"]
    script = "alice: press Cancel\nalice: /rocket new\n"
    cancelled, *_, second = (each["data"] for each in messages(run_script(script, "--data", "data", *FIXED)))
    assert (cancelled["id"], cancelled["phase"]) == (first["id"], "cancelled")
    assert second["createdAt"] == first["createdAt"] + 300
    assert second["id"] != first["id"]
    assert second["commitment"] != first["commitment"]


def test_each_line_is_answered_before_the_next_is_read():
    command = [PLAYHALL, "console", "--json", "--data", "data"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    ) as console:
        for line, balance in (("/balance", 1000), ("/daily", 1100)):
            console.stdin.write(line + "\n")
            answer, done = (json.loads(console.stdout.readline()) for _ in range(2))
            assert (answer["to"], answer["data"], done["done"]) == ("you", {"balance": balance}, True)
    assert console.returncode == 0


def test_with_no_token_a_newcomer_is_told_how_to_get_one_and_races_bots_at_a_terminal():
    ours, theirs = pty.openpty()
    screen = b""

    def read_until(words):
        nonlocal screen
        while words not in screen:
            assert select.select([ours], [], [], 60)[0], screen.decode()
            screen += os.read(ours, 65536)
        screen = screen.partition(words)[2]

    environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    with subprocess.Popen([PLAYHALL], stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as console:
        try:
            read_until(b"@BotFather")
            for typed, shown in (
                (b"race bots\r", b"no load yet"),
                (b"Safe\r", b"picture.png"),
            ):
                read_until(b"you>")
                os.write(ours, typed)
                read_until(shown)
            read_until(b"you>")
            os.write(ours, b"\x04")
            assert console.wait(60) == 0
        finally:
            console.kill()
            os.close(ours)
            os.close(theirs)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_script_is_read_from_a_file_as_windows_saves_it(encoding):
    Path("demo.txt").write_bytes("José: /rocket new\r\n# The end".encode(encoding))
    with Path("demo.txt").open("rb") as script:
        done = subprocess.run([PLAYHALL, "console", "--json"], stdin=script, capture_output=True, check=True)
    printed = [json.loads(line) for line in done.stdout.splitlines()]
    assert (printed[0]["to"], printed[0]["refusal"]) == ("José", None)
    assert printed[-1] == {"line": 2, "done": True}


def test_verify_passes_a_record_however_an_editor_saved_it(record):
    reordered = json.dumps(json.loads(record), sort_keys=True, indent=4).replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        Path("race.json").write_text(reordered, encoding=encoding)
        status, output, _ = playhall("verify", "race.json")
        assert (status, output[:2]) == (0, "OK")


def test_verify_fails_an_altered_record_and_says_where(record):
    Path("race.json").write_text(record.replace('"fuel": 70', '"fuel": 71', 1))
    status, output, _ = playhall("verify", "race.json")
    assert (status, output.startswith("FAILED at round 1, move 2 (join)")) == (1, True)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "Cannot read"),
        ("{", "not JSON"),
        ("[" * 99999, "nested more than"),
        ("[]", "not a Playhall"),
        ('{"format": 2}', "format"),
    ],
    ids=["missing", "cut short", "deep", "other JSON", "newer"],
)
def test_verify_says_why_it_cannot_check_a_file(content, words):
    if content:
        Path("race.json").write_text(content)
    status, _, errors = playhall("verify", "race.json")
    assert (status, words in errors) == (2, True)


def test_verify_stops_reading_at_its_limit():
    some_digits = Random(1).randbytes(20_000).hex().encode()  # Or it would be refused for its ratio.
    Path("race.json.gz").write_bytes(gzip.compress(some_digits.ljust(2**20)) * 65)
    status, _, errors = playhall("verify", "race.json.gz")
    assert (status, "over 64 MiB" in errors) == (2, True)


def test_a_backup_is_restored_only_with_its_key(raced):
    assert playhall("backup", "copy.backup", "--data", raced[0])[0] == 0
    status, _, errors = playhall("restore", "copy.backup", "--data", "new")
    assert (status, "secret.key is missing" in errors) == (2, True)
    Path("new/secret.key").write_bytes((raced[0] / "secret.key").read_bytes())
    assert playhall("restore", "copy.backup", "--data", "new")[0] == 0
    assert playhall("audit", "--data", "new") == playhall("audit", "--data", raced[0])


def test_audit_passes_clean_books_and_fails_cooked_ones(raced):
    assert playhall("audit", "--data", raced[0])[0] == 0
    run_script("/daily\n", "--data", "data")
    with closing(sqlite3.connect("data/playhall.db")) as database, database:
        database.execute("UPDATE account SET balance = 5000 WHERE kind = 'wallet'")
    status, output, _ = playhall("audit", PLAYHALL_DATA="data")
    assert (status, "the balance is 5000, but its postings add up to 1100" in output) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "environment", "words"),
    [
        (["audit", "--data", "nowhere"], {}, "no Playhall store"),
        (["console", "--now", "tomorrow"], {}, "ISO time"),
        (["serve"], {}, "Set DISCORD_TOKEN"),
        (["backup", "copy", "--data", "nowhere"], {}, "no Playhall store"),
        (["--seed", "x"], {}, "No such option"),
        ([], {"PLAYHALL_LOG_LEVEL": "loud"}, "PLAYHALL_LOG_LEVEL"),
        ([], {"TELEGRAM_TOKEN": "oops"}, "TELEGRAM_TOKEN must look like"),
    ],
)
def test_bad_usage_or_settings_exit_with_2_and_a_reason(arguments, environment, words):
    status, _, errors = playhall(*arguments, **environment)
    assert (status, words in errors, "Traceback" in errors) == (2, True, False)
    assert not Path("nowhere").exists()
