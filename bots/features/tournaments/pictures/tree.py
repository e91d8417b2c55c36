"""Where each table stands in a bracket. The view lists only drawn tables, so the rest is worked out here."""

from dataclasses import dataclass, field

from bots.features.tournaments.pictures.shown import ShownCup, ShownEntrant, ShownTable
from core.tournaments.brackets import seeding


@dataclass(slots=True)
class Slot:
    """A place for one table in a bracket. Until it has one, `seats` holds whoever waits for it."""

    table: ShownTable | None = None
    seats: list[ShownEntrant | None] = field(default_factory=lambda: [None, None])

    @property
    def is_open(self) -> bool:
        return self.table is not None and self.table.is_open


Tree = list[list[Slot]]  # Each round's slots, from the top.


def seed_lines(entrants: int) -> dict[int, int]:
    """Each seed's line in the first round: 1 meets the last, and 1 and 2 are in opposite halves."""
    return {seed + 1: line for line, seed in enumerate(seeding(entrants))}


def next_slot(tree: Tree, depth: int, index: int) -> int:
    """The slot in the next round that a slot's winner goes to."""
    return index * len(tree[depth + 1]) // len(tree[depth])


def upper_tree(cup: ShownCup) -> Tree:
    """A knockout, or the upper bracket of a double elimination."""
    lines = seed_lines(len(cup.entrants))
    rounds = len(lines).bit_length() - 1
    tree = [[Slot() for _ in range(len(lines) >> number)] for number in range(1, rounds + 1)]
    for table in cup.tables:
        if table.bracket in ("main", "upper"):
            for player in table.players:
                index, seat = divmod(lines[player.number] >> (table.round - 1), 2)
                slot = tree[table.round - 1][index]
                slot.table, slot.seats[seat] = table, player
    _seat_winners(tree)
    return tree


def lower_tree(cup: ShownCup) -> Tree:
    """The lower bracket of a double elimination.

    Its rounds come in pairs: the survivors meet each other, and then those who drop from above.
    """
    lines = seed_lines(len(cup.entrants))
    rounds = 2 * (len(lines).bit_length() - 2)
    tree = [[Slot() for _ in range(len(lines) >> (depth // 2 + 2))] for depth in range(rounds)]
    # A path through the lower bracket is a share of its height that every later slot on it covers.
    heights: dict[ShownEntrant, float] = {}
    for depth, slots in enumerate(tree):
        tables = [table for table in cup.tables if (table.bracket, table.round) == ("lower", depth + 1)]
        if depth == 0:
            heights = {player: lines[player.number] / len(lines) for t in tables for player in t.players}
        for table in sorted(tables, key=lambda table: heights.keys().isdisjoint(table.players)):
            players = sorted(table.players, key=lambda player: heights.get(player, 1))
            wanted = heights.get(players[0], 0) * len(slots)
            free = [index for index, slot in enumerate(slots) if slot.table is None]
            index = int(wanted) if int(wanted) in free else free[0]
            slots[index] = Slot(table, [*players, None][:2])
            heights.update(dict.fromkeys(players, index / len(slots)))
    _seat_winners(tree)
    return tree


def _seat_winners(tree: Tree) -> None:
    """Shows a winner at their next table while it still waits for an opponent."""
    for depth, slots in enumerate(tree[:-1]):
        for index, slot in enumerate(slots):
            following = tree[depth + 1][next_slot(tree, depth, index)]
            if slot.table and slot.table.winners and following.table is None:
                seat = index % 2 if len(tree[depth + 1]) < len(slots) else 0
                following.seats[seat] = slot.table.winners[0]


def current_depth(tree: Tree) -> int:
    """The earliest round still being played, or else the latest that has been drawn."""
    playing = [depth for depth, slots in enumerate(tree) if any(slot.is_open for slot in slots)]
    drawn = [depth for depth, slots in enumerate(tree) if any(slot.table for slot in slots)]
    return min(playing, default=max(drawn, default=0))
