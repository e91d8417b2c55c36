"""A pot or a duel as the web site's visitors see it."""

from collections.abc import Sequence
from dataclasses import replace

from bots.api import Card, Event, Joined, Text, msg, short_name
from bots.api.extras import Spectating
from bots.games.shootout import duels, pots, words
from core.games.shootout.moves import Settled
from core.games.shootout.views import ShootoutView


def _card(view: ShootoutView) -> Card:
    if view["mode"] == "duel":
        card = duels.duel_card(view)
        news = (
            Joined(["⚽", duels.happened(view, view["lastKicks"])], " ")
            if view["status"] == "playing"
            else None
        )
        return replace(card, title=news or card.title)
    card, attempt = pots.pot_card(view), view["attempt"]
    if attempt is None:
        return card
    begun = msg("⚽ {who} takes on the house, and shoots first.", who=short_name(attempt["addr"]))
    return replace(
        card,
        title=words.verdict(attempt["kicks"][-1]) if attempt["kicks"] else begun,
        lines=[line for line in card.lines if line not in words.HINTS.values()],
    )


def _title(view: ShootoutView) -> Text:
    return msg("Shootout duel") if view["mode"] == "duel" else msg("Shootout pot")


def _scores(view: ShootoutView) -> Sequence[int]:
    return [sum(seat["goals"]) for seat in view["players"]] if view["mode"] == "duel" else ()


def _attempt(events: Sequence[Event], view: ShootoutView) -> Text:
    assert view["mode"] != "duel"
    settled = next(event for event in events if event.name == "settled")
    return pots.ending(settled.read(Settled)["attempt"], view)


SPECTATING = Spectating(_card, _title, _scores, _attempt)
