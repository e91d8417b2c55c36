"""Keeping order in a hall: voiding matches, and stopping play while every wallet is reset."""

from typing import TypedDict

from core.frozen import replace
from core.halls.state import Hall, ManagersAct
from core.machines.machine import VOID, Context, Due, Event, Move, Ref, Step
from core.machines.refusals import Refusal
from core.store.resets import Resetting, StartReset


class AboutMatch(TypedDict):
    match: str


class VoidMatch(AboutMatch, total=False):
    refunds: dict[str, int]  # By player, where the game cannot be asked.


class ResetAll(TypedDict):
    amount: int


def void(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    args = move.read(VoidMatch)
    match, given = args["match"], {"refunds": args["refunds"]} if "refunds" in args else {}
    voiding = Due(Move(VOID, move.actor, given), to=Ref("match", match))
    return Step(hall, [Event("voided", AboutMatch(match=match))], sends=[voiding])


def begin_reset(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    """Stop play, so that nobody can move chips from a wallet that is yet to be reset to one that has been."""
    require_no_reset(hall)
    amount = move.read(ResetAll)["amount"]
    started = StartReset(Resetting(context.hall, amount, move.read(ManagersAct)["channel"]))
    event = Event("reset_all", ResetAll(amount=amount))
    return Step(replace(hall, is_resetting=True), [event], directory_changes=[started])


def end_reset(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    return Step(replace(hall, is_resetting=False))


def require_no_reset(hall: Hall) -> None:
    if hall.is_resetting:
        raise Refusal("try_again", "resetting")
