"""Keeps the bot's clock right: by the system's own, or by PostgreSQL's, so that all workers agree."""

import logging
import time

from core.engine.clock import Clock, SystemClock
from core.store.port import Store
from core.store.reads import SharedTime

log = logging.getLogger(__name__)

SLOW_READING_SECONDS = 0.1  # One that took longer says too little about when it was made.


async def set_clock(clock: Clock, store: Store) -> None:
    """Take the database's time at start, however far this machine's is from it."""
    if isinstance(clock, SystemClock) and (reading := await store.read(SharedTime())):
        clock.set(reading)


async def check_clock(clock: Clock, shared: Store | None) -> None:
    """Compare the bot's clock with that of a `shared` store, or else the system's."""
    if not isinstance(clock, SystemClock):
        return
    asked = time.monotonic()
    reading = await shared.read(SharedTime()) if shared else time.time()
    if reading and time.monotonic() - asked < SLOW_READING_SECONDS and (jump := clock.follow(reading)):
        log.warning("The time has moved by %+.0f s and stayed there, so Playhall now follows it", jump)
