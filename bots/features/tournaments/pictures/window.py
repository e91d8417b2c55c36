"""The part of a bracket that matters now, cut to what fits on a phone."""

from typing import NamedTuple

from bots.features.tournaments.pictures.tree import Tree, current_depth, next_slot

COLUMNS = 4


class Column(NamedTuple):
    """One column of the picture: a round, counted from 0, and which of its slots are shown."""

    depth: int
    slots: range


def choose_columns(tree: Tree, rows: int) -> list[Column]:
    """The columns to draw, from left to right. Each has at most `rows` tables, a power of two."""
    first_to_fit = next(depth for depth, slots in enumerate(tree) if len(slots) <= rows)
    first = min(current_depth(tree), max(first_to_fit, len(tree) - COLUMNS))
    slots = tree[first]
    if len(slots) <= rows:
        return [Column(depth, range(len(tree[depth]))) for depth in range(first, len(tree))][:COLUMNS]
    # A round too tall for one column is folded into two halves, which grow towards the middle.
    first_open = next((index for index, slot in enumerate(slots) if slot.is_open), 0)
    start = first_open - first_open % (2 * rows)
    return [*_half(tree, first, start, rows), *reversed(_half(tree, first, start + rows, rows))]


def _half(tree: Tree, depth: int, start: int, rows: int) -> list[Column]:
    following = range(next_slot(tree, depth, start), next_slot(tree, depth, start + rows))
    return [Column(depth, range(start, start + rows)), Column(depth + 1, following)]
