"""Hears the signals that ask a command which serves to stop."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import suppress


def on_stop_signal(stop: Callable[[], object]) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # On Windows, Ctrl-C cancels the main task instead.
            asyncio.get_running_loop().add_signal_handler(number, stop)
