"""A race as the web site's visitors see it."""

from collections.abc import Sequence
from dataclasses import replace

from bots.api import Card, Text, is_running, msg, short_name
from bots.api.extras import Spectating
from bots.games.rocket import loads
from bots.games.rocket.cards import race_card
from bots.games.rocket.names import TITLE
from core.games.rocket.views import RaceView, mission_of, result_of


def _card(view: RaceView) -> Card:
    card = race_card(view)
    if not is_running(view):
        return card
    offers = loads.ready_made_lines(mission_of(view))
    title = (
        msg("🚀 {host} has opened a race.", host=short_name(view["host"]))
        if view["host"]
        else msg("🚀 The pilots are loading.")
    )
    return replace(card, title=title, lines=[line for line in card.lines if line not in offers])


def _title(view: RaceView) -> Text:
    return msg("Daring race") if mission_of(view).is_daring else TITLE


def _scores(view: RaceView) -> Sequence[int]:
    if mission_of(view).is_daring:  # Its results show loads, and no scores.
        return ()
    return [each["score"] for each in sorted(result_of(view)["flights"], key=lambda flight: flight["seat"])]


SPECTATING = Spectating(_card, _title, _scores)
