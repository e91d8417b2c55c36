"""What becomes of a player's tournaments when they are barred, linked away or erased."""

from collections.abc import Sequence

from bots.dispatch.call import Call
from bots.dispatch.feature import Belongings, Membership
from core.machines.machine import Due, Move, typed
from core.store.reads import Listed
from core.tournaments.cup import tournament_ref
from core.tournaments.moves import Drop, Succeed
from core.tournaments.series import RESTING
from core.tournaments.view import CupView, has_entered

MOST_CUPS = 1000


async def cups_of(call: Call, membership: Membership) -> Belongings:
    """How many current tournaments they have entered."""
    entered = await _entered(call, membership)
    return Belongings(len(entered), is_busy=bool(entered))


async def withdraw(call: Call, membership: Membership) -> list[Due]:
    """The moves that take them out of every current tournament."""
    return _send_to_each(call, membership, Move("leave", membership.player), await _entered(call, membership))


async def drop_barred(call: Call, membership: Membership) -> list[Due]:
    """The same for a barred player, who is told why. The first rules have no move that says so."""
    entered = await _entered(call, membership)
    first = [view for view in entered if view["rulesVersion"] == 1]
    later = [view for view in entered if view["rulesVersion"] > 1]
    return [
        *_send_to_each(call, membership, Move("leave", membership.player), first),
        *_send_to_each(call, membership, Move("bar", args=Drop(player=membership.player)), later),
    ]


async def hand_over(call: Call, membership: Membership, heir: str) -> list[Due]:
    """The moves that make `heir` the organiser of their current tournaments."""
    organised = [
        view for view in await _current_cups(call, membership) if view["organiser"] == membership.player
    ]
    return _send_to_each(call, membership, Move("succeed", args=Succeed(heir=heir)), organised)


def _send_to_each(call: Call, membership: Membership, move: Move, cups: Sequence[CupView]) -> list[Due]:
    """The same move for each tournament.

    Each has its own transaction, so that one that has just ended cannot refuse the whole move.
    """
    now = int(call.services.clock.now())
    return [Due(move, now, tournament_ref(cup["id"]), hall=membership.hall) for cup in cups]


async def _entered(call: Call, membership: Membership) -> list[CupView]:
    return [view for view in await _current_cups(call, membership) if has_entered(view, membership.player)]


async def _current_cups(call: Call, membership: Membership) -> list[CupView]:
    refs = await call.read(Listed(membership.hall, ["cups", RESTING], limit=MOST_CUPS))
    views = [await call.services.engine.view(membership.hall, ref) for ref in refs]
    return [typed(CupView, view) for view in views if view]
