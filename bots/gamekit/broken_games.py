"""Keeps a game that is missing or fails from spoiling lists, tournaments and the voiding of its matches."""

import logging
from dataclasses import replace

from bots.gamekit.news import cancellation
from bots.gamekit.plugin import Plugin
from bots.presentation.cards import Card
from bots.presentation.text import Code, Joined, Sentence, Text, msg
from core.machines.machine import Fields
from core.matches.missing import MISSING, MissingGame
from core.matches.views import MatchView, is_running

log = logging.getLogger(__name__)


def stand_in(name: str) -> Plugin:
    """For a game that a stored match or tournament names, and that is no longer installed."""
    title = msg("Game {name}", name=name)
    return Plugin([MissingGame(name, 1)], title, title, (), (), (), lambda view: _plain_card(title, view))


def guarded(game: Plugin) -> Plugin:
    """The same game, with a plain card for a match that it cannot draw."""

    def card(view: MatchView) -> Card:
        if MISSING not in view:
            try:
                return game.card(view)
            except Exception:
                log.exception("The game %s cannot draw match %s", game.name, view["id"])
        return _plain_card(game.title, view)

    def summary(view: MatchView) -> Fields:
        if MISSING not in view:
            try:
                return game.summary(view)
            except Exception:
                log.exception("The game %s cannot sum up match %s", game.name, view["id"])
        return view

    return replace(game, card=card, summary=summary)


def _plain_card(title: Sentence, view: MatchView) -> Card:
    if view["status"] == "cancelled":
        return Card([cancellation(view, title)])
    lines: list[Text] = [
        msg(
            "⚠️ {match} cannot be shown: its game is not working.",
            match=Joined([title, Code(view["id"])], " "),
        )
    ]
    if is_running(view):
        lines.append(
            msg("A manager can end it, with refunds, by {void}.", void=Code(f"/admin void {view['id']}"))
        )
    return Card(lines, brief=lines[0])
