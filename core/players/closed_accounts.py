"""What is left when a hall joins another, or a player is linked or erased.

Their accounts are *closed*: each names an heir, to which every chip that reaches it is passed on.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from core.halls.hall import hall_ref
from core.machines import ledger
from core.machines.machine import Data, Due, Move, Ref
from core.players.member import member_ref


@dataclass(frozen=True, slots=True)
class ClosedAccount:
    """A closed account that still has chips, or whose member has not handed over yet."""

    account: str
    heir: str
    balance: int


def retirement(player: str, heir: str | None, halls: Sequence[Data]) -> list[Due]:
    """A player's standing passes to `heir`, or to nobody, in each of `halls`.

    Each gives the `hall`, whether they are `named` there as barred or treasurer, and their `entries`.
    A bar with no heir passes to its `marks`.
    """
    sends = []
    for each in halls:
        hall = each["hall"]
        wallet = ledger.wallet(hall, heir) if heir else ledger.mint(hall)
        # One person must never hold two seats, so a player who is linked away must be idle.
        idle = {"idle_after": each["entries"]} if heir else {}
        ref, move = handover(ClosedAccount(ledger.wallet(hall, player), wallet, 0), **idle)
        sends.append(Due(move, to=ref, hall=hall))
        if each["named"]:
            succeed = Move("succeed", args={"player": player, "heir": heir, "marks": each.get("marks", [])})
            sends.append(Due(succeed, to=hall_ref(hall), hall=hall))
    return sends


def handover(closed: ClosedAccount, **details: object) -> tuple[Ref, Move]:
    hall, owner = ledger.hall_of(closed.account), ledger.owner_of(closed.account)
    args = {"heir": closed.heir, "amount": closed.balance, **details}
    if ledger.kind_of(closed.account) == "house":
        return hall_ref(hall), Move("bequeath", args=args)
    return member_ref(hall, owner), Move("bequeath", args=args | {"player": owner}, creates="member")
