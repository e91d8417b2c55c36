"""One interaction: the rules for answering it, and the answer it got."""

import asyncio
import secrets
import time
from contextlib import suppress
from enum import IntEnum

from . import limits, mentions
from .errors import ApiError, Violation, reject_body
from .ids import snowflake
from .messages import EPHEMERAL, Message


class Kind(IntEnum):
    COMMAND = 2
    COMPONENT = 3
    AUTOCOMPLETE = 4
    MODAL_SUBMIT = 5


class Callback(IntEnum):
    MESSAGE = 4
    DEFER_MESSAGE = 5
    DEFER_UPDATE = 6
    UPDATE = 7
    CHOICES = 8
    MODAL = 9


class Interaction:
    def __init__(self, kind, member, channel, source, fields):
        self.id = snowflake()
        self.token = secrets.token_hex(16)
        self.kind = kind
        self.member = member
        self.channel = channel
        self.source = source  # The message whose button led here, if any.
        self.interaction = {"id": str(self.id), "token": self.token, "type": kind.value, **fields}
        self.deferred = False
        self.modal = None
        self.message = None
        self.choices = None
        self.redelivered = False
        self.has_failed = False  # A planned failure has struck one of its answers.
        self._reachable = {}  # Messages this token may touch, by id or "@original".
        self._deadline = None
        self._acknowledged = False
        self._answered = asyncio.Event()

    def __repr__(self):
        return f"<{self.kind.name} by {self.member.name}: {self.interaction['data']}>"

    def start_clock(self, seconds):
        self._deadline = time.monotonic() + seconds

    async def answered_within(self, seconds):
        """Wait for the final answer, giving up early once none could be accepted any more."""
        await self._wait(self._deadline - time.monotonic())
        if self.deferred:
            await self._wait(seconds)
        return self._answered.is_set()

    def respond(self, body, uploads):
        """Take the first response, and return what `with_response` asks for."""
        if self._acknowledged:
            refusal = ApiError if self.redelivered else Violation
            raise refusal(400, 40060, "Interaction has already been acknowledged")
        if time.monotonic() >= self._deadline:
            raise Violation(404, 10062, "Unknown interaction (answered too late)")
        callback, data = body.get("type"), body.get("data") or {}
        if callback not in self._allowed_callbacks():
            reject_body([f"callback type {callback} cannot answer this {self.kind.name}"])

        original = self.source
        match callback:
            case Callback.MESSAGE:
                original = self._post(data, uploads)
            case Callback.DEFER_MESSAGE:
                original = self._blank(data)
                self.channel.add(original)
            case Callback.UPDATE:
                _existing(original).write(data, uploads)
            case Callback.CHOICES:
                reject_body(limits.choice_problems(data["choices"]))
                self.choices = data["choices"]
            case Callback.MODAL:
                reject_body(limits.modal_problems(data))
                self.modal, original = data, None
        self._acknowledged = True
        self.deferred = callback in (Callback.DEFER_MESSAGE, Callback.DEFER_UPDATE)
        if original:
            self._reachable["@original"] = self._reachable[str(original.id)] = original
        if not self.deferred:
            self._finish(original)
        return self._receipt(callback, original)

    def follow_up(self, body, uploads):
        self._require_acknowledged()
        message = self._reachable.get("@original")
        if message and message.loading and not message.deleted:
            # The first followup fills the "thinking" message, so the defer decided who sees it.
            message.write(body, uploads)
        else:
            message = self._post(body, uploads)
            self._reachable[str(message.id)] = message
        self._finish(message)
        return message

    def find(self, key):
        self._require_acknowledged()
        return _existing(self._reachable.get(key))

    def edit(self, key, body, uploads):
        message = self.find(key)
        message.write(body, uploads)
        self._finish(message)
        return message

    def delete(self, key):
        self.channel.delete(self.find(key))

    def _allowed_callbacks(self):
        if self.kind is Kind.AUTOCOMPLETE:
            return [Callback.CHOICES]
        allowed = [Callback.MESSAGE, Callback.DEFER_MESSAGE]
        if self.source:
            allowed += [Callback.DEFER_UPDATE, Callback.UPDATE]
        if self.kind is not Kind.MODAL_SUBMIT:
            allowed.append(Callback.MODAL)
        return allowed

    def _require_acknowledged(self):
        if not self._acknowledged:
            raise Violation(404, 10015, "Unknown Webhook (the interaction has no first response)")

    def _blank(self, body):
        only_for = self.member if (body.get("flags") or 0) & EPHEMERAL else None
        return Message(self.channel, only_for=only_for, default_mentions=mentions.INTERACTION_DEFAULT)

    def _post(self, body, uploads):
        message = self._blank(body)
        message.write(body, uploads)
        self.channel.add(message)
        return message

    def _finish(self, message):
        if not self._answered.is_set():
            self.message = message
            self._answered.set()

    async def _wait(self, seconds):
        with suppress(TimeoutError):
            await asyncio.wait_for(self._answered.wait(), seconds)

    def _receipt(self, callback, message):
        summary = {"id": str(self.id), "type": self.kind.value}
        resource = {"type": callback}
        if message:
            summary["response_message_id"] = str(message.id)
            summary["response_message_loading"] = message.loading
            summary["response_message_ephemeral"] = message.ephemeral
        if callback in (Callback.MESSAGE, Callback.UPDATE):
            resource["message"] = message.payload()
        return {"interaction": summary, "resource": resource}


def _existing(message):
    if message is None or message.deleted:
        raise ApiError(404, 10008, "Unknown Message")
    return message
