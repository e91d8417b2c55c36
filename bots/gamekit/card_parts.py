"""Lines and buttons that read the same on every game's cards."""

from bots.dispatch.once_tokens import once_token
from bots.presentation.cards import Button
from bots.presentation.text import Code, Text, When, msg
from core.machines.machine import View, typed
from core.matches.views import MatchView


def commitment_line(view: MatchView) -> Text:
    return msg("Commitment: {hash}", hash=Code(view["commitment"] or ""))


def deadline_line(view: MatchView) -> Text:
    return msg("Deadline: {when}", when=When(view["deadline"]))


def join_button(view: MatchView) -> Button:
    label = msg("Join for {stake}", stake=view["stake"]) if view["stake"] else msg("Join")
    return Button(label, f"{view['game']} join", {"match": view["id"]}, style="primary")


def rules_button(view: MatchView) -> Button:
    return Button(msg("Rules"), "help", {"topic": view["game"]})


def verify_button(view: MatchView) -> Button:
    return Button(msg("Verify"), "verify", {"match": view["id"]})


def add_bot_button(view: View | MatchView) -> Button:
    """Seats a house bot, once however often this card's button is pressed. It lasts as long as the lobby."""
    view = typed(MatchView, view)
    once = once_token(f"{view['id']}|{view['rev']}", max(view["deadline"], view["updatedAt"]))
    return Button(msg("Add bot"), "bot", {"match": view["id"]}, once=once)
