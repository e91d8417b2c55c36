"""The sign-up sheet: who is in, who has checked in, and how many places are left."""

from bots.features.tournaments.pictures.colours import GREEN, MUTED, NIGHT, PANEL
from bots.features.tournaments.pictures.event import Event
from bots.features.tournaments.pictures.page import INNER, MARGIN, WIDTH, Page
from bots.features.tournaments.pictures.sprites import tick
from bots.features.tournaments.pictures.tables import MARK_ROOM, draw_entrant
from bots.presentation.drawing.sketch import WHITE
from bots.presentation.text import msg, nmsg

MOST_LINES = 66
ROW = 44
GAP = 8


def draw_signup(page: Page, event: Event) -> None:
    queue = [entrant for entrant in event.entrants if not entrant.has_left]
    entered = [entrant for entrant in queue if entrant.status != "waiting"][: event.size]
    _draw_count(page, event, len(entered))
    across = 2 if len(entered) <= 24 else 3
    width = (INNER + GAP) // across - GAP
    # A few empty lines invite more players; one for every free place would look deserted.
    offered = max(8, (len(entered) // across + 1) * across) if event.phase != "cancelled" else len(entered)
    for line in range(min(offered, event.size, MOST_LINES)):
        if line % across == 0:
            page.take(ROW)
        x, top = MARGIN + line % across * (width + GAP), page.y - ROW
        if line >= len(entered):
            page.panel(x, top, width, ROW - 6, NIGHT, PANEL)
            continue
        y = top + ROW // 2 - 3
        page.panel(x, top, width, ROW - 6, PANEL)
        draw_entrant(page, entered[line], x + 6, y, width - 14 - MARK_ROOM, WHITE, 26)
        if entered[line].status == "checked_in":
            page.stamp(tick(GREEN), x + width - 18, y)
    if (more := len(entered) - MOST_LINES) > 0:
        page.note(nmsg("and {n} more", "and {n} more", more))
    if waiting := len(queue) - len(entered):
        page.note(nmsg("{n} on the waiting list", "{n} on the waiting list", waiting))


def _draw_count(page: Page, event: Event, entered: int) -> None:
    y = page.take(64) + 34
    taken = msg("{taken} of {size} places taken", taken=entered, size=event.size)
    page.write(taken, MARGIN, y, WHITE if entered else MUTED, 32, 420)
    if event.phase == "checkin":
        ready = sum(entrant.status == "checked_in" for entrant in event.entrants)
        count = nmsg("{n} checked in", "{n} checked in", ready)
        width = page.write(count, WIDTH - MARGIN, y, GREEN, 28, 230, "right")
        page.stamp(tick(GREEN), WIDTH - MARGIN - width - 18, y)
