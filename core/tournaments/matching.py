"""Pairs one Swiss round by maximum-weight matching.

rustworkx holds the GIL while it works, so a thread would still stall the event loop. A big field is
paired by running this file as a script, which is why it imports nothing from the project.
"""

import json
import subprocess
import sys
from typing import NamedTuple

# Up to here a round takes a few milliseconds, far less than starting an interpreter.
_LARGEST_IN_PROCESS = 66
_TIMEOUT_SECONDS = 300


class SwissField(NamedTuple):
    """What pairing needs to know of the players. Each is a rank, from 0 for the leader."""

    scores: list[int]
    """Half points, by rank."""
    met: list[list[int]]
    """The players at each earlier table. One alone had a bye."""
    leaders_meet: bool = False
    """Whether those who share the lead are to meet above all, as in the last round."""


def pair(field: SwissField) -> list[list[int]]:
    """The round's tables, best first and any bye last, or none if no legal pairing is left. Blocks."""
    if len(field.scores) <= _LARGEST_IN_PROCESS:
        return _solve(field)
    answer = subprocess.run(
        # -P keeps this folder off the import path, where its files could hide other modules.
        [sys.executable, "-P", __file__],
        input=json.dumps(field).encode(),
        stdout=subprocess.PIPE,
        check=True,
        timeout=_TIMEOUT_SECONDS,
    )
    tables: list[list[int]] = json.loads(answer.stdout)
    return tables


def _solve(field: SwissField) -> list[list[int]]:
    import rustworkx  # Slow to import, and most halls never run a Swiss.

    count = len(field.scores)
    nodes = count + count % 2
    costs = _costs(field)
    ceiling = 1 + max((cost for _, _, cost in costs), default=0)
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(nodes))
    graph.add_edges_from(costs)
    matched = rustworkx.max_weight_matching(
        graph, max_cardinality=True, weight_fn=lambda cost: ceiling - cost
    )
    if 2 * len(matched) < nodes:
        return []
    tables = [sorted(rank for rank in ranks if rank < count) for ranks in matched]
    return sorted(tables, key=lambda ranks: (-len(ranks), ranks))


def _costs(field: SwissField) -> list[tuple[int, int, int]]:
    """Every legal pair and its cost. In an odd field, the rank after the last stands for the bye.

    Each aim outweighs all those after it: that the leaders meet, the lowest bye, the nearest scores, the
    customary opponent.
    """
    scores, count = field.scores, len(field.scores)
    met = {tuple(sorted(ranks)) for ranks in field.met}
    may_have_bye = [rank for rank in reversed(range(count)) if (rank,) not in met] if count % 2 else []
    wanted = _customary_opponents(scores, may_have_bye[0] if may_have_bye else None)
    per_score = count * count + 1
    per_bye = per_score * count * (max(scores, default=0) ** 2 + 1)

    costs = [(rank, count, per_bye * passed_over) for passed_over, rank in enumerate(may_have_bye)]
    for high in range(count):
        for low in range(high + 1, count):
            if (high, low) not in met:
                # Squared, so that two small gaps are preferred to one large one.
                gap = (scores[high] - scores[low]) ** 2
                costs.append((high, low, per_score * gap + abs(wanted[high] - low) + abs(wanted[low] - high)))
    if not field.leaders_meet:
        return costs
    leaders, per_leader = scores.count(max(scores, default=0)), per_bye * (count + 1)
    return [(high, low, cost + per_leader * (high < leaders <= low)) for high, low, cost in costs]


def _customary_opponents(scores: list[int], on_bye: int | None) -> list[int]:
    """Each rank's opponent by Swiss custom.

    The top half of each score group meets its bottom half, and an odd one out moves down.
    """
    wanted = list(range(len(scores)))
    playing = [rank for rank in wanted if rank != on_bye]
    while len(playing) > 1:
        half = max(1, sum(scores[rank] == scores[playing[0]] for rank in playing) // 2)
        for high, low in zip(playing[:half], playing[half : 2 * half], strict=True):
            wanted[high], wanted[low] = low, high
        playing = playing[2 * half :]
    return wanted


if __name__ == "__main__":
    json.dump(_solve(SwissField(*json.load(sys.stdin))), sys.stdout)
