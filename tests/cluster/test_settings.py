import re

import pytest

from bots.cli.parking import plan_serving
from bots.settings.faults import own_shards
from bots.settings.model import BadSettings, read_settings

SHARED = {"DATABASE_URL": "postgresql://127.0.0.1:1/x", "REDIS_URL": "redis://127.0.0.1:1"}
TOKENS = {"DISCORD_TOKEN": "a.b.c", "TELEGRAM_TOKEN": "1:token"}
HOOK = {"TELEGRAM_WEBHOOK_URL": "https://games.example.org/in", "TELEGRAM_WEBHOOK": "127.0.0.1:0"}


@pytest.fixture
def configured(monkeypatch):
    def load(given, tokens=TOKENS):
        for name in tokens:
            monkeypatch.setenv(name, TOKENS[name])
        for name, value in given.items():
            monkeypatch.setenv(f"PLAYHALL_{name}", value)
        return plan_serving(read_settings())

    return load


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"DISCORD_SHARDS": "0"}, "needs PLAYHALL_DISCORD_SHARD_COUNT"),
        ({"DISCORD_SHARDS": "0-3"}, "PLAYHALL_DISCORD_SHARDS: .* like 0,1"),
        ({"DISCORD_SHARD_COUNT": "0"}, "PLAYHALL_DISCORD_SHARD_COUNT: "),
        ({"DISCORD_SHARDS": "2,0", "DISCORD_SHARD_COUNT": "2", **SHARED}, "only 0 to 1"),
        ({"DISCORD_SHARDS": "0,0", "DISCORD_SHARD_COUNT": "2"}, "needs PLAYHALL_DATABASE_URL"),
        (
            {"DISCORD_SHARDS": "0", "DISCORD_SHARD_COUNT": "2", **SHARED, "REDIS_URL": ""},
            "PLAYHALL_REDIS_URL",
        ),
        ({**HOOK, "TELEGRAM_WEBHOOK": ""}, "needs PLAYHALL_TELEGRAM_WEBHOOK,"),
        ({**HOOK, "TELEGRAM_WEBHOOK_URL": ""}, "needs PLAYHALL_TELEGRAM_WEBHOOK_URL"),
        ({**HOOK, "TELEGRAM_WEBHOOK": "8081"}, "PLAYHALL_TELEGRAM_WEBHOOK: it must be HOST:PORT"),
        ({**HOOK, "TELEGRAM_WEBHOOK_URL": "http://games.example.org"}, "must start with https"),
    ],
)
def test_a_platforms_bad_setting_parks_it_and_stops_a_bot_that_has_no_other(
    configured, monkeypatch, given, words
):
    bad, good = ("telegram", "discord") if "TELEGRAM_WEBHOOK" in given else ("discord", "telegram")
    plan = configured(given)
    assert (plan.served, list(plan.parked)) == ([good], [bad])
    assert re.search(words, plan.parked[bad])

    monkeypatch.delenv(f"{good.upper()}_TOKEN")
    with pytest.raises(BadSettings, match=words):
        configured(given, tokens=[])


def test_a_bad_setting_of_the_whole_bot_stops_it(configured):
    with pytest.raises(BadSettings, match="PLAYHALL_WEB: it must be HOST:PORT"):
        configured({"WEB": "8080"})


def test_a_lone_worker_may_name_every_shard_and_a_platform_with_no_token_is_not_checked(configured):
    given = {"DISCORD_SHARDS": "1, 0", "DISCORD_SHARD_COUNT": "2", "TELEGRAM_WEBHOOK": "127.0.0.1:0"}
    plan = configured(given, tokens=["DISCORD_TOKEN"])
    assert (plan.served, plan.parked, own_shards(plan.settings)) == (["discord"], {}, [0, 1])
