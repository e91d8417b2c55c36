"""Erasing a person: one move, so that it is all done or not at all."""

from typing import TypedDict

from core.frozen import frozen
from core.machines.follow_ups import carried_by
from core.machines.machine import Context, Event, Machine, Move, Ref, Step, View
from core.machines.refusals import Refusal
from core.players.closed_accounts import Leaving, retirement
from core.store.directory_changes import ErasePlayer

ERASURE = "erasure"


def erasure_ref(player: str) -> Ref:
    return Ref(ERASURE, player)


@frozen
class Erasure:
    at: int


class Erase(TypedDict):
    halls: list[Leaving]


class ErasureMachine(Machine[Erasure]):
    name = ERASURE
    state_type = Erasure

    def apply(self, state: Erasure | None, move: Move, context: Context) -> Step[Erasure]:
        if state is not None:
            raise Refusal("no_data")
        player, halls = context.ref.id, move.read(Erase)["halls"]
        return Step(
            Erasure(context.now),
            [Event("erased")],
            sends=[*retirement(player, None, halls), *carried_by(move)],
            directory_changes=[ErasePlayer(player)],
        )

    def view(self, state: Erasure, viewer: str | None) -> View:
        return {"at": state.at}
