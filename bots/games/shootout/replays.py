"""Looking back on a settled attempt or a duel's round: whole, or kick by kick."""

from collections.abc import Sequence
from dataclasses import replace

from bots.api import Card, Event, View
from bots.games.shootout import duels, pots, words
from core.games.shootout.config import Config
from core.games.shootout.records import HOUSE, goals

KICKS_LISTED = 6


def past_round(events: Sequence[Event], view: View, number: int) -> Card:
    event = next(each for each in events if each.name in ("settled", "round_played"))
    kicks = event.data["kicks"]
    if view["mode"] == "duel":
        card, data = duels.kicks_card(view, kicks, event.data["goals"]), {"round": number, "kicks": kicks}
    else:
        card, data = pots.settled_card(event, view), event.data["attempt"] | {"kicks": kicks}
        player, config = event.data["attempt"]["addr"], Config.seen_in(view["config"])
        earlier = [
            words.commentary(kick, player if kick["by"] == HOUSE else HOUSE, config) for kick in kicks[:-1]
        ]
        card = replace(card, lines=[*earlier[-KICKS_LISTED:], *card.lines])
    return replace(card, data=data)


def kick_by_kick(events: Sequence[Event], view: View, number: int) -> list[Card]:
    event = next(each for each in events if each.name in ("settled", "round_played"))
    kicks = event.data["kicks"]
    if view["mode"] == "duel":
        before = len(event.data["goals"]) - len(kicks)
        return [
            duels.kicks_card(view, [kick], event.data["goals"][: before + taken])
            for taken, kick in enumerate(kicks, 1)
        ]
    player, scored = event.data["attempt"]["addr"], goals(kicks)
    earlier = [pots.kick_card(view, player, kick, scored[:taken]) for taken, kick in enumerate(kicks[:-1], 1)]
    return [*earlier, pots.settled_card(event, view)]


def rounds_played(view: View) -> int:
    if view["mode"] == "duel":
        return max(len(seat["goals"]) for seat in view["players"])
    return int(view["lastAttempt"]["number"]) if view["lastAttempt"] else 0
