"""Lines and buttons that read the same on every game's cards."""

from bots.presentation.cards import Button
from bots.presentation.text import Code, Text, When, msg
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
