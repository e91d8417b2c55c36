"""A pairing code: issued in one hall, entered in another chat, and confirmed there."""

from typing import TypedDict

from core.frozen import frozen, replace
from core.halls.codes import CODE_SECONDS, no_such_code
from core.halls.guests import Host, Join
from core.halls.state import hall_ref
from core.machines.follow_ups import carried_by
from core.machines.machine import Context, Due, Event, Machine, Move, Step
from core.machines.refusals import Refusal
from core.store.directory_changes import PairChat

PAIRING = "pairing"


@frozen
class Pairing:
    """A code's state. `guest` is the chat that entered the code, which no other can then use."""

    hall: str
    channel: str
    issuer: str
    expires: int
    guest: str | None = None
    is_used: bool = False


class PairingView(TypedDict):
    hall: str
    issuer: str
    expires: int


class Whence(TypedDict):
    """Where a move on a code is made."""

    hall: str
    chat: str
    channel: str


class ConfirmPairing(Whence):
    platform: str
    fresh_channel: str


class PairingMachine(Machine[Pairing]):
    name = PAIRING
    state_type = Pairing

    def apply(self, state: Pairing | None, move: Move, context: Context) -> Step[Pairing]:
        args = move.read(Whence)
        if state is None:
            assert move.actor is not None
            issued = Pairing(args["hall"], args["channel"], move.actor, context.now + CODE_SECONDS)
            return Step(issued, [Event("issued", {"expires": issued.expires})])
        if state.is_used or context.now >= state.expires or state.guest not in (None, args["chat"]):
            raise no_such_code()
        if args["hall"] == state.hall:
            raise Refusal("not_allowed", "own_pairing_code")
        if move.name == "enter":
            return Step(replace(state, guest=args["chat"]), [Event("entered")])
        if move.name != "confirm" or state.guest is None:
            raise no_such_code()
        return _pair(state, move)

    def view(self, state: Pairing, viewer: str | None) -> PairingView:
        return PairingView(hall=state.hall, issuer=state.issuer, expires=state.expires)


def _pair(pairing: Pairing, move: Move) -> Step[Pairing]:
    args, host = (
        move.read(ConfirmPairing),
        Host(hall=pairing.hall, channel=pairing.channel, issuer=pairing.issuer),
    )
    guest = Join(chat=args["chat"], channel=args["channel"], platform=args["platform"], host=host)
    join = Move("join", move.actor, guest, creates="hall")
    return Step(
        replace(pairing, is_used=True),
        [Event("paired")],
        sends=[Due(join, to=hall_ref(args["hall"]), hall=args["hall"]), *carried_by(move)],
        directory_changes=[PairChat(args["channel"], pairing.channel, args["fresh_channel"])],
    )
