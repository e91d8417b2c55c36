"""Lets one request or delivery look at a machine several times, and load it only once."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias

from core.engine.journal import Snapshot
from core.machines.machine import Ref

Loaded: TypeAlias = dict[tuple[str, Ref], Snapshot | None]  # By hall and address.
_CURRENT: ContextVar[tuple[object, Loaded] | None] = ContextVar("loaded", default=None)


@contextmanager
def loading_once() -> Iterator[None]:
    """Within it, this task's views show a machine as it first saw it, or as its own last move left it."""
    before = _CURRENT.set((asyncio.current_task(), {}))
    try:
        yield
    finally:
        forget_loaded()
        _CURRENT.reset(before)


def loaded() -> Loaded:
    """What this task has loaded. One that it started may outlive it, so has nothing kept."""
    current = _CURRENT.get()
    return current[1] if current and current[0] is asyncio.current_task() else {}


def forget_loaded() -> None:
    if current := _CURRENT.get():
        current[1].clear()
