"""Calls and reminders for single players, merged into one message."""

from collections.abc import Mapping, Sequence

from bots.dispatch.notices import Destination, Plan
from bots.gamekit.calls import as_call, waiting_card
from bots.gamekit.plugin import Games, Plugin
from bots.presentation.cards import Card
from core.frozen import replace
from core.machines.machine import Event, Ref, typed
from core.matches.match import match_ref
from core.matches.telling import CALL_AFTER_SECONDS
from core.matches.views import MatchView
from core.players.reminders import Nudge
from core.store.reads import Names, QueuedNotice
from core.store.writes import PutOff

MOST_MERGED = 10


def alike(waiting: Sequence[QueuedNotice]) -> Sequence[QueuedNotice]:
    """Calls go with calls, and reminders with reminders."""
    return [
        each
        for each in waiting
        if each.event and waiting[0].event and each.event.name == waiting[0].event.name
    ][:MOST_MERGED]


async def nudges_card(to: Destination, ref: Ref, events: Sequence[Event]) -> Card | None:
    place, players = to.channel.place, {event.read(Nudge)["player"] for event in events}
    names = await to.services.store.read(Names(to.channel.hall, players, place.platform, to.chat))
    # In a paired hall, each chat calls only its own people.
    events = [event for event in events if (who := names.get(event.read(Nudge)["player"])) and who.account]
    views = {
        match: typed(MatchView, await to.view(match_ref(match)))
        for event in events
        for match in event.read(Nudge)["rounds"]
    }
    card = _card(events, views, to.services[Games])
    if card and card.match and (await to.settings()).chatter != "full":
        card = as_call(card, views[card.match])
    if card is None or not place.is_private:
        return card
    home = next(iter(views.values()))["channel"]
    return replace(card, buttons=[[replace(each, channel=home) for each in row] for row in card.buttons])


def _card(
    nudges: Sequence[Event], views: Mapping[str, MatchView], games: Mapping[str, Plugin]
) -> Card | None:
    """One message about the matches that still wait for them."""
    waiting: dict[str, list[str]] = {}
    for nudge in nudges:
        for match, number in nudge.read(Nudge)["rounds"].items():
            view, player = views[match], nudge.read(Nudge)["player"]
            if view["round"] == number and (player in view["awaited"] or view["status"] == "waiting"):
                waiting.setdefault(match, []).append(player)
    if not waiting:
        return None
    pairs = [(views[match], players) for match, players in waiting.items()]
    return waiting_card(pairs, games, is_reminder=nudges[0].name == "reminded")


async def wait_for_watchers(to: Destination, notice: QueuedNotice) -> Plan | None:
    """Put off a private call to someone who may well act without it."""
    due = min(notice.at, int(to.services.clock.now())) + CALL_AFTER_SECONDS
    if not (notice.about and notice.about["is_watching"]) or to.services.clock.now() >= due:
        return None
    return (
        None if (await to.settings()).chatter == "full" else Plan(put_off=PutOff(due, {"is_watching": False}))
    )
