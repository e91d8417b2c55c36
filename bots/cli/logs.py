"""Logging to standard error, as text or JSON lines, with no token, key or sealed choice."""

import json
import logging
import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from bots.cli.terminal import as_text
from core.store.port import StoreFault

# httpx logs every URL, which may hold a token; the others log whole payloads or every wake-up.
QUIET_LIBRARIES = {
    "httpx": logging.WARNING,
    "httpcore": logging.WARNING,
    "telegram": logging.INFO,
    "discord": logging.INFO,
    "aiohttp.server": logging.CRITICAL,  # A traceback for each malformed request.
    "alembic": logging.WARNING,
    "apscheduler": logging.ERROR,
}
QUOTED_EXCEPTION = re.compile(r" exception=.*", re.DOTALL)  # As asyncio describes a task that failed.
MOST_CAUSES = 5


class GuardedFormatter(logging.Formatter):
    """An exception is logged by its kinds and frames alone, as its message may quote a sealed choice."""

    def __init__(self, secrets: Sequence[str], *, as_json: bool) -> None:
        super().__init__()
        self._secrets = secrets
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        message = QUOTED_EXCEPTION.sub("", record.getMessage())
        for secret in self._secrets:
            message = message.replace(secret, "[hidden]")
        moment = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        entry = {"time": moment, "level": record.levelname, "logger": record.name, "message": message}
        trace = "".join(_trace(record.exc_info[1])).rstrip() if record.exc_info and record.exc_info[1] else ""
        if self._as_json:
            return json.dumps(entry | ({"traceback": trace} if trace else {}))
        return as_text("{time} {level} {logger}: {message}".format(**entry)) + (trace and f"\n{trace}")


def _trace(error: BaseException, causes_left: int = MOST_CAUSES) -> Iterator[str]:
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    if cause and causes_left:
        yield from _trace(cause, causes_left - 1)
    yield "Traceback:\n"
    yield from traceback.format_tb(error.__traceback__)
    # Numbers from a system or a chat service say what went wrong, and quote nobody.
    codes = {
        name: code
        for name in ("errno", "status", "code")
        if isinstance(code := getattr(error, name, None), int)
    }
    yield f"{type(error).__module__}.{type(error).__qualname__} {codes or ''}\n"


def start_logging(level: str, secrets: Sequence[str], *, as_json: bool = False) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(GuardedFormatter(secrets, as_json=as_json))
    handler.setLevel(level)
    handler.addFilter(_is_news)
    logging.basicConfig(level=level, handlers=[handler], force=True)
    for name, least in QUIET_LIBRARIES.items():
        logging.getLogger(name).setLevel(least)
    logging.captureWarnings(True)
    sys.excepthook = _log_crash


def _is_news(record: logging.LogRecord) -> bool:
    """The store logs its fault once. All that then waits for it would say so each second, on a full disk."""
    return not any(isinstance(each, StoreFault) for each in record.args or ())


def _log_crash(_kind: object, error: BaseException, _frames: object) -> None:
    """Python's own report would quote the error's message."""
    logging.getLogger(__name__).critical("Stopped by an error", exc_info=error)
