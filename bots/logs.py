"""Logging to standard error, with tokens and keys taken out."""

import logging
from collections.abc import Sequence

# httpx logs every URL, and Telegram's hold the token; the others log whole payloads or every wake-up.
QUIET_LIBRARIES = {
    "httpx": logging.WARNING,
    "httpcore": logging.WARNING,
    "telegram": logging.INFO,
    "discord": logging.INFO,
    "aiohttp.server": logging.CRITICAL,  # A traceback for each malformed request.
    "alembic": logging.WARNING,
    "apscheduler": logging.ERROR,
}


class RedactingFormatter(logging.Formatter):
    def __init__(self, secrets: Sequence[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]")
        return text


def start_logging(level: str, secrets: Sequence[str]) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter(secrets))
    handler.setLevel(level)
    logging.basicConfig(level=level, handlers=[handler], force=True)
    for name, least in QUIET_LIBRARIES.items():
        logging.getLogger(name).setLevel(least)
