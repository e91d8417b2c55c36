"""Keeping order in a hall: barring players, and voiding matches."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict

from core.halls.state import AboutPlayer, Hall
from core.machines.machine import VOID, Context, Due, Event, Move, Ref, Step
from core.machines.refusals import Refusal


class AboutMatch(TypedDict):
    match: str


class VoidMatch(AboutMatch, total=False):
    refunds: dict[str, int]  # By player, where the game cannot be asked.


class Return(AboutPlayer):
    marks: list[str]  # Keyed hashes of their chat accounts.


class Succession(Return):
    heir: str | None


def ban(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    player = move.read(AboutPlayer)["player"]
    if player == move.actor:
        raise Refusal("bad_option", "self_ban")
    if player in hall.barred:
        raise Refusal("bad_option", "barred_already", player=player)
    return Step(replace(hall, barred=(*hall.barred, player)), [Event("banned", AboutPlayer(player=player))])


def unban(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    player = move.read(AboutPlayer)["player"]
    if player not in hall.barred:
        raise Refusal("bad_option", "not_barred", player=player)
    barred = tuple(each for each in hall.barred if each != player)
    return Step(replace(hall, barred=barred), [Event("unbanned", AboutPlayer(player=player))])


def void(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    args = move.read(VoidMatch)
    match, given = args["match"], {"refunds": args["refunds"]} if "refunds" in args else {}
    voiding = Due(Move(VOID, move.actor, given), to=Ref("match", match))
    return Step(hall, [Event("voided", AboutMatch(match=match))], sends=[voiding])


def succeed(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    """Pass a linked or erased player's bar, and their being treasurer, to whoever they now are.

    After an erasure that is nobody: the house goes back to the managers, and a bar waits on their `marks`.
    """
    args = move.read(Succession)
    player, heir = args["player"], args["heir"]
    if player in hall.barred:
        barred = union([each for each in hall.barred if each != player], [heir] if heir else [])
        hall = replace(hall, barred=barred, barred_marks=union(hall.barred_marks, args["marks"]))
    return Step(replace(hall, treasurer=heir if hall.treasurer == player else hall.treasurer))


def bar_again(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    """Put a bar back on someone who was erased while barred, and has returned."""
    args = move.read(Return)
    waiting = tuple(each for each in hall.barred_marks if each not in args["marks"])
    barred = hall.barred if waiting == hall.barred_marks else union(hall.barred, [args["player"]])
    return Step(replace(hall, barred=barred, barred_marks=waiting))


def union(first: Sequence[str], second: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*first, *second]))
