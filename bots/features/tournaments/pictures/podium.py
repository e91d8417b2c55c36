"""The end of a tournament: the champion, and who else won chips."""

from bots.features.tournaments.pictures.colours import BRONZE, GOLD, PALE, PANEL
from bots.features.tournaments.pictures.sheet import INNER, MARGIN, WIDTH, Sheet
from bots.features.tournaments.pictures.shown import ShownCup, ShownStanding
from bots.features.tournaments.pictures.sprites import trophy
from bots.features.tournaments.pictures.tables import draw_entrant
from bots.presentation.drawing.sketch import WHITE
from bots.presentation.text import Joined, Text, chips, msg, nmsg

BANNER = 150
TEXT_X = 176
MOST_ROWS = 3
ROW = 42


def draw_podium(sheet: Sheet, cup: ShownCup) -> None:
    ranked = [standing for standing in cup.standings if standing.prize or not standing.entrant.has_left]
    champions = [standing for standing in ranked if standing.place == 1]
    if not champions:
        sheet.write(msg("Nobody won"), WIDTH / 2, sheet.reserve(72) + 40, PALE, 40, align="centre")
        return
    _draw_banner(sheet, champions)
    # Joint champions may not fit on the banner, so they are listed too.
    others = [row for row in ranked if (row.prize or row.place == 1) and [row] != champions]
    for standing in others[:MOST_ROWS]:
        _draw_prize(sheet, standing)
    if (more := len(others) - MOST_ROWS) > 0:
        sheet.note(nmsg("and {n} more", "and {n} more", more))


def _draw_banner(sheet: Sheet, champions: list[ShownStanding]) -> None:
    top = sheet.reserve(BANNER + 18) + 12
    room = WIDTH - TEXT_X - 2 * MARGIN
    sheet.panel(MARGIN, top, INNER, BANNER, BRONZE, GOLD)
    sheet.stamp(trophy(124), 94, top + BANNER / 2)
    title: Text = msg("Joint champions")
    if len(champions) == 1:
        title = msg("Champion · seed {number}", number=champions[0].entrant.number)
    prize = sum(champion.prize for champion in champions)
    top += 0 if prize else 16
    sheet.write(title, TEXT_X, top + 28, WHITE, 26, room)
    sheet.write(Joined([champion.entrant.name for champion in champions]), TEXT_X, top + 73, GOLD, 54, room)
    if prize:
        sheet.write(chips(prize), TEXT_X, top + 122, WHITE, 28, room)


def _draw_prize(sheet: Sheet, standing: ShownStanding) -> None:
    top = sheet.reserve(ROW)
    y = top + ROW // 2 - 2
    sheet.panel(MARGIN, top, INNER, ROW - 4, PANEL)
    sheet.write(msg("Place {number}", number=standing.place), 2 * MARGIN, y, PALE, 26, TEXT_X - 3 * MARGIN)
    draw_entrant(sheet, standing.entrant, TEXT_X, y, 310, WHITE, 28)
    if standing.prize:
        sheet.write(chips(standing.prize), WIDTH - 2 * MARGIN, y, GOLD, 28, 200, "right")
