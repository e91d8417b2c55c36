"""The whole picture: a heading, then whatever suits the format and the phase."""

from bots.features.tournaments.pictures.bracket import draw_double, draw_knockout
from bots.features.tournaments.pictures.colours import AMBER, GOLD, LIVE, PALE
from bots.features.tournaments.pictures.event import Event, read_event
from bots.features.tournaments.pictures.heats import draw_heats
from bots.features.tournaments.pictures.page import INNER, MARGIN, WIDTH, Page
from bots.features.tournaments.pictures.podium import draw_podium
from bots.features.tournaments.pictures.signup import draw_signup
from bots.features.tournaments.pictures.sprites import play
from bots.features.tournaments.pictures.standings import draw_standings
from bots.presentation.drawing.sketch import INK, WHITE
from bots.presentation.text import Joined, Words, chips, msg
from core.tournaments.view import CupView

HEADING = 108
FORMATS = {
    "knockout": (msg("Knockout"), draw_knockout),
    "double": (msg("Double elimination"), draw_double),
    "roundrobin": (msg("Round robin"), draw_standings),
    "swiss": (msg("Swiss"), draw_standings),
    "heats": (msg("Heats"), draw_heats),
}
PHASES = {
    "signup": (msg("Sign-up"), WHITE),
    "checkin": (msg("Check-in"), WHITE),
    "running": (msg("Playing now"), LIVE),
    "paused": (msg("Paused"), AMBER),
    "finished": (msg("Finished"), PALE),
    "cancelled": (msg("Cancelled"), AMBER),
}


def draw_tournament(view: CupView, words: Words) -> bytes:
    """A PNG of the tournament as it stands, made to be read on a phone."""
    event = read_event(view, words)
    page = Page(words)
    _draw_heading(page, event)
    if event.is_finished:
        draw_podium(page, event)
    _, draw_format = FORMATS[event.format]
    if event.tables:
        draw_format(page, event)
    else:
        draw_signup(page, event)
    return page.encode()


def _draw_heading(page: Page, event: Event) -> None:
    page.canvas.paste(INK, (0, page.take(HEADING), WIDTH, HEADING))
    page.write(event.name, WIDTH / 2, 36, WHITE, 44, align="centre")
    y, room = 84, INNER
    if event.pot and event.phase != "cancelled":
        pot = msg("Pot: {amount}", amount=chips(event.pot))
        room -= page.write(pot, WIDTH - MARGIN, y, GOLD, 26, 250, "right") + 16
    format_name, _ = FORMATS[event.format]
    used = page.write(Joined([format_name, "·"], " "), MARGIN, y, PALE, 26, room - 190) + 8
    if event.phase == "running":  # This doubles as the key to the mark on open tables.
        page.stamp(play(), MARGIN + used + 8, y)
        used += 24
    phase, colour = PHASES[event.phase]
    page.write(phase, MARGIN + used, y, colour, 26, room - used)
