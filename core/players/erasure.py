"""Erasing a person: one move, so that it is all done or not at all."""

from dataclasses import dataclass

from core.machines.machine import Context, Due, Event, Machine, Move, Ref, Step, View
from core.machines.refusals import Refusal
from core.matches.match import ABANDON, match_ref
from core.players.closed_accounts import retirement
from core.store.directory_changes import ErasePlayer
from core.tournaments.cup import tournament_ref

ERASURE = "erasure"


def erasure_ref(player: str) -> Ref:
    return Ref(ERASURE, player)


@dataclass(frozen=True, slots=True)
class Erasure:
    at: int


class ErasureMachine(Machine[Erasure]):
    """Its move gives the actor's `halls`, each also with their `matches` and `tournaments`."""

    name = ERASURE
    state_type = Erasure

    def apply(self, state: Erasure | None, move: Move, context: Context) -> Step[Erasure]:
        if state is not None:
            raise Refusal("no_data")
        player, halls = context.ref.id, move.args["halls"]
        # Each in a transaction of its own, so that a match that has just ended cannot refuse the erasure.
        forfeits = [
            Due(Move(name, player), context.now, ref, hall=each["hall"])
            for each in halls
            for name, ref in (
                *(("leave", tournament_ref(cup)) for cup in each["tournaments"]),
                *((ABANDON, match_ref(match)) for match in each["matches"]),
            )
        ]
        return Step(
            Erasure(context.now),
            [Event("erased")],
            sends=[*retirement(player, None, halls), *forfeits],
            directory_changes=[ErasePlayer(player)],
        )

    def view(self, state: Erasure, viewer: str | None) -> View:
        return {"at": state.at}
