"""The hall machine. Every manager's act is a move here, so its journal is the admin log."""

from collections.abc import Callable, Mapping

from core.halls import acts, bars, guests, house, moderation, settings
from core.halls.state import Hall, HallView, hall_view
from core.machines.machine import Context, Listing, Machine, Move, Step
from core.machines.refusals import Refusal
from core.store.order import BARRED_BOARD

MOVES: Mapping[str, Callable[[Hall, Move, Context], Step[Hall]]] = {
    "set": settings.change_setting,
    "keep_chatter": settings.keep_chatter,
    "grant": house.grant,
    "fund": house.fund,
    "withdraw": house.withdraw,
    "treasurer": house.name_treasurer,
    "bequeath": house.pass_on,
    "ban": bars.ban,
    "unban": bars.unban,
    "lift": bars.lift,
    "succeed": bars.succeed,
    "returned": bars.bar_again,
    "void": moderation.void,
    "begin_reset": moderation.begin_reset,
    "end_reset": moderation.end_reset,
    "join": guests.join,
    "admit": guests.admit,
    "part": guests.part,
    "act": acts.record,
}


class FirstHallMachine(Machine[Hall]):
    name = "hall"
    state_type = Hall
    upgrades = True

    def apply(self, state: Hall | None, move: Move, context: Context) -> Step[Hall]:
        if move.name == "welcome":
            return settings.welcome(state, move)
        if move.name not in MOVES:
            raise Refusal("unknown_command")
        hall = state or Hall()
        return acts.logged(hall, MOVES[move.name](hall, move, context), move, context)

    def view(self, state: Hall, viewer: str | None) -> HallView:
        return hall_view(state)

    def listings(self, state: Hall) -> list[Listing]:
        return [Listing("public", "", 0)] if state.settings.get("public") else []


class HallMachine(FirstHallMachine):
    """It also lists its barred players, for the leaderboards to leave out."""

    version = 2

    def listings(self, state: Hall) -> list[Listing]:
        return [*super().listings(state), *(Listing(BARRED_BOARD, player, 0) for player in state.barred)]
