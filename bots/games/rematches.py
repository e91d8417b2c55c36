"""How a rematch looks in every game: its button, its call and its refusals."""

from collections.abc import Callable, Mapping

from bots.cards import Button, Card
from bots.text import Code, Joined, Text, Who, chips, msg
from core.machine import Data, Event, View

WORDING: Mapping[str, Callable[[Data], Text]] = {
    "not_seated.rematch": lambda d: msg(
        "A rematch is for those who played that match. Start your own with {play}.", play=Code("/play")
    ),
    "not_allowed.rematch": lambda d: msg(
        "A tournament's table has no rematch. Start your own with {play}.", play=Code("/play")
    ),
    "not_allowed.many_rematches": lambda d: msg(
        "That rematch was called off too many times. Start afresh with {play}.", play=Code("/play")
    ),
    "wrong_phase.rematch": lambda d: msg("Only a match that was played to its end has a rematch."),
    "already_seated.rematch": lambda d: msg(
        "You are in that rematch already. {show} has its card.", show=Code(f"/show {d['match']}")
    ),
    "match_over.rematch": lambda d: msg(
        "That rematch has been played. {show} has its result.", show=Code(f"/show {d['match']}")
    ),
}


def rematch_buttons(view: View, *, replaces: bool = False) -> list[Button]:
    """For a result's card. A tournament's table gets none."""
    return [] if view["tournament"] else [_button(view["game"], view["id"], replaces=replaces)]


def rematch_call(title: Text, event: Event, view: View) -> Card | None:
    if view["status"] != "waiting":
        return None
    seated = {seat["addr"] for seat in view["players"]}
    rivals = [Who(player, ping=True) for player in event.data["players"] if player not in seated]
    if not rivals:
        return None
    values: dict[str, Text] = {
        "players": Joined(rivals),
        "host": Who(view["host"]),
        "match": Joined([title, Code(view["id"])], " "),
    }
    line = (
        msg(
            "🔁 {players}: {host} wants a rematch, at {match}. Joining costs {stake}.",
            **values,
            stake=chips(view["stake"]),
        )
        if view["stake"]
        else msg("🔁 {players}: {host} wants a rematch, at {match}. Joining is free.", **values)
    )
    return Card([line], buttons=[[_button(view["game"], event.data["of"])]])


def _button(game: str, match: str, *, replaces: bool = False) -> Button:
    return Button(msg("Rematch"), f"{game} rematch", {"match": match}, replaces=replaces, style="primary")
