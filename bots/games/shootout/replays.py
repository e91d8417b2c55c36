"""Looking back on a settled attempt or a duel's round: whole, or kick by kick."""

from collections.abc import Sequence
from dataclasses import replace

from bots.api import Card, Event
from bots.games.shootout import duels, pots, words
from core.games.shootout.config import Config
from core.games.shootout.moves import RoundPlayed, Settled
from core.games.shootout.records import HOUSE, goals
from core.games.shootout.views import ShootoutView

KICKS_LISTED = 6


def past_round(events: Sequence[Event], view: ShootoutView, number: int) -> Card:
    """One card for a duel's round or a settled attempt, from the events of the move that ended it."""
    event = _ending_event(events)
    if view["mode"] == "duel":
        played = event.read(RoundPlayed)
        card = duels.kicks_card(view, played["kicks"], played["goals"])
        return replace(card, data={"round": number, "kicks": played["kicks"]})
    settled, card = event.read(Settled), pots.settled_card(event, view)
    kicks, player, config = settled["kicks"], settled["attempt"]["addr"], Config.from_view(view["config"])
    earlier = [
        words.commentary(kick, player if kick["by"] == HOUSE else HOUSE, config) for kick in kicks[:-1]
    ]
    return replace(
        card, lines=[*earlier[-KICKS_LISTED:], *card.lines], data={**settled["attempt"], "kicks": kicks}
    )


def kick_by_kick(events: Sequence[Event], view: ShootoutView, number: int) -> list[Card]:
    """The same round or attempt as a card for each kick, with the score as it then stood."""
    event = _ending_event(events)
    if view["mode"] == "duel":
        played = event.read(RoundPlayed)
        before = len(played["goals"]) - len(played["kicks"])
        cards = [
            duels.kicks_card(view, [kick], played["goals"][: before + taken])
            for taken, kick in enumerate(played["kicks"], 1)
        ]
    else:
        settled = event.read(Settled)
        kicks, player, scored = settled["kicks"], settled["attempt"]["addr"], goals(settled["kicks"])
        cards = [
            pots.kick_card(view, player, kick, scored[:taken]) for taken, kick in enumerate(kicks[:-1], 1)
        ]
        cards.append(pots.settled_card(event, view))
    return [replace(card, title=None) for card in cards]


def rounds_played(view: ShootoutView) -> int:
    if view["mode"] == "duel":
        return max(len(seat["goals"]) for seat in view["players"])
    return view["lastAttempt"]["number"] if view["lastAttempt"] else 0


def _ending_event(events: Sequence[Event]) -> Event:
    return next(each for each in events if each.name in ("settled", "round_played"))
