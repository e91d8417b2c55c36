"""Puts the last round's news on a match's card, in halls that get no message for each round."""

import logging
from collections.abc import Sequence

from bots.dispatch.services import Services
from bots.gamekit.plugin import Games, Plugin
from bots.presentation.cards import Card
from bots.presentation.text import Footnote, pinged_in
from core.frozen import replace
from core.halls.settings import HallSettings
from core.machines.machine import Event
from core.matches.match import match_ref
from core.matches.missing import MISSING
from core.matches.views import MatchView
from core.store.reads import Marked

log = logging.getLogger(__name__)

ENDINGS = ("finished", "cancelled")


async def with_recap(services: Services, settings: HallSettings, view: MatchView, card: Card) -> Card:
    """A match's live card or result, with what happened in the last round unless a message has told that."""
    is_told = settings.chatter == "full" and view["channel"]
    return card if is_told else await recapped(services, view, card)


async def recapped(services: Services, view: MatchView, card: Card) -> Card:
    """A match's card, with what happened in the round that ended last."""
    if view["round"] is None or view["status"] == "cancelled" or MISSING in view:
        return card
    last = view["round"] - (view["roundSecret"] is None)
    rows = await services.store.read(Marked(match_ref(view["id"]), last, 1))
    if not rows or rows[0].rev > view["rev"]:
        return card
    game, events = services[Games][view["game"]], services.codec.entry(rows[0]).events
    try:
        told = game.recap(events, view, card) if game.recap else _from_news(game, events, view, card)
    except Exception:
        log.exception("The game %s cannot tell the last round of %s", game.name, view["id"])
        return card
    return replace(told, brief=card.summary)


def _from_news(game: Plugin, events: Sequence[Event], view: MatchView, card: Card) -> Card:
    folded = [
        event
        for event in events
        if event.name in game.news
        and event.name not in ENDINGS
        and game.telling(event.name, view) in (None, "turn", "card")
    ]
    news = [each for event in folded if (each := game.news[event.name](event, view))]
    lines = [
        line for each in news for line in each.lines if not (pinged_in([line]) or isinstance(line, Footnote))
    ]
    picture = card.picture or next((each.picture for each in news if each.picture), None)
    return replace(card, lines=[*lines, *card.lines], picture=picture)
