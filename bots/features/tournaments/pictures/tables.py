"""A table as a box of names: the piece that brackets and heats are built from."""

from collections.abc import Sequence
from typing import NamedTuple

from bots.features.tournaments.pictures.colours import GOLD, LIVE, LIVE_PANEL, MUTED, NAVY, PALE, PANEL
from bots.features.tournaments.pictures.poster import SMALLEST, Poster
from bots.features.tournaments.pictures.shown import ShownEntrant, ShownTable
from bots.features.tournaments.pictures.sprites import play_mark, tick
from bots.presentation.drawing.sketch import WHITE, Colour
from bots.presentation.text import msg

PADDING = 3
MARK_ROOM = 22


class Frame(NamedTuple):
    """Where a table goes. `row` is the height of each player's line."""

    x: int
    y: int
    width: int
    row: int
    seats: int = 2

    @property
    def height(self) -> int:
        return self.seats * self.row + 2 * PADDING

    @property
    def middle(self) -> int:
        return self.y + self.height // 2

    @property
    def right(self) -> int:
        return self.x + self.width

    def seat_y(self, seat: int) -> int:
        return self.y + PADDING + seat * self.row + self.row // 2


def draw_entrant(
    poster: Poster, entrant: ShownEntrant, x: int, y: int, room: int, colour: Colour, size: int
) -> None:
    """Draws an entrant's number and name, struck through if they have left the tournament."""
    digits = str(entrant.number)
    small = max(SMALLEST, size - 4)
    indent = round(small * 0.58 * max(2, len(digits))) + 7
    poster.write(digits, x + indent - 6, y, PALE if colour == WHITE else colour, small, align="right")
    width = poster.write(entrant.name, x + indent, y, colour, size, room - indent)
    if entrant.has_left:
        poster.line((x + indent, y + 2), (x + indent + width, y + 2), colour)


def draw_table(
    poster: Poster, frame: Frame, table: ShownTable | None, seats: Sequence[ShownEntrant | None]
) -> None:
    """Draws a table's box of names. With no `table` yet, `seats` holds whoever is already waiting for it."""
    size = min(28, frame.row - 4)
    is_open = table is not None and table.is_open
    fill, edge = (NAVY, PANEL) if table is None else (LIVE_PANEL, LIVE) if is_open else (PANEL, None)
    poster.panel(frame.x, frame.y, frame.width, frame.height, fill, edge)
    if is_open:
        poster.stamp(play_mark(), frame.right - 14, frame.middle)
    for seat, entrant in enumerate(seats):
        y = frame.seat_y(seat)
        if entrant is None:
            if table and table.is_bye:
                poster.write(msg("bye"), frame.x + 37, y, MUTED, SMALLEST, frame.width - 44)
            continue
        has_won = table is not None and not table.is_bye and entrant in table.winners
        has_lost = table is not None and bool(table.winners) and entrant not in table.winners
        colour = GOLD if has_won else MUTED if has_lost or entrant.has_left else WHITE
        room = frame.width - 8 - (MARK_ROOM if has_won or is_open else 0)
        draw_entrant(poster, entrant, frame.x + 4, y, room, colour, size)
        if has_won:
            poster.stamp(tick(GOLD), frame.right - 14, y)
