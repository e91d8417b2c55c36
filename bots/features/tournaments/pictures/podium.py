"""The end of a tournament: the champion, and who else won chips."""

from bots.features.tournaments.pictures.colours import BRONZE, GOLD, PALE, PANEL
from bots.features.tournaments.pictures.event import Event, Standing
from bots.features.tournaments.pictures.page import INNER, MARGIN, WIDTH, Page
from bots.features.tournaments.pictures.sprites import trophy
from bots.features.tournaments.pictures.tables import draw_entrant
from bots.presentation.drawing.sketch import WHITE
from bots.presentation.text import Joined, Text, chips, msg, nmsg

BANNER = 150
TEXT_X = 176
MOST_ROWS = 3
ROW = 42


def draw_podium(page: Page, event: Event) -> None:
    ranked = [standing for standing in event.standings if standing.prize or not standing.entrant.has_left]
    champions = [standing for standing in ranked if standing.place == 1]
    if not champions:
        page.write(msg("Nobody won"), WIDTH / 2, page.take(72) + 40, PALE, 40, align="centre")
        return
    _draw_banner(page, champions)
    # Joint champions may not fit on the banner, so they are listed too.
    others = [row for row in ranked if (row.prize or row.place == 1) and [row] != champions]
    for standing in others[:MOST_ROWS]:
        _draw_prize(page, standing)
    if (more := len(others) - MOST_ROWS) > 0:
        page.note(nmsg("and {n} more", "and {n} more", more))


def _draw_banner(page: Page, champions: list[Standing]) -> None:
    top = page.take(BANNER + 18) + 12
    room = WIDTH - TEXT_X - 2 * MARGIN
    page.panel(MARGIN, top, INNER, BANNER, BRONZE, GOLD)
    page.stamp(trophy(124), 94, top + BANNER / 2)
    title: Text = msg("Joint champions")
    if len(champions) == 1:
        title = msg("Champion · seed {number}", number=champions[0].entrant.number)
    prize = sum(champion.prize for champion in champions)
    top += 0 if prize else 16
    page.write(title, TEXT_X, top + 28, WHITE, 26, room)
    page.write(Joined([champion.entrant.name for champion in champions]), TEXT_X, top + 73, GOLD, 54, room)
    if prize:
        page.write(chips(prize), TEXT_X, top + 122, WHITE, 28, room)


def _draw_prize(page: Page, standing: Standing) -> None:
    top = page.take(ROW)
    y = top + ROW // 2 - 2
    page.panel(MARGIN, top, INNER, ROW - 4, PANEL)
    page.write(msg("Place {number}", number=standing.place), 2 * MARGIN, y, PALE, 26, TEXT_X - 3 * MARGIN)
    draw_entrant(page, standing.entrant, TEXT_X, y, 310, WHITE, 28)
    if standing.prize:
        page.write(chips(standing.prize), WIDTH - 2 * MARGIN, y, GOLD, 28, 200, "right")
