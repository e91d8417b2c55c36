"""Failures that a test asks for."""

from dataclasses import dataclass

from .errors import ApiError, too_many_requests
from .flood import seconds_until


@dataclass
class Fault:
    method: str
    status: int | None
    description: str
    chat_id: int | None
    retry_after: int | None
    times: int | None
    after: bool = False

    def matches(self, method, chat_id):
        return self.times != 0 and self.method in ("*", method) and self.chat_id in (None, chat_id)


class Faults:
    def __init__(self, now):
        self._now = now
        self._faults = []
        self._banned_until = {}

    def add(self, fault):
        self._faults.append(fault)

    def clear(self):
        self._faults.clear()
        self._banned_until.clear()

    def check(self, method, chat_id):
        """Raise if this call comes during a ban or is due to fail. Returns an error that is to follow it."""
        # Sends and edits share their chat's ban; any other method is banned on its own.
        ban = ("post" if method.startswith(("send", "edit")) else method, chat_id)
        if ban in self._banned_until and (wait := seconds_until(self._banned_until[ban], self._now())):
            raise too_many_requests(wait, f"retried before retry_after had passed, chat {chat_id}")

        fault = next((fault for fault in self._faults if fault.matches(method, chat_id)), None)
        if fault is None:
            return None
        if fault.times is not None:
            fault.times -= 1
        if fault.after:
            return ApiError(fault.status, fault.description)
        if fault.retry_after is None:
            raise ApiError(fault.status, fault.description)
        self._banned_until[ban] = self._now() + fault.retry_after
        raise ApiError(fault.status, fault.description, retry_after=fault.retry_after)
