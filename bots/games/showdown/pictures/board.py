"""The public picture: where everyone stands between turns."""

from bots.api import Words, msg, nmsg
from bots.api.drawing import NARROWEST, Style, shorten, wording
from bots.games.showdown.pictures import captions, roster
from bots.games.showdown.pictures.camera import Camera
from bots.games.showdown.pictures.colours import GOLD
from bots.games.showdown.pictures.icons import icon
from bots.games.showdown.pictures.page import Page
from bots.games.showdown.pictures.painter import MapPainter
from bots.games.showdown.pictures.sundown import draw_sundown, ring_in_view
from bots.games.showdown.pictures.tokens import seat_badge
from core.games.showdown.sheets import Street
from core.games.showdown.views import FightView, sole_winner


def draw_board(view: FightView, words: Words) -> bytes:
    """The game as it stands, as a PNG."""
    street = Street.from_view(view)
    shown = [*hexes_in_play(street), *ring_in_view(street, view["turn"])]
    camera = Camera.on(() if view["phase"] == "waiting" else shown)
    return paint_board(view, camera, words).sheet.png()


def hexes_in_play(street: Street) -> list[str]:
    return [
        *(name for sheet in street.sheets for name in (sheet.hex, sheet.aim_hex) if name),
        *(gun.hex for gun in street.ground),
    ]


def paint_board(view: FightView, camera: Camera, words: Words) -> Page:
    street, phase = Street.from_view(view), view["phase"]
    painter = MapPainter(camera, street.sheets, words)
    draw_sundown(painter, view["turn"])
    if phase != "finished":
        painter.draw_aims()
    painter.draw_fighters()
    painter.draw_ground(street.ground)

    page = Page(painter, roster.height(len(street.sheets)), words)
    roster.draw_roster(page, view, street.sheets, has_last_column=phase != "waiting")
    pot = nmsg("Pot: {n} chip", "Pot: {n} chips", view["pot"]) if view["pot"] else ""
    if phase == "waiting":
        page.head(msg("Waiting for players"), pot)
    elif phase != "finished":
        page.head(captions.turn_count(view["turn"], view["maxTurns"]), pot)
        roster.draw_seals(page, street.sheets, [player["committed"] for player in view["players"]])
    else:
        winner = sole_winner(view)
        if street.is_hearts:
            roster.draw_scores(page, msg("Hits"), [sheet.hits for sheet in street.sheets], winner)
        else:
            roster.draw_scores(page, msg("Points"), view["vp"], winner)
        if winner < 0:
            page.head(msg("It's a tie"), pot)
        else:
            title = msg("{name} wins!", name=_short_name(view, winner, words))
            page.head(title, pot, icon("crown", 44), seat_badge(winner, 44), colour=GOLD)
    return page


def _short_name(view: FightView, seat: int, words: Words) -> str:
    """A player's name, cut so that a long one does not push the verb off the heading."""
    return shorten(wording(words, roster.name_of(view, seat, words)), 260, Style(36, NARROWEST))
