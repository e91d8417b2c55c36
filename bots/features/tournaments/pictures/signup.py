"""The sign-up sheet: who is in, who has checked in, and how many places are left."""

from bots.features.tournaments.pictures.colours import GREEN, MUTED, NAVY, PANEL
from bots.features.tournaments.pictures.poster import INNER, MARGIN, WIDTH, Poster
from bots.features.tournaments.pictures.shown import ShownCup
from bots.features.tournaments.pictures.sprites import tick
from bots.features.tournaments.pictures.tables import MARK_ROOM, draw_entrant
from bots.presentation.drawing.sketch import WHITE
from bots.presentation.text import msg, nmsg

MOST_LINES = 66
ROW = 44
GAP = 8


def draw_signup(poster: Poster, cup: ShownCup) -> None:
    queue = [entrant for entrant in cup.entrants if not entrant.has_left]
    entered = [entrant for entrant in queue if entrant.status != "waiting"][: cup.size]
    _draw_count(poster, cup, len(entered))
    across = 2 if len(entered) <= 24 else 3
    width = (INNER + GAP) // across - GAP
    # A few empty lines invite more players; one for every free place would look deserted.
    offered = max(8, (len(entered) // across + 1) * across) if cup.phase != "cancelled" else len(entered)
    for line in range(min(offered, cup.size, MOST_LINES)):
        if line % across == 0:
            poster.reserve(ROW)
        x, top = MARGIN + line % across * (width + GAP), poster.y - ROW
        if line >= len(entered):
            poster.panel(x, top, width, ROW - 6, NAVY, PANEL)
            continue
        y = top + ROW // 2 - 3
        poster.panel(x, top, width, ROW - 6, PANEL)
        draw_entrant(poster, entered[line], x + 6, y, width - 14 - MARK_ROOM, WHITE, 26)
        if entered[line].status == "checked_in":
            poster.stamp(tick(GREEN), x + width - 18, y)
    if (more := len(entered) - MOST_LINES) > 0:
        poster.note(nmsg("and {n} more", "and {n} more", more))
    if waiting := len(queue) - len(entered):
        poster.note(nmsg("{n} on the waiting list", "{n} on the waiting list", waiting))


def _draw_count(poster: Poster, cup: ShownCup, entered: int) -> None:
    y = poster.reserve(64) + 34
    taken = msg("{taken} of {size} places taken", taken=entered, size=cup.size)
    poster.write(taken, MARGIN, y, WHITE if entered else MUTED, 32, 420)
    if cup.phase == "checkin":
        ready = sum(entrant.status == "checked_in" for entrant in cup.entrants)
        count = nmsg("{n} checked in", "{n} checked in", ready)
        width = poster.write(count, WIDTH - MARGIN, y, GREEN, 28, 230, "right")
        poster.stamp(tick(GREEN), WIDTH - MARGIN - width - 18, y)
