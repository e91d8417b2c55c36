"""The whole picture: a heading, then whatever suits the format and the phase."""

from bots.features.tournaments.names import FORMATS
from bots.features.tournaments.pictures.arena import draw_arena
from bots.features.tournaments.pictures.bracket import draw_double, draw_knockout
from bots.features.tournaments.pictures.colours import AMBER, GOLD, LIVE, PALE
from bots.features.tournaments.pictures.heats import draw_heats
from bots.features.tournaments.pictures.podium import draw_podium
from bots.features.tournaments.pictures.poster import INNER, MARGIN, WIDTH, Poster
from bots.features.tournaments.pictures.shown import ShownCup, shown_cup
from bots.features.tournaments.pictures.signup import draw_signup
from bots.features.tournaments.pictures.sprites import play_mark
from bots.features.tournaments.pictures.standings import draw_standings
from bots.presentation.drawing.sketch import INK, WHITE
from bots.presentation.text import Joined, Words, chips, msg
from core.tournaments.view import CupView

HEADING = 108
DRAWINGS = {
    "knockout": draw_knockout,
    "double": draw_double,
    "roundrobin": draw_standings,
    "swiss": draw_standings,
    "heats": draw_heats,
    "arena": draw_arena,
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
    cup = shown_cup(view, words)
    poster = Poster(words)
    _draw_heading(poster, cup)
    if cup.is_finished:
        draw_podium(poster, cup)
    if cup.tables or (cup.has_started and cup.format == "arena"):
        DRAWINGS[cup.format](poster, cup)
    else:
        draw_signup(poster, cup)
    return poster.encode()


def _draw_heading(poster: Poster, cup: ShownCup) -> None:
    poster.canvas.paste(INK, (0, poster.reserve(HEADING), WIDTH, HEADING))
    poster.write(cup.name, WIDTH / 2, 36, WHITE, 44, align="centre")
    y, room = 84, INNER
    if cup.pot and cup.phase != "cancelled":
        pot = msg("Pot: {amount}", amount=chips(cup.pot))
        room -= poster.write(pot, WIDTH - MARGIN, y, GOLD, 26, 250, "right") + 16
    used = poster.write(Joined([FORMATS[cup.format], "·"], " "), MARGIN, y, PALE, 26, room - 190) + 8
    if cup.phase == "running":  # This doubles as the key to the mark on open tables.
        poster.stamp(play_mark(), MARGIN + used + 8, y)
        used += 24
    phase, colour = PHASES[cup.phase]
    poster.write(phase, MARGIN + used, y, colour, 26, room - used)
