"""What a tournament's formats, rounds, sides and figures are called."""

from collections import Counter

from bots.dispatch.platform import platform_title
from bots.presentation.text import Joined, Text, Who, msg
from core.tournaments.view import CupView, FixtureView

FORMATS = {
    "knockout": msg("Knockout"),
    "double": msg("Double elimination"),
    "roundrobin": msg("Round robin"),
    "swiss": msg("Swiss"),
    "heats": msg("Heats"),
    "arena": msg("Arena"),
}
QUARTERS = ("", "¼", "½", "¾")
SHORT_NAME = 14  # So that two fit on a button.


def title(view: CupView) -> Text:
    return msg("🏆 {name} ({id})", name=view["name"], id=view["id"])


def stage_name(bracket: str, number: int) -> Text:
    stages = {
        "upper": msg("Upper {number}", number=number),
        "lower": msg("Lower {number}", number=number),
        "final": msg("Final"),
        "third": msg("Third place"),
    }
    return stages.get(bracket, msg("Round {number}", number=number))


def knockout_stage(number: int, tables: int) -> Text:
    """A knockout's round, which near the end is named by how many tables it has."""
    names = {1: msg("Final"), 2: msg("Semi-finals"), 4: msg("Quarter-finals")}
    return names.get(tables, msg("Round {number}", number=number))


def table_name(table: FixtureView) -> Text:
    """A table by its players, for a picker."""
    return Joined([Who(player, longest=SHORT_NAME) for player in table["players"]], " – ")


def side_names(view: CupView) -> list[str]:
    """In the order of `sides`. Chats of one platform are numbered, in the order that they first entered."""
    chats = Counter(side["platform"] for side in view["sides"])
    order = list(dict.fromkeys(each["side"] for each in view["entrants"] if each["side"] is not None))

    def name(index: int) -> str:
        platform = view["sides"][index]["platform"]
        alike = [each for each in order if view["sides"][each]["platform"] == platform]
        return platform_title(platform) + (f" {alike.index(index) + 1}" if chats[platform] > 1 else "")

    return [side["team"] or name(index) for index, side in enumerate(view["sides"])]


def figure(points: float | None) -> str:
    """Points as chess players write them, such as 3½."""
    if points is None:
        return "–"
    whole, quarters = divmod(round(4 * points), 4)
    return f"{whole or '' if quarters else whole}{QUARTERS[quarters]}"
