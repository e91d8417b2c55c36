"""Checks the settings that give a worker its share of the platforms. One with no token is left unchecked."""

from bots.settings import BadSettings, Settings


def own_shards(settings: Settings) -> list[int] | None:
    """None for all of them."""
    text = settings.discord_shards
    return sorted({int(each) for each in text.split(",")}) if text else None


def check_share(settings: Settings) -> None:
    if settings.discord_token:
        _check_shards(settings)
    if settings.telegram_token:
        _check_webhook(settings)


def _check_shards(settings: Settings) -> None:
    shards, count = own_shards(settings), settings.discord_shard_count
    if shards is None:
        return
    if count is None:
        raise BadSettings(
            "PLAYHALL_DISCORD_SHARDS needs PLAYHALL_DISCORD_SHARD_COUNT, the same on every worker."
        )
    if shards[-1] >= count:
        raise BadSettings(
            f"PLAYHALL_DISCORD_SHARDS names shard {shards[-1]}, "
            f"but PLAYHALL_DISCORD_SHARD_COUNT allows only 0 to {count - 1}."
        )
    if len(shards) < count and not (settings.database_url and settings.redis_url):
        raise BadSettings(
            "PLAYHALL_DISCORD_SHARDS leaves shards to other workers, "
            "which needs PLAYHALL_DATABASE_URL and PLAYHALL_REDIS_URL."
        )


def _check_webhook(settings: Settings) -> None:
    url = settings.telegram_webhook_url
    if url and not settings.telegram_webhook:
        raise BadSettings(
            "PLAYHALL_TELEGRAM_WEBHOOK_URL needs PLAYHALL_TELEGRAM_WEBHOOK, the HOST:PORT to listen on."
        )
    if settings.telegram_webhook and not url:
        raise BadSettings(
            "PLAYHALL_TELEGRAM_WEBHOOK needs PLAYHALL_TELEGRAM_WEBHOOK_URL, the address to give Telegram."
        )
    if url and url.scheme != "https" and not settings.telegram_api_url:  # A local Bot API server takes http.
        raise BadSettings("PLAYHALL_TELEGRAM_WEBHOOK_URL must start with https://.")
