"""A pairing code: issued in one hall, entered in another chat, and confirmed there."""

from dataclasses import dataclass, replace

from core.halls.codes import CODE_SECONDS, no_such_code
from core.halls.hall import hall_ref
from core.machines.machine import Context, Data, Due, Event, Machine, Move, Step, View
from core.machines.refusals import Refusal
from core.store.directory_changes import PairChat

PAIRING = "pairing"


@dataclass(frozen=True, slots=True)
class Pairing:
    """`guest` is the chat that entered the code, which no other can then use."""

    hall: str
    channel: str
    issuer: str
    expires: int
    guest: str | None = None
    is_used: bool = False


class PairingMachine(Machine[Pairing]):
    """Every move gives its actor's `hall`, `chat` and `channel`."""

    name = PAIRING
    state_type = Pairing

    def apply(self, state: Pairing | None, move: Move, context: Context) -> Step[Pairing]:
        args = move.args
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
        return _pair(state, move.actor, args)

    def view(self, state: Pairing, viewer: str | None) -> View:
        return {"hall": state.hall, "issuer": state.issuer, "expires": state.expires}


def _pair(pairing: Pairing, actor: str | None, args: Data) -> Step[Pairing]:
    host = {"hall": pairing.hall, "channel": pairing.channel, "issuer": pairing.issuer}
    guest = {name: args[name] for name in ("chat", "channel", "platform")}
    join = Move("join", actor, guest | {"host": host}, creates="hall")
    return Step(
        replace(pairing, is_used=True),
        [Event("paired")],
        sends=[Due(join, to=hall_ref(args["hall"]), hall=args["hall"])],
        directory_changes=[PairChat(args["channel"], pairing.channel, args["fresh_channel"])],
    )
