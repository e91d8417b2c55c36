"""Both sides' names, goals and latest kicks."""

from collections.abc import Sequence

from bots.api import Words, msg
from bots.api.drawing import INK, WHITE, Sheet, drawable_name, fit, wording
from bots.games.shootout.pictures.camera import WIDTH
from bots.games.shootout.pictures.colours import KITS, MUTED, PANEL
from bots.games.shootout.pictures.sprites import mark
from bots.games.shootout.words import Side
from core.games.shootout.records import HOUSE

ROW = 60
HEIGHT = 2 * ROW + 16
SLOTS = 5
SLOT_WIDTH = 50
FIRST_SLOT = 390
GOALS_WIDTH = 84


def side_name(sides: Sequence[Side], side: int, words: Words) -> str:
    addr = sides[side]["addr"]
    if addr == HOUSE:
        return wording(words, msg("The House"))
    return drawable_name(words.names.get(addr) or "") or wording(words, msg("Player {n}", n=side + 1))


def shown_rounds(marks: Sequence[Sequence[bool]], win_by: int) -> range:
    """The rounds that the scoreboard has room for, counted from 0.

    They are the first five or, in sudden death, the last five with any that is about to start.
    """
    first, second = marks
    goes_on = win_by == 1 and len(first) == len(second) and sum(first) == sum(second)
    end = max(SLOTS, len(first) + goes_on, len(second))
    return range(end - SLOTS, end)


def draw_scoreboard(page: Sheet, top: int, sides: Sequence[Side], win_by: int, words: Words) -> None:
    rounds = shown_rounds([side["marks"] for side in sides], win_by)
    for side, kit in enumerate(KITS):
        marks = sides[side]["marks"]
        upper = top + 10 + side * ROW
        lower = upper + ROW - 4
        middle = (upper + lower) / 2
        page.fill(PANEL, (10, upper, WIDTH - 10, lower))
        page.fill(kit, (10, upper, 20, lower))
        page.fill(kit, (WIDTH - 10 - GOALS_WIDTH, upper, WIDTH - 10, lower))
        name = fit(side_name(sides, side, words), 296, 34, 26)
        page.write(name, 34 + name.width / 2, middle, WHITE)
        if rounds.start:
            page.write(fit("…", 30, 28, 28), FIRST_SLOT - 40, middle - 8, MUTED)
        for slot, index in enumerate(rounds):
            scored = marks[index] if index < len(marks) else None
            page.stamp(mark(scored), FIRST_SLOT + slot * SLOT_WIDTH, middle)
        goals = fit(wording(words, sum(marks)), GOALS_WIDTH - 8, 46, 24)
        page.write(goals, WIDTH - 10 - GOALS_WIDTH / 2, middle, INK)
