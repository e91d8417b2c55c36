"""Whole pictures: words above, the goal in the middle, the score below."""

from collections.abc import Sequence

from bots.api import Text, Words, msg
from bots.api.drawing import INK, Sheet, fit, wording
from bots.games.shootout.pictures import scoreboard
from bots.games.shootout.pictures.camera import SHORT, TALL, WIDTH
from bots.games.shootout.pictures.colours import GOLD, KITS, PALE, palette
from bots.games.shootout.pictures.scene import OUTCOME_COLOURS, is_off_the_frame, kick_scene, waiting_scene
from bots.games.shootout.words import Side
from core.games.shootout.config import Config
from core.games.shootout.kick import Result
from core.games.shootout.records import KickRecord

HEADING = 92
BANNER = 148
MARGIN = 20
HEADLINES = {
    "goal": msg("GOAL!"),
    "saved": msg("SAVED!"),
    "post": msg("POST!"),
    "bar": msg("BAR!"),
    "wide": msg("WIDE!"),
    "over": msg("OVER!"),
}


def draw_kicks(kicks: Sequence[KickRecord], sides: Sequence[Side], config: Config, words: Words) -> bytes:
    """A PNG of one kick, or of a duel round's two, above the score."""
    camera = TALL if len(kicks) == 1 else SHORT
    panel = HEADING + camera.height
    page = Sheet(palette(), (WIDTH, panel * len(kicks) + scoreboard.HEIGHT), INK)
    for index, kick in enumerate(kicks):
        shooter = 0 if kick["by"] == sides[0]["addr"] else 1
        result, top = Result(**kick["result"]), index * panel
        headline = fit(wording(words, HEADLINES[result.outcome]), 320, 76, 36)
        page.write(headline, MARGIN + headline.width / 2, top + HEADING / 2, OUTCOME_COLOURS[result.outcome])
        room = WIDTH - 3 * MARGIN - headline.width
        lines = (
            (fit(scoreboard.side_name(sides, shooter, words), room, 32, 26), 28, KITS[shooter]),
            (fit(wording(words, detail(result, config)), room, 28, 22), 66, PALE),
        )
        for label, y, colour in lines:
            page.write(label, WIDTH - MARGIN - label.width / 2, top + y, colour)
        page.show(kick_scene(kick, shooter, camera, config), top + HEADING)
    scoreboard.draw_scoreboard(page, panel * len(kicks), sides, config.win_by, words)
    return page.png()


def draw_goal(headline: Text, caption: Text, config: Config, words: Words) -> bytes:
    """A PNG of the ball on the spot and the keeper ready, for an open pot or a lobby."""
    page = Sheet(palette(), (WIDTH, BANNER + TALL.height), INK)
    page.write(fit(wording(words, headline), WIDTH - 2 * MARGIN, 76, 36), WIDTH / 2, 52, GOLD)
    page.write(fit(wording(words, caption), WIDTH - 2 * MARGIN, 30, 22), WIDTH / 2, 118, PALE)
    page.show(waiting_scene(TALL, config), BANNER)
    return page.png()


def detail(result: Result, config: Config) -> Text:
    """The line under the shooter's name."""
    speed = round(result.v * 0.0036)
    if is_off_the_frame(result, config):
        return msg("In off the frame · {speed} km/h", speed=speed)
    return msg("{speed} km/h", speed=speed)
