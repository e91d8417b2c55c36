"""The table of fighters below the map."""

from collections.abc import Sequence

from bots.api import Text, Words, msg
from bots.api.drawing import WHITE, drawable_name, shape_name
from bots.games.showdown.pictures import captions
from bots.games.showdown.pictures.camera import WIDTH
from bots.games.showdown.pictures.colours import DIM, GOLD, PALE, PANEL, SALMON
from bots.games.showdown.pictures.icons import hearts, icon, shells
from bots.games.showdown.pictures.page import EDGE, PANEL_TOP, Page
from bots.games.showdown.pictures.tokens import seat_badge
from core.games.showdown.rule_data import HEARTS
from core.games.showdown.sheets import CharacterSheet
from core.games.showdown.views import FightView

CAPTIONS, ROW = 34, 50
# The left edge of the names, then the middle of each column.
NAME, HEX, GUN, ENDURANCE, SHELLS, DELAY, LAST = 64, 250, 334, 436, 528, 602, 678


def height(seats: int) -> int:
    return CAPTIONS + ROW * seats


def name_of(view: FightView, seat: int, words: Words) -> Text:
    return drawable_name(words.names.get(view["players"][seat]["addr"], "")) or shape_name(seat)


def draw_roster(
    page: Page, view: FightView, sheets: Sequence[CharacterSheet], *, has_last_column: bool = False
) -> None:
    """Draw a row for each fighter. Without a last column, the others leave the names more room."""
    shift = 0 if has_last_column else 60
    for caption, x, width in (
        (msg("Hex"), HEX, 56),
        (msg("Gun"), GUN, 100),
        (msg("Endurance") if sheets[0].hearts is None else msg("Hearts"), ENDURANCE, 92),
        (msg("Shells"), SHELLS, 74),
        (msg("Delay"), DELAY, 60),
    ):
        _caption(page, caption, x + shift, width)
    for seat, sheet in enumerate(sheets):
        y = _middle(seat)
        if seat % 2 == 0:
            page.sheet.fill(PANEL, (0, y - ROW // 2, WIDTH, y + ROW // 2))
        page.sheet.stamp(seat_badge(seat, 40), EDGE + 20, y)
        if not sheet.hex:
            page.write(msg("Free seat"), NAME, y, 400, 26, PALE, align=-1)
            continue
        name, colour = name_of(view, seat, page.words), WHITE if sheet.is_alive else PALE
        page.write(name, NAME, y, HEX + shift - NAME - 28, 27, colour, align=-1)
        page.write(sheet.hex, HEX + shift, y, 50, 23, PALE)
        if sheet.is_alive:
            _draw_condition(page, sheet, shift, y)
        else:
            page.write(captions.FATES[sheet.status], (GUN + DELAY) / 2 + shift, y, 320, 25, SALMON)


def draw_seals(page: Page, sheets: Sequence[CharacterSheet], sealed: Sequence[bool]) -> None:
    _caption(page, msg("Sealed"), LAST, 68)
    for seat, sheet in enumerate(sheets):
        if sheet.is_alive:
            page.sheet.stamp(icon("sealed" if sealed[seat] else "thinking", 34), LAST, _middle(seat))


def draw_scores(page: Page, caption: Text, scores: Sequence[int], winner: int) -> None:
    _caption(page, caption, LAST, 68)
    for seat, total in enumerate(scores):
        page.write(total, LAST, _middle(seat), 64, 30, GOLD if seat == winner else WHITE)


def _middle(seat: int) -> int:
    return PANEL_TOP + CAPTIONS + ROW * seat + ROW // 2


def _caption(page: Page, caption: Text, x: int, width: int) -> None:
    page.write(caption, x, PANEL_TOP + CAPTIONS / 2 + 1, width, 20, PALE)


def _draw_condition(page: Page, sheet: CharacterSheet, shift: int, y: int) -> None:
    gun = sheet.ready_gun or next(iter(sheet.guns), None)
    can_fire = gun is not None and gun is sheet.ready_gun and gun.cocked and gun.shells > 0
    page.write(captions.gun_state(sheet), GUN + shift, y, 104, 23, GOLD if can_fire else PALE)
    if sheet.hearts is None:
        page.sheet.stamp(icon("heart", 26), ENDURANCE + shift - 19, y)
        page.write(sheet.endurance, ENDURANCE + shift - 2, y, 44, 27, WHITE, align=-1)
    else:
        page.sheet.stamp(hearts(sheet.hearts, HEARTS["hearts"]), ENDURANCE + shift, y)
    if gun:
        page.sheet.stamp(shells(gun.shells, gun.capacity), SHELLS + shift, y)
    if sheet.delay:
        page.sheet.stamp(icon("hourglass", 24), DELAY + shift - 14, y)
        page.write(sheet.delay, DELAY + shift, y, 40, 27, GOLD, align=-1)
    else:
        page.write("–", DELAY + shift, y, 40, 27, DIM)
