"""Round robin and Swiss: who leads, and by how much."""

from bots.features.tournaments.pictures.colours import GOLD, LIVE, LIVE_PANEL, MUTED, PALE, PANEL
from bots.features.tournaments.pictures.poster import INNER, MARGIN, Poster
from bots.features.tournaments.pictures.shown import ShownCup, ShownStanding
from bots.features.tournaments.pictures.sprites import play_mark
from bots.features.tournaments.pictures.tables import draw_entrant
from bots.presentation.drawing.sketch import WHITE
from bots.presentation.text import Joined, Text, msg, nmsg

MOST_ROWS = 16
ROW = 46
PLACE_X, NAME_X, MARK_X, POINTS_X = 56, 116, 566, 650


def draw_standings(poster: Poster, cup: ShownCup) -> None:
    standings = cup.standings or tuple(ShownStanding(1, entrant, 0, 0) for entrant in cup.entrants)
    playing = {player for table in cup.tables if table.is_open for player in table.players}
    y = poster.reserve(44) + 24
    poster.write(msg("Place"), PLACE_X, y, PALE, room=88, align="centre")
    poster.write(msg("Seed and name"), NAME_X, y, PALE, room=260)
    poster.write(msg("Points"), POINTS_X, y, PALE, room=110, align="centre")
    if not cup.is_finished:
        latest = max(table.round for table in cup.tables)
        current = min((table.round for table in cup.tables if table.is_open), default=latest)
        poster.write(msg("Round {number}", number=current), MARK_X + 10, y, LIVE, room=180, align="right")
    for standing in standings[:MOST_ROWS]:
        top = poster.reserve(ROW)
        y = top + ROW // 2 - 2
        is_playing = standing.entrant in playing
        poster.panel(MARGIN, top, INNER, ROW - 4, LIVE_PANEL if is_playing else PANEL)
        colour = MUTED if standing.entrant.has_left else GOLD if standing.prize else WHITE
        poster.write(standing.place, PLACE_X, y, colour, 30, align="centre")
        draw_entrant(poster, standing.entrant, NAME_X, y, MARK_X - NAME_X - 20, colour, 28)
        poster.write(_points(standing.points), POINTS_X, y, colour, 30, align="centre")
        if is_playing:
            poster.stamp(play_mark(), MARK_X, y)
    if (more := len(standings) - MOST_ROWS) > 0:
        poster.note(nmsg("and {n} more", "and {n} more", more))


def _points(points: float) -> Text:
    whole = int(points)
    return whole if points == whole else Joined([whole or "", "½"], "")
