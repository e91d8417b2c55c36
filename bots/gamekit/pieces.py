"""Lines and buttons that read the same on every game's cards."""

from bots.presentation.cards import Button
from bots.presentation.text import Code, Text, When, msg
from core.machines.machine import View


def commitment_line(view: View) -> Text:
    return msg("Commitment: {hash}", hash=Code(view["commitment"]))


def deadline_line(view: View) -> Text:
    return msg("Deadline: {when}", when=When(view["deadline"]))


def join_button(view: View) -> Button:
    label = msg("Join for {stake}", stake=view["stake"]) if view["stake"] else msg("Join")
    return Button(label, f"{view['game']} join", {"match": view["id"]}, style="primary")


def rules_button(view: View) -> Button:
    return Button(msg("Rules"), "help", {"topic": view["game"]})


def verify_button(view: View) -> Button:
    return Button(msg("Verify"), "verify", {"match": view["id"]})
