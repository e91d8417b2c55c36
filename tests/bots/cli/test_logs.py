import asyncio
import gc
import json
import logging
import sys

import pytest
from pydantic import TypeAdapter

from bots.cli.logs import GuardedFormatter, start_logging
from bots.settings.model import Settings

PLAN, TOKEN, PASSWORD = "1f:ahead", "123456:ABCdefGHIjkl", "hunter2hunter2"


@pytest.fixture
def logged(capfd, monkeypatch):
    """The log as the bot would write it, at its most talkative."""
    root = logging.getLogger()
    handlers, level = list(root.handlers), root.level
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)

    def start(secrets=()):
        start_logging("DEBUG", secrets, as_json=True)
        return lambda: [json.loads(line) for line in capfd.readouterr().err.splitlines()]

    yield start
    logging.captureWarnings(False)
    root.handlers, root.level = handlers, level


async def test_no_sealed_choice_or_token_is_logged_even_by_a_bug(chat, logged, monkeypatch):
    read = logged()
    await chat.restart()
    ana, ben = chat.members("Ana", "Ben")
    await ana.opens("/rocket new")
    await ben.loads(67, 43)
    await ana.opens("/showdown new")
    await ben.says("/showdown join")
    await getattr(ana, "whispers", ana.says)(f"/showdown plan {PLAN}")

    def broken(fight, table, move):
        try:
            return {}[move.args["plan"]]
        except KeyError as error:
            raise ValueError(move.args) from error

    with monkeypatch.context() as patch:
        patch.setattr(type(chat.app.services.registry.newest("showdown").rules), "_moves", {"plan": broken})
        answer = await getattr(ben, "whispers", ben.says)(f"/showdown plan {PLAN}")
    entries = read()
    [error] = [each for each in entries if each["level"] == "ERROR"]
    assert error["message"].split()[-1] in answer.text
    assert all(words in error["traceback"] for words in ("in broken", "KeyError", "ValueError"))
    token = getattr(getattr(chat, "server", None), "token", PLAN)
    assert [word for word in (PLAN, token, "67,43", "67|43", "67 43", "'fuel'") if word in str(entries)] == []


async def test_a_task_that_nobody_awaited_is_logged_without_its_values(logged):
    read = logged()

    async def fail():
        TypeAdapter(int).validate_python(PLAN)  # Its error quotes the value on a later line.

    await asyncio.wait([asyncio.create_task(fail())])
    await asyncio.sleep(0)
    gc.collect()
    [entry] = [each for each in read() if each["level"] == "ERROR"]
    assert ("never retrieved" in entry["message"], PLAN in str(entry)) == (True, False)


def test_an_error_that_ends_the_process_is_logged_like_any_other(logged):
    read = logged()
    sys.excepthook(ValueError, ValueError(PLAN), None)
    [entry] = read()
    assert ("ValueError" in entry["traceback"], PLAN in str(entry)) == (True, False)


@pytest.mark.parametrize("as_json", [True, False])
def test_secrets_are_hidden_however_they_are_quoted(as_json):
    settings = Settings(TELEGRAM_TOKEN=TOKEN, database_url=f"postgresql://me:{PASSWORD}@db/x")
    entry = logging.makeLogRecord(
        {"msg": "GET /bot%s, password=%s", "args": (TOKEN.replace(":", "%3A"), PASSWORD)}
    )
    line = GuardedFormatter(settings.secrets, as_json=as_json).format(entry)
    assert "GET /bot123456%3A[hidden], password=[hidden]" in line
