"""The end of a tournament: the champion, and who else won chips."""

from bots.features.tournaments.pictures.colours import BRONZE, GOLD, PALE, PANEL
from bots.features.tournaments.pictures.poster import INNER, MARGIN, WIDTH, Poster
from bots.features.tournaments.pictures.shown import ShownCup, ShownStanding
from bots.features.tournaments.pictures.sprites import trophy
from bots.features.tournaments.pictures.tables import draw_entrant
from bots.presentation.drawing.sketch import WHITE
from bots.presentation.text import Joined, Text, chips, msg, nmsg

BANNER = 150
TEXT_X = 176
MOST_ROWS = 3
ROW = 42


def draw_podium(poster: Poster, cup: ShownCup) -> None:
    if cup.sides:
        winners = Joined([side.name for side in cup.sides if side.place == 1])
        _draw_banner(poster, msg("Winning side"), winners, cup.pot)
        return
    ranked = [standing for standing in cup.standings if standing.prize or not standing.entrant.has_left]
    champions = [standing for standing in ranked if standing.place == 1]
    if not champions:
        poster.write(msg("Nobody won"), WIDTH / 2, poster.reserve(72) + 40, PALE, 40, align="centre")
        return
    title: Text = msg("Joint champions")
    if len(champions) == 1:
        title = msg("Champion · seed {number}", number=champions[0].entrant.number)
    names = Joined([champion.entrant.name for champion in champions])
    _draw_banner(poster, title, names, sum(champion.prize for champion in champions))
    # Joint champions may not fit on the banner, so they are listed too.
    others = [row for row in ranked if (row.prize or row.place == 1) and [row] != champions]
    for standing in others[:MOST_ROWS]:
        _draw_prize(poster, standing)
    if (more := len(others) - MOST_ROWS) > 0:
        poster.note(nmsg("and {n} more", "and {n} more", more))


def _draw_banner(poster: Poster, title: Text, names: Text, prize: int) -> None:
    top = poster.reserve(BANNER + 18) + 12
    room = WIDTH - TEXT_X - 2 * MARGIN
    poster.panel(MARGIN, top, INNER, BANNER, BRONZE, GOLD)
    poster.stamp(trophy(124), 94, top + BANNER / 2)
    top += 0 if prize else 16
    poster.write(title, TEXT_X, top + 28, WHITE, 26, room)
    poster.write(names, TEXT_X, top + 73, GOLD, 54, room)
    if prize:
        poster.write(chips(prize), TEXT_X, top + 122, WHITE, 28, room)


def _draw_prize(poster: Poster, standing: ShownStanding) -> None:
    top = poster.reserve(ROW)
    y = top + ROW // 2 - 2
    poster.panel(MARGIN, top, INNER, ROW - 4, PANEL)
    poster.write(msg("Place {number}", number=standing.place), 2 * MARGIN, y, PALE, 26, TEXT_X - 3 * MARGIN)
    draw_entrant(poster, standing.entrant, TEXT_X, y, 310, WHITE, 28)
    if standing.prize:
        poster.write(chips(standing.prize), WIDTH - 2 * MARGIN, y, GOLD, 28, 200, "right")
