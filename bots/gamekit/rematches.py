"""How a rematch looks in every game: its button, its invitation and its refusals."""

from collections.abc import Callable, Mapping
from functools import partial

from bots.dispatch.call import Call
from bots.presentation.cards import Button, Card
from bots.presentation.text import Code, Joined, Text, Who, chips, msg
from core.halls.settings import HallSettings
from core.machines.machine import Data, Event, View, typed
from core.machines.refusals import Refusal
from core.matches.moves import RematchCalled
from core.matches.views import MatchView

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
    "match_over.rematch_off": lambda d: msg(
        "That rematch was cancelled or has expired. To open another, press Rematch on {show}.",
        show=Code(f"/show {d['match']}"),
    ),
    "table_full.rematch": lambda d: msg(
        "That rematch has started without you. {show} has its card.", show=Code(f"/show {d['match']}")
    ),
    "out_of_range.rematch": lambda d: msg(
        "A rematch would take {amount}, and this hall's limit is now {most}. Start afresh with {play}.",
        amount=chips(d["amount"]),
        most=chips(d["most"]),
        play=Code("/play"),
    ),
}


def require_within_limit(call: Call, amount: int) -> None:
    """Refuse a rematch's stake if the hall's limit has fallen since the old match."""
    if amount > call.settings.max_amount:
        raise Refusal("out_of_range", "rematch", amount=amount, most=call.settings.max_amount)


def rematch_buttons(view: View | MatchView, *, replaces: bool = False) -> list[Button]:
    """The Rematch button for a result's card. A tournament's table gets none."""
    view = typed(MatchView, view)
    if view["tournament"]:
        return []
    label = msg("Rematch for {stake}", stake=view["stake"]) if view["stake"] else msg("Rematch")
    options = {"match": view["id"]}
    command, offered_if = f"{view['game']} rematch", partial(_may_open, view)
    return [Button(label, command, options, replaces=replaces, style="primary", offered_if=offered_if)]


def _may_open(view: MatchView, settings: HallSettings) -> bool:
    """Whether the hall still allows a table like this one."""
    needs_bots = any(seat["bot"] for seat in view["players"])
    is_on = view["game"] not in settings.games_off and (settings.house_bots or not needs_bots)
    return is_on and view["stake"] <= settings.max_amount


def rematch_invitation(title: Text, event: Event, view: MatchView) -> Card | None:
    """The message that pings the old rivals who have not yet joined a rematch."""
    if view["status"] != "waiting":
        return None
    seated = {seat["addr"] for seat in view["players"]}
    rivals = [
        Who(player, ping=True) for player in event.read(RematchCalled)["players"] if player not in seated
    ]
    if not rivals:
        return None
    values: dict[str, Text] = {
        "players": Joined(rivals),
        "host": Who(view["host"] or ""),
        "match": Joined([title, Code(view["id"])], " "),
    }
    line = (
        msg(
            "🔁 {players}: {host} wants a rematch at {match}. Joining costs {stake}.",
            **values,
            stake=chips(view["stake"]),
        )
        if view["stake"]
        else msg("🔁 {players}: {host} wants a rematch at {match}. Joining is free.", **values)
    )
    label = msg("Accept for {stake}", stake=view["stake"]) if view["stake"] else msg("Accept")
    options = {"match": event.read(RematchCalled)["of"], "table": view["id"]}
    return Card([line], buttons=[[Button(label, f"{view['game']} rematch", options, style="primary")]])
