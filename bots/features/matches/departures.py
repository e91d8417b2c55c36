"""What becomes of a player's matches when they are linked away or erased."""

from collections.abc import Sequence

from bots.dispatch.call import Call
from bots.dispatch.feature import Belongings, Membership
from core.machines.machine import Due, Move
from core.matches.match import ABANDON, match_ref
from core.players.state import HOSTING


async def matches_of(call: Call, membership: Membership) -> Belongings:
    seats, pots = _seats(membership), _pots(membership)
    return Belongings(len({*seats, *pots}), is_busy=bool(seats), would_close=len(pots))


async def abandon(call: Call, membership: Membership) -> list[Due]:
    return _later(call, membership, ABANDON, list(dict.fromkeys([*_seats(membership), *_pots(membership)])))


async def cancel_pots(call: Call, membership: Membership, heir: str) -> list[Due]:
    """Nobody could cancel an untried pot once its maker's id is gone. A tried one refuses, and goes on."""
    return _later(call, membership, "cancel", _pots(membership))


def _later(call: Call, membership: Membership, name: str, matches: Sequence[str]) -> list[Due]:
    """Make these moves later, each in a transaction of its own, so that one which is refused does not
    undo the rest.
    """
    move, now = Move(name, membership.player), int(call.services.clock.now())
    return [Due(move, now, match_ref(match), hall=membership.hall) for match in matches]


def _seats(membership: Membership) -> list[str]:
    return [seat for seat in _all(membership) if not seat.endswith(HOSTING)]


def _pots(membership: Membership) -> list[str]:
    return [seat.removesuffix(HOSTING) for seat in _all(membership) if seat.endswith(HOSTING)]


def _all(membership: Membership) -> list[str]:
    return membership.member["seats"] if membership.member else []
