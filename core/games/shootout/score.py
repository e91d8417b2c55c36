"""When a shootout ends."""

from collections.abc import Sequence

ROUNDS = 5


def verdict(goals: Sequence[bool], win_by: int) -> str | None:
    """`won` or `lost` for whoever kicks first, or None while it goes on. The two sides' kicks alternate."""
    mine, theirs = goals[::2], goals[1::2]
    lead = sum(mine) - sum(theirs)
    # Sudden death is one more round at a time, which cannot be decided until both have kicked.
    rounds = max(ROUNDS, len(mine))
    if lead - (rounds - len(theirs)) >= win_by:
        return "won"
    return "lost" if lead + rounds - len(mine) < (0 if win_by == 1 else win_by) else None
