"""Round robin and Swiss: who leads, with the figures that say why."""

from typing import NamedTuple

from bots.features.tournaments.names import figure
from bots.features.tournaments.pictures.colours import GOLD, LIVE, LIVE_PANEL, MUTED, PALE, PANEL
from bots.features.tournaments.pictures.poster import INNER, MARGIN, SMALLEST, WIDTH, Poster
from bots.features.tournaments.pictures.shown import ShownCup, ShownStanding
from bots.features.tournaments.pictures.sprites import play_mark
from bots.presentation.drawing.sketch import WHITE, Colour
from bots.presentation.text import Joined, Text, cmsg, msg, nmsg
from core.machines.machine import Fields

MOST_ROWS = 16
ROW = 46
PLACE_X, NAME_X = 38, 66
MARK_ROOM = 24


class Column(NamedTuple):
    key: str
    heading: Text
    width: int


COLUMNS = (
    Column("points", cmsg("column", "Pts"), 66),
    Column("played", cmsg("column", "P"), 38),
    Column("won", cmsg("column", "W"), 38),
    Column("drawn", cmsg("column", "D"), 38),
    Column("lost", cmsg("column", "L"), 38),
    Column("buchholz", "BH", 66),
    Column("direct", "DE", 50),
    Column("sonnebornBerger", "SB", 70),
)


def draw_standings(poster: Poster, cup: ShownCup) -> None:
    columns = [each for each in COLUMNS if each.key != "buchholz" or cup.format == "swiss"]
    left = WIDTH - MARGIN - sum(column.width for column in columns)
    middles = [
        left + sum(each.width for each in columns[:n]) + column.width / 2 for n, column in enumerate(columns)
    ]
    playing = {player for table in cup.tables if table.is_open for player in table.players}
    y = poster.reserve(44) + 24
    if not cup.is_finished:
        latest = max(table.round for table in cup.tables)
        poster.write(msg("Round {number}", number=latest), NAME_X, y, LIVE, room=left - NAME_X)
    for column, x in zip(columns, middles, strict=True):
        poster.write(column.heading, x, y, PALE, SMALLEST, column.width, "centre")
    for standing in cup.standings[:MOST_ROWS]:
        y, colour = draw_row(poster, standing, left, is_playing=standing.entrant in playing)
        row: Fields = standing.row
        for column, x in zip(columns, middles, strict=True):
            style = (colour, 28) if column.key == "points" else (PALE, SMALLEST)
            poster.write(figure(row[column.key]), x, y, *style, column.width, "centre")
    draw_rest(poster, cup)
    notes = [msg("A bye is 1 point")] if any(each.row["byes"] for each in cup.standings) else []
    if notes := notes + ([msg("BH: Buchholz")] if cup.format == "swiss" else []):
        poster.note(Joined(notes, " · "))
    poster.note(msg("DE: results among the tied · SB: Sonneborn-Berger"))


def draw_row(poster: Poster, standing: ShownStanding, right: int, *, is_playing: bool) -> tuple[int, Colour]:
    """Draws a row's panel, and its place and name up to `right`. Returns its middle and its colour."""
    top = poster.reserve(ROW)
    y = top + ROW // 2 - 2
    poster.panel(MARGIN, top, INNER, ROW - 4, LIVE_PANEL if is_playing else PANEL)
    colour = GOLD if standing.prize else MUTED if standing.entrant.status == "resting" else WHITE
    poster.write(standing.place, PLACE_X, y, colour, 26, 48, "centre")
    poster.write(standing.entrant.name, NAME_X, y, colour, 28, right - NAME_X - MARK_ROOM)
    if is_playing:
        poster.stamp(play_mark(), right - MARK_ROOM // 2, y)
    return y, colour


def draw_rest(poster: Poster, cup: ShownCup) -> None:
    if (more := len(cup.standings) - MOST_ROWS) > 0:
        poster.note(nmsg("and {n} more", "and {n} more", more))
