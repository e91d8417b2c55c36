"""Lets one request or delivery look at a machine several times, and load it only once."""

import asyncio
from contextvars import ContextVar

from core.engine.journal import Snapshot
from core.machines.machine import Ref


class Loaded:
    """Within one, its task sees a machine as it first saw it, or as the task's own last move left it."""

    def __init__(self) -> None:
        self.machines: dict[tuple[str, Ref], Snapshot | None] = {}  # By hall and address.
        self.balances: dict[str, int] = {}  # Of the accounts that the last move touched.
        self.task = asyncio.current_task()

    def __enter__(self) -> None:
        self._before = _CURRENT.set(self)

    def __exit__(self, *error: object) -> None:
        self.forget()
        _CURRENT.reset(self._before)

    def forget(self) -> None:
        self.machines.clear()
        self.balances.clear()


_CURRENT: ContextVar[Loaded | None] = ContextVar("loaded", default=None)


def loaded() -> Loaded:
    """What this task has loaded. One that it started may outlive it, so has nothing kept."""
    current = _CURRENT.get()
    return current if current and current.task is asyncio.current_task() else Loaded()


def forget_loaded() -> None:
    if current := _CURRENT.get():
        current.forget()
