import pytest

from bots.serving import serve
from bots.settings import BadSettings, load_settings
from bots.workers import check_share, own_shards

SHARED = {"DATABASE_URL": "postgresql://127.0.0.1:1/x", "REDIS_URL": "redis://127.0.0.1:1"}
HOOK = {"TELEGRAM_WEBHOOK_URL": "https://games.example.org/in", "TELEGRAM_WEBHOOK": "127.0.0.1:0"}


@pytest.fixture
def configured(monkeypatch):
    def load(given, tokens=("DISCORD_TOKEN", "TELEGRAM_TOKEN")):
        for name in tokens:
            monkeypatch.setenv(name, "1:token")
        for name, value in given.items():
            monkeypatch.setenv(f"PLAYHALL_{name}", value)
        return load_settings()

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
def test_settings_that_do_not_fit_say_what_to_do(configured, given, words):
    with pytest.raises(BadSettings, match=words):
        check_share(configured(given))


async def test_they_are_checked_before_anything_is_opened(configured):
    settings = configured({"DISCORD_SHARDS": "0", **SHARED})
    with pytest.raises(BadSettings, match="needs PLAYHALL_DISCORD_SHARD_COUNT"):
        await serve(settings)


def test_a_lone_worker_may_name_every_shard_and_a_platform_with_no_token_is_not_checked(configured):
    given = {"DISCORD_SHARDS": "1, 0", "DISCORD_SHARD_COUNT": "2", "TELEGRAM_WEBHOOK": "127.0.0.1:0"}
    settings = configured(given, tokens=["DISCORD_TOKEN"])
    check_share(settings)
    assert own_shards(settings) == [0, 1]
