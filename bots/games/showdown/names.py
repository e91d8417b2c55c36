"""What fighters, directions, presets and outcomes are called."""

from bots.api import Code, Joined, Sentence, Text, known_as, msg, shape
from core.games.showdown.presets import TIMED_SHOTS
from core.games.showdown.rule_data import GAME, HEARTS
from core.games.showdown.views import FighterView, FightView, is_hearts

TITLE, HEARTS_TITLE = msg("Showdown"), msg("Showdown Hearts")
ARROWS = "↑↗↘↓↙↖"

PRESETS: dict[str, Sentence] = {
    "draw_and_aim": msg("Draw and aim"),
    "take_aim": msg("Take aim"),
    "aim_and_fire": msg("Aim and fire"),
    "reload": msg("Reload"),
    **{name: msg("Fire in slot {slot}", slot=slot) for name, slot in TIMED_SHOTS.items()},
    "run": msg("Run"),
    "take_cover": msg("Take cover"),
    "pass": msg("Pass"),
}

_FATES: dict[str, Sentence] = {
    "alive": msg("standing"),
    "killed": msg("killed"),
    "passed_out": msg("passed out"),
    "ran_away": msg("ran away"),
    "out": msg("out, after three missed turns"),
}

# Why an action came to nothing.
SETBACKS: dict[str, Sentence] = {
    "time": msg("it does not fit in this turn"),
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


def title_of(view: FightView) -> Text:
    return HEARTS_TITLE if is_hearts(view) else TITLE


def heart_row(left: int) -> str:
    return "❤️" * left + "🖤" * (int(HEARTS["hearts"]) - left)


def fighter(view: FightView, seat: int) -> Text:
    return known_as(view["players"][seat])


def typed_seat(seat: int) -> Text:
    """A seat's shape, with what a typed plan calls it."""
    return Joined([shape(seat), Code(f"@{seat}")], " ")


TYPED_SEATS = msg(
    "A typed plan names the fighters so: {seats}.",
    seats=Joined([typed_seat(seat) for seat in range(GAME["max_players"])]),
)


def has_surrendered(player: FighterView) -> bool:
    return player["status"] == "out" and player["missed"] < GAME["max_missed"]


def fate(player: FighterView) -> Text:
    return msg("🏳️ surrendered") if has_surrendered(player) else _FATES[player["status"]]
