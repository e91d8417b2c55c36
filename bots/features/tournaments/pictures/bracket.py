"""Knockout and double elimination, as trees of tables."""

from collections.abc import Sequence

from bots.features.tournaments.names import knockout_stage
from bots.features.tournaments.pictures.colours import LINE, LIVE, MUTED, PALE
from bots.features.tournaments.pictures.poster import INNER, MARGIN, SMALLEST, WIDTH, Poster
from bots.features.tournaments.pictures.shown import ShownCup
from bots.features.tournaments.pictures.tables import Frame, draw_table
from bots.features.tournaments.pictures.tree import (
    Slot,
    Tree,
    current_depth,
    lower_tree,
    next_slot,
    upper_tree,
)
from bots.features.tournaments.pictures.window import COLUMNS, Column, choose_columns
from bots.presentation.drawing.sketch import WHITE
from bots.presentation.text import Joined, Text, msg, nmsg
from core.tournaments.brackets import THIRD

# The height of a player's line, and of a table with the space below it.
ROOMY, SNUG, TIGHT = (40, 108), (33, 84), (28, 66)


def draw_knockout(poster: Poster, cup: ShownCup) -> None:
    tree = upper_tree(cup)
    columns = choose_columns(tree, 16 if len(tree[current_depth(tree)]) > 16 else 8)
    rows = len(columns[0].slots)
    spacing = ROOMY if rows <= 4 else SNUG if rows <= 8 else TIGHT
    titles = [knockout_stage(depth + 1, len(slots)) for depth, slots in enumerate(tree)]
    _draw_tree(poster, tree, columns, titles, spacing)
    if left_out := _left_out(tree, columns):
        poster.note(left_out)
    for table in cup.tables:
        if table.bracket == THIRD:
            third = [[Slot(table, [*table.players, None][:2])]]
            _draw_tree(poster, third, choose_columns(third, 1), [msg("Third place")], SNUG)


def draw_double(poster: Poster, cup: ShownCup) -> None:
    upper, lower = upper_tree(cup), lower_tree(cup)
    finals = [[Slot(t, [*t.players, None][:2])] for t in cup.tables if t.bracket == "final"]
    # The sections share one picture's height, so the busier one gets the most.
    if finals or cup.is_finished:
        upper_rows, lower_rows = 4, 2
    elif lower and len(upper[current_depth(upper)]) <= 4 < len(lower[current_depth(lower)]):
        upper_rows, lower_rows = 4, 8
    else:
        upper_rows, lower_rows = 8, 4
    for name, tree, rows in (
        (msg("Upper bracket"), upper, upper_rows),
        (msg("Lower bracket"), lower, lower_rows),
    ):
        if tree:
            columns = choose_columns(tree, rows)
            _draw_heading(poster, name, _left_out(tree, columns))
            titles = [msg("Round {number}", number=depth + 1) for depth in range(len(tree))]
            _draw_tree(poster, tree, columns, titles, SNUG if len(upper) <= 3 and not finals else TIGHT)
    if finals:
        columns = choose_columns(finals, 1)
        _draw_tree(poster, finals, columns, [msg("Grand final"), msg("Decider")], SNUG)


def _left_out(tree: Tree, columns: Sequence[Column]) -> Text | None:
    """A note on the rounds and open tables that did not fit, if any."""
    shown = {(column.depth, index) for column in columns for index in column.slots}
    first, last = min(shown)[0], max(shown)[0]
    hidden = sum(
        slot.is_open and (depth, index) not in shown
        for depth, slots in enumerate(tree)
        for index, slot in enumerate(slots)
    )
    parts: list[Text] = []
    span: dict[str, Text] = {"first": first + 1, "last": last + 1, "rounds": len(tree)}
    if (first, len(tree[first]) - 1) not in shown or (first, 0) not in shown:
        parts.append(msg("Part of rounds {first}–{last} of {rounds}", **span))
    elif last - first + 1 < len(tree):
        parts.append(msg("Showing rounds {first}–{last} of {rounds}", **span))
    if hidden:
        parts.append(nmsg("{n} open table not shown", "{n} open tables not shown", hidden))
    return Joined(parts, " · ") if parts else None


def _draw_heading(poster: Poster, name: Text, left_out: Text | None) -> None:
    y = poster.reserve(46) + 28
    width = poster.write(name, MARGIN, y, WHITE, 28, INNER // 3)
    if left_out:
        poster.write(left_out, WIDTH - MARGIN, y, MUTED, SMALLEST, INNER - width - 16, "right")
    poster.line((MARGIN, poster.y), (WIDTH - MARGIN, poster.y), LINE)


def _draw_tree(
    poster: Poster, tree: Tree, columns: Sequence[Column], titles: Sequence[Text], spacing: tuple[int, int]
) -> None:
    row, pitch = spacing
    gap = 16 if len(columns) == COLUMNS else 24
    width = min(400, (INNER + gap) // len(columns) - gap)
    left = (WIDTH + gap - len(columns) * (width + gap)) // 2
    height = pitch * len(columns[0].slots)
    title_y, top = poster.reserve(38) + 21, poster.reserve(height)
    frames: dict[tuple[int, int], Frame] = {}
    for place, (depth, indexes) in enumerate(columns):
        x = left + place * (width + gap)
        colour = LIVE if any(slot.is_open for slot in tree[depth]) else PALE
        poster.write(titles[depth], x + width / 2, title_y, colour, 24, width, "centre")
        for order, index in enumerate(indexes):
            frame = Frame(x, 0, width, row)
            middle = top + height * (2 * order + 1) // (2 * len(indexes))
            frames[depth, index] = frame._replace(y=middle - frame.height // 2)
    for (depth, index), frame in frames.items():
        if depth + 1 < len(tree) and (following := frames.get((depth + 1, next_slot(tree, depth, index)))):
            _connect(poster, frame, following)
    for (depth, index), frame in frames.items():
        draw_table(poster, frame, tree[depth][index].table, tree[depth][index].seats)


def _connect(poster: Poster, source: Frame, target: Frame) -> None:
    start, end = (source.right, target.x) if source.x < target.x else (source.x, target.right)
    bend = (start + end) // 2
    poster.line((start, source.middle), (bend, source.middle), MUTED)
    poster.line((bend, source.middle), (bend, target.middle), MUTED)
    poster.line((bend, target.middle), (end, target.middle), MUTED)
