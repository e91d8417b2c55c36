"""Heats: the tables of the round being played."""

from bots.features.tournaments.pictures.poster import INNER, MARGIN, WIDTH, Poster
from bots.features.tournaments.pictures.shown import ShownCup
from bots.features.tournaments.pictures.tables import Frame, draw_table
from bots.presentation.drawing.sketch import WHITE
from bots.presentation.text import msg, nmsg

MOST_TABLES = 18
GAP = 12


def draw_heats(poster: Poster, cup: ShownCup) -> None:
    number = min((t.round for t in cup.tables if t.is_open), default=max(t.round for t in cup.tables))
    tables = [table for table in cup.tables if table.round == number]
    title = (
        msg("Final table") if len(tables) == 1 else msg("Round {number}: the top two go on", number=number)
    )
    poster.write(title, WIDTH / 2, poster.reserve(56) + 30, WHITE, 28, align="centre")
    most = MOST_TABLES // 2 if cup.is_finished else MOST_TABLES
    shown = tables if len(tables) <= most else sorted(tables, key=lambda table: not table.is_open)[:most]
    across = 1 if len(shown) == 1 else 2 if len(shown) <= 6 else 3
    width = min(460, (INNER + GAP) // across - GAP)
    left = max(MARGIN, (WIDTH + GAP - across * (width + GAP)) // 2)
    shape = Frame(0, 0, width, 36 if across == 3 else 44, max(len(table.players) for table in shown))
    for start in range(0, len(shown), across):
        top = poster.reserve(shape.height + GAP)
        for column, table in enumerate(shown[start : start + across]):
            draw_table(poster, shape._replace(x=left + column * (width + GAP), y=top), table, table.players)
    if more := len(tables) - len(shown):
        poster.note(nmsg("and {n} more table", "and {n} more tables", more))
