"""What every act in the admin log has in common, and the acts that other machines carry out."""

from dataclasses import replace
from typing import NotRequired, TypedDict

from core.halls.state import Hall
from core.machines.follow_ups import carried_by
from core.machines.machine import Context, Data, Event, Move, Step
from core.store.order import KeepReason


class Reasoned(TypedDict):
    reason: NotRequired[str]  # The id of the reason given. Its words are kept outside the journal.


class Act(TypedDict):
    """An act of any feature's: its event for the log. The moves that do it are its follow-ups."""

    event: str
    data: Data


def record(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    args = move.read(Act)
    return Step(hall, [Event(args["event"], args["data"])], sends=carried_by(move))


def logged(step: Step[Hall], move: Move) -> Step[Hall]:
    """A step with what follows from its being in the admin log, as any that has an event is."""
    if not step.events:
        return step
    if reason := move.read(Reasoned).get("reason"):
        kept = KeepReason(reason, step.events[0].data.get("player"))
        step = replace(step, directory_changes=[*step.directory_changes, kept])
    return step
