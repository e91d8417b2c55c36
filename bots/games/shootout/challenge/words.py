"""What the challenge's keepers, habits and sides are called, its rules on one screen, and its refusals."""

from collections.abc import Callable, Mapping

from bots.api import Code, Data, Sentence, Text, cmsg, msg

TITLE = msg("Daily challenge")
TODAY = msg("Daily keeper")

KEEPERS: dict[str, Sentence] = {
    "otto": msg("Otto the Wall"),
    "bruno": msg("Bruno the Bear"),
    "hugo": msg("Hugo the Octopus"),
    "igor": msg("Igor the Spider"),
    "marco": msg("Marco the Cat"),
    "nico": msg("Nico the Hawk"),
    "oscar": msg("Oscar the Tower"),
    "pablo": msg("Pablo the Panther"),
    "rudi": msg("Rudi the Rock"),
    "sami": msg("Sami the Spring"),
    "tomas": msg("Tomas the Magnet"),
    "viktor": msg("Viktor the Vault"),
}

HABITS: dict[str, Sentence] = {
    "favours_left": msg("He dives left."),
    "favours_middle": msg("He stays in the middle."),
    "favours_right": msg("He dives right."),
    "avoids_left": msg("He never dives left."),
    "avoids_middle": msg("He never stays in the middle."),
    "avoids_right": msg("He never dives right."),
    "follows_kick": msg("He goes where the last kick went."),
    "mirrors_kick": msg("He goes opposite the last kick, and stays after one down the middle."),
    "avoids_kick": msg("He never goes where the last kick went."),
    "never_twice": msg("He never goes the same way twice running."),
    "sweeps_right": msg("He goes left, middle, right, and round again."),
    "sweeps_left": msg("He goes right, middle, left, and round again."),
}

SIDES: dict[str, Sentence] = {
    "left": cmsg("side of the goal", "Left"),
    "middle": cmsg("side of the goal", "Middle"),
    "right": cmsg("side of the goal", "Right"),
}
ARROWS = {"left": "⬅️", "middle": "⬆️", "right": "➡️"}

HOW_TO_PLAY: list[Text] = [
    msg(
        "Each day the hall faces one keeper. Everyone gets five kicks at him, once, in private and for free."
    ),
    msg("Find his habit in his last ten dives, and shoot where he will not be. Left is the shooter's left."),
    msg("His habit is published the next day. It is one of these, and he keeps to it nine times in ten:"),
]

REFUSALS: Mapping[str, Callable[[Data], Text]] = {
    "too_late.challenge": lambda d: msg("That keeper's day is over, and another is waiting."),
    "wrong_turn.challenge": lambda d: msg("You have taken that kick already, so nothing changed."),
    "table_full.challenge": lambda d: msg(
        "This keeper has faced {most} players, which is the most for one day. Come back tomorrow.",
        most=d["most"],
    ),
    "bad_option.day": lambda d: msg(
        "Write the day as year, month and day, like {day}.", day=Code("2027-01-15")
    ),
    "no_such_day": lambda d: msg("This hall faced no keeper on {day}.", day=Code(d["day"])),
}
