"""An arena: the sides' scores, then the leaders with the points of their latest games."""

from bots.features.tournaments.names import figure
from bots.features.tournaments.pictures.colours import AMBER, GREEN, LINE, LIVE, MUTED, PALE, PANEL
from bots.features.tournaments.pictures.poster import INNER, MARGIN, SMALLEST, WIDTH, Poster
from bots.features.tournaments.pictures.shown import ShownCup, ShownStanding
from bots.features.tournaments.pictures.standings import MOST_ROWS, draw_rest, draw_row
from bots.presentation.drawing.sketch import WHITE
from bots.presentation.text import cmsg, msg, nmsg
from core.tournaments.arena_scores import DRAWN, POINTS, WON, points_by_game

GAMES_SHOWN, GAME_WIDTH = 8, 24
POINTS_X, FORM_RIGHT, SIDE_WIDTH = WIDTH - MARGIN - 40, WIDTH - MARGIN - 84, 124
SIDE_HEIGHT, GAP = 88, 8


def draw_arena(poster: Poster, cup: ShownCup) -> None:
    _draw_sides(poster, cup)
    form_left = FORM_RIGHT - GAMES_SHOWN * GAME_WIDTH
    names_right = form_left - GAP - (SIDE_WIDTH if cup.sides else 0)
    playing = {player for table in cup.tables if table.is_open for player in table.players}
    y = poster.reserve(44) + 24
    poster.write(msg("Latest games"), FORM_RIGHT, y, PALE, SMALLEST, 260, "right")
    poster.write(cmsg("column", "Pts"), POINTS_X, y, PALE, SMALLEST, 76, "centre")
    for standing in cup.standings[:MOST_ROWS]:
        y, colour = draw_row(poster, standing, names_right, is_playing=standing.entrant in playing)
        if standing.entrant.side is not None:
            poster.write(
                cup.sides[standing.entrant.side].name, names_right + 4, y, PALE, SMALLEST, SIDE_WIDTH - 4
            )
        _draw_form(poster, standing, y)
        poster.write(figure(standing.points), POINTS_X, y, colour, 28, 76, "centre")
    draw_rest(poster, cup)


def _draw_sides(poster: Poster, cup: ShownCup) -> None:
    width = (INNER - GAP) // 2
    is_tall = len(cup.sides) <= 2
    height = SIDE_HEIGHT if is_tall else SIDE_HEIGHT // 2
    for index, side in enumerate(cup.sides):
        if index % 2 == 0:
            poster.reserve(height + GAP)
        x, top = MARGIN + index % 2 * (width + GAP), poster.y - height
        leads = side.place == 1 and side.points > 0
        poster.panel(x, top, width, height, PANEL, LIVE if leads else LINE)
        middle = top + height // 2
        taken = poster.write(side.points, x + width - 14, middle, WHITE, 48 if is_tall else 30, 130, "right")
        poster.write(side.name, x + 14, middle - 16 * is_tall, WHITE, 30, width - taken - 40)
        if is_tall:
            count = nmsg("{n} player", "{n} players", side.players)
            poster.write(count, x + 14, middle + 22, MUTED, SMALLEST, width - taken - 40)


def _draw_form(poster: Poster, standing: ShownStanding, y: int) -> None:
    form = standing.row["form"]
    games = list(zip(form, points_by_game(form), strict=True))[-GAMES_SHOWN:]
    for back, (letter, points) in enumerate(reversed(games)):
        colour = {WON: GREEN, DRAWN: PALE}.get(letter, MUTED)
        is_doubled = points > POINTS.get(letter, 0)
        x = FORM_RIGHT - (back + 0.5) * GAME_WIDTH
        poster.write(points, x, y, AMBER if is_doubled else colour, SMALLEST, align="centre")
