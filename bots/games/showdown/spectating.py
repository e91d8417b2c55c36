"""A fight as the web site's visitors see it."""

from collections.abc import Sequence
from dataclasses import replace

from bots.api import Card, Joined, Text, known_as, msg
from bots.api.extras import Spectating
from bots.games.showdown import cards, hearts
from bots.games.showdown.names import has_surrendered, title_of
from core.games.showdown.views import FightView, is_hearts


def _card(view: FightView) -> Card:
    card = cards.fight_card(view)
    if view["status"] != "playing":
        return replace(card, lines=[*_cut_short(view), *card.lines])
    lines = [line for line in card.lines if line not in (cards.HOW_TO_PLAN, cards.TIMING)]
    if is_hearts(view):
        ring = msg("🌇 Whoever ends this turn outside the ring loses a heart.")
        lines = [ring if line == hearts.sundown_line(view) else line for line in lines]
    return replace(card, title=Joined(["🤠", cards.happened(view)], " "), lines=lines)


def _cut_short(view: FightView) -> list[Text]:
    """Why a fight ended between two turns, if it did."""
    if view["endReason"] == "timeout":
        return [msg("⌛ Time ran out on turn {turn}.", turn=view["turn"])]
    last = view["lastTurn"]
    return [
        msg("{who} surrenders.", who=known_as(player))
        for player in filter(has_surrendered, view["players"])
        if last is None or last["start"][player["seat"]]["status"] == "alive"
    ]


def _scores(view: FightView) -> Sequence[int]:
    if is_hearts(view):
        return [player["hearts"] if player["status"] == "alive" else 0 for player in view["players"]]
    return view["vp"]


SPECTATING = Spectating(_card, title_of, _scores)
