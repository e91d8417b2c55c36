"""Whom a wallet's chips came from and went to, and whether that looks like a farm."""

from collections import Counter
from collections.abc import Sequence

from core.frozen import frozen
from core.store.dealings import Deal, Dealings

LEAST_FEEDERS = 3


@frozen
class Farm:
    """A wallet that has most of its chips from several new ones. `feeders` has what each of those gave."""

    feeders: dict[str, int]
    share: float
    deals: Sequence[Deal]

    @property
    def amount(self) -> int:
        return sum(self.feeders.values())


def flows(wallet: str, deals: Sequence[Deal]) -> Counter[str]:
    """What a wallet has gained from each other account, or lost to it, on balance."""
    total: Counter[str] = Counter()
    for deal in deals:
        total.update(_shares(wallet, deal))
    return total


def farm_of(dealings: Dealings) -> Farm | None:
    wallet, nets = dealings.wallet, flows(dealings.wallet, dealings.deals)
    while_new: Counter[str] = Counter()
    for deal in dealings.deals:
        while_new.update({other: gain for other, gain in _shares(wallet, deal).items() if other in deal.new})
    feeders = dict((while_new & nets).most_common())  # Less whatever they have won back.
    share = sum(feeders.values()) / max(1, max(0, dealings.other_chips) + (+nets).total())
    if len(feeders) < LEAST_FEEDERS or share <= 1 / 2:
        return None
    fed = [
        deal
        for deal in dealings.deals
        if any(
            gain > 0 and other in feeders and other in deal.new
            for other, gain in _shares(wallet, deal).items()
        )
    ]
    return Farm(feeders, share, fed)


def shared_out(amount: int, weights: dict[str, int]) -> dict[str, int]:
    """An amount in proportion to weights, in whole chips that add up to it."""
    shares, whole = {}, sum(weights.values())
    for account, weight in weights.items():
        shares[account] = amount * weight // whole
        amount, whole = amount - shares[account], whole - weight
    return shares


def _shares(wallet: str, deal: Deal) -> dict[str, int]:
    """A wallet's gain in a deal, shared among those who lost; or its loss, among those who gained."""
    own = deal.nets.get(wallet, 0)
    return shared_out(own, {account: abs(net) for account, net in deal.nets.items() if net * own < 0})
