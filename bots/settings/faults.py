"""Checks the settings that give a worker its share of the platforms. One with no token is left unchecked."""

from collections.abc import Iterator

from bots.settings.model import Reading, Settings, revealed
from bots.settings.tokens import why_not_a_token

PLATFORMS = ("discord", "telegram")


def own_shards(settings: Settings) -> list[int] | None:
    """The shards that this worker serves, or None for all."""
    text = settings.discord_shards
    return sorted({int(each) for each in text.split(",")}) if text else None


def bad_settings(reading: Reading) -> dict[str, str]:
    """All that keeps `playhall serve` from starting, or from serving one of its platforms, by variable."""
    faults, settings = dict(reading.faults), reading.settings
    if (token := revealed(settings.discord_token)) and (reason := why_not_a_token("Discord", token)):
        faults["DISCORD_TOKEN"] = f"DISCORD_TOKEN {reason}."
    # One that is bad counts as unset, which its partner would only complain of again.
    for secret, word, check in (
        (settings.discord_token, "SHARD", _shard_faults),
        (settings.telegram_token, "WEBHOOK", _webhook_faults),
    ):
        if secret and not any(word in name for name in faults) and (fault := next(check(settings), None)):
            faults[fault.split()[0]] = fault
    return faults


def platform_of(variable: str) -> str | None:
    """The one platform that a setting is for, if it is not for the whole bot."""
    return next((each for each in PLATFORMS if each.upper() in variable), None)


def _shard_faults(settings: Settings) -> Iterator[str]:
    shards, count = own_shards(settings), settings.discord_shard_count
    if shards is None:
        return
    if count is None:
        yield "PLAYHALL_DISCORD_SHARDS needs PLAYHALL_DISCORD_SHARD_COUNT, the same on every worker."
    elif shards[-1] >= count:
        yield (
            f"PLAYHALL_DISCORD_SHARDS names shard {shards[-1]}, "
            f"but PLAYHALL_DISCORD_SHARD_COUNT allows only 0 to {count - 1}."
        )
    elif len(shards) < count and not (settings.database_url and settings.redis_url):
        yield (
            "PLAYHALL_DISCORD_SHARDS leaves shards to other workers, "
            "which needs PLAYHALL_DATABASE_URL and PLAYHALL_REDIS_URL."
        )


def _webhook_faults(settings: Settings) -> Iterator[str]:
    url = settings.telegram_webhook_url
    if url and not settings.telegram_webhook:
        yield "PLAYHALL_TELEGRAM_WEBHOOK_URL needs PLAYHALL_TELEGRAM_WEBHOOK, the HOST:PORT to listen on."
    if settings.telegram_webhook and not url:
        yield "PLAYHALL_TELEGRAM_WEBHOOK needs PLAYHALL_TELEGRAM_WEBHOOK_URL, the address to give Telegram."
    if url and url.scheme != "https" and not settings.telegram_api_url:  # A local Bot API server takes http.
        yield "PLAYHALL_TELEGRAM_WEBHOOK_URL must start with https://."
