"""What seats, directions, presets and outcomes are called."""

from bots.api import Joined, Sentence, Text, Who, msg
from core.games.showdown.plans import Target
from core.games.showdown.views import FightView

TITLE = msg("Showdown")
SHAPES = "●■◆▲"  # As on the pictures' badges.
ARROWS = "↑↗↘↓↙↖"

PRESETS: dict[str, Sentence] = {
    "draw_and_aim": msg("Draw and aim"),
    "aim_and_fire": msg("Aim and fire"),
    "reload": msg("Reload"),
    "run": msg("Run"),
    "take_cover": msg("Take cover"),
    "pass": msg("Pass"),
}

FATES: dict[str, Sentence] = {
    "killed": msg("killed"),
    "passed_out": msg("passed out"),
    "ran_away": msg("ran away"),
    "out": msg("out"),
}

# Why an action came to nothing.
SETBACKS: dict[str, Sentence] = {
    "time": msg("no time left"),
    "blocked": msg("a wall is in the way"),
    "no_gun": msg("the gun is not where it must be"),
    "broken": msg("the gun is ruined"),
    "jammed": msg("the gun is jammed"),
    "empty": msg("the gun is empty"),
    "full": msg("the gun is full"),
    "not_cocked": msg("the gun is not cocked"),
    "no_target": msg("the target is out of the fight"),
    "out_of_fight": msg("the target is out of the fight"),
    "out_of_zone": msg("not facing the target"),
    "no_los": msg("the target is out of sight"),
    "empty_hex": msg("nobody is in that hex"),
    "out_of_range": msg("too far to throw"),
}


def mark(seat: int) -> str:
    return f"{SHAPES[seat]}{seat}"


def target_mark(target: Target) -> str:
    return mark(target) if isinstance(target, int) else target


def fighter(view: FightView, seat: int) -> Text:
    return Joined([mark(seat), Who(view["players"][seat]["addr"])], " ")
