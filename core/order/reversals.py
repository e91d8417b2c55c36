"""Works out how to undo deals, as far as the chips are still there."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from core.machines import ledger
from core.order.flows import shared_out
from core.store.dealings import Deal


class Undoing(TypedDict):
    """One deal's reversal: the `changes` to accounts, and how far `short` of the whole deal they fall."""

    key: str
    id: str
    number: int
    changes: dict[str, int]
    short: int


def undoings(deals: Sequence[Deal], balances: Mapping[str, int]) -> list[Undoing]:
    """Those who gained give back what they still hold, and those who lost share it in proportion."""
    held, planned = dict(balances), []
    for deal in deals:
        gains = {account: net for account, net in deal.nets.items() if net > 0}
        losses = {account: -net for account, net in deal.nets.items() if net < 0}
        taken = {
            account: gain if ledger.kind_of(account) == "mint" else min(gain, held.get(account, 0))
            for account, gain in gains.items()
        }
        amount = sum(taken.values())
        changes = {account: -each for account, each in taken.items()} | shared_out(amount, losses)
        changes = {account: change for account, change in changes.items() if change}
        held |= {account: held.get(account, 0) + change for account, change in changes.items()}
        short = sum(gains.values()) - amount
        planned.append(Undoing(key=deal.key, id=deal.id, number=deal.reversals, changes=changes, short=short))
    return planned


def transfers_for(changes: Mapping[str, int]) -> list[ledger.Transfer]:
    """Transfers that come to these changes, which add up to 0."""
    owed = {account: change for account, change in sorted(changes.items()) if change > 0}
    transfers = []
    for source, left in ((account, -change) for account, change in sorted(changes.items()) if change < 0):
        for target in owed:
            amount = min(left, owed[target])
            transfers += ledger.transfer(source, target, amount, "reversal")
            left, owed[target] = left - amount, owed[target] - amount
    return transfers
