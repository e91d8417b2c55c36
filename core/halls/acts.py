"""What every act in the admin log has in common, and the acts that other machines carry out."""

from typing import NotRequired, TypedDict

from core.frozen import replace
from core.halls.settings import MOD_LOG
from core.halls.state import Hall
from core.machines.follow_ups import carried_by
from core.machines.machine import Context, Data, Event, Move, Notice, Step
from core.store.order import KeepReason

LOGGED, USED = "act_logged", "command_used"


class Reasoned(TypedDict):
    reason: NotRequired[str]  # The id of the reason given. Its words are kept outside the journal.


class Act(TypedDict):
    """An act of any feature's: its event for the log. The moves that do it are its follow-ups."""

    event: str
    data: Data


class CommandUsed(TypedDict):
    """An act on another machine, such as an organiser's on a tournament."""

    command: str
    id: str
    player: NotRequired[str]


class Logged(Act):
    """An act as a managers' log channel is told of it."""

    by: str | None
    at: int
    reason: str | None


def record(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    args = move.read(Act)
    return Step(hall, [Event(args["event"], args["data"])], sends=carried_by(move))


def logged(before: Hall, step: Step[Hall], move: Move, context: Context) -> Step[Hall]:
    """A step with what follows from its being in the admin log, as any that has an event is."""
    if not step.events:
        return step
    event, reason = step.events[0], move.read(Reasoned).get("reason")
    kept = [KeepReason(reason, event.data.get("player"))] if reason else []
    told = Event(
        LOGGED, Logged(event=event.name, data=dict(event.data), by=move.actor, at=context.now, reason=reason)
    )
    # A log channel's last line says who switched it off.
    channels = dict.fromkeys([*_log_channels(before), *_log_channels(step.state)])
    return replace(
        step,
        notices=[*step.notices, *(Notice(channel, told, reach="chat") for channel in channels)],
        directory_changes=[*step.directory_changes, *kept],
    )


def _log_channels(hall: Hall) -> list[str]:
    return [channel for own in hall.chats.values() for channel in own.get(MOD_LOG, ())]
