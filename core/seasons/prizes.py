"""What a season's leaders are paid."""

from collections import Counter
from collections.abc import Mapping, Sequence

from core.seasons.hall_of_fame import Place


def prizes_due(boards: Mapping[str, Sequence[Place]], prizes: Sequence[int]) -> dict[str, int]:
    """By player, their prizes from every board. Those who are level share their places' prizes."""
    due: Counter[str] = Counter()
    for places in boards.values():
        level = Counter(each["rank"] for each in places)
        for each in places:
            first, sharing = each["rank"] - 1, level[each["rank"]]
            due[each["addr"]] += sum(prizes[first : first + sharing]) // sharing
    return dict(+due)


def within(due: Mapping[str, int], house: int) -> dict[str, int]:
    """The prizes, each cut in proportion if the house holds less than they come to."""
    total = sum(due.values())
    paid = {player: amount * min(house, total) // total for player, amount in due.items()}
    return {player: amount for player, amount in paid.items() if amount}
