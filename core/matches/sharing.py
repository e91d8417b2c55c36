"""Sharing a private table's result.

A finished match takes no more moves, so a machine of its own announces it.
"""

from typing import TypedDict

from core.frozen import frozen
from core.machines.machine import Context, Event, Machine, Move, Notice, Ref, Step, View

SHARE = "share"


def share_ref(match: str) -> Ref:
    return Ref(SHARE, match)


class Share(TypedDict):
    channel: str


@frozen
class Shared:
    channel: str


class ShareMachine(Machine[Shared]):
    """Announces one match's result, once however often it is asked."""

    name = SHARE
    state_type = Shared

    def apply(self, state: Shared | None, move: Move, context: Context) -> Step[Shared]:
        if state:
            return Step(state)
        channel, event = move.read(Share)["channel"], Event("shared")
        return Step(Shared(channel), [event], notices=[Notice(channel, event)])

    def view(self, state: Shared, viewer: str | None) -> View:
        return {"channel": state.channel}
