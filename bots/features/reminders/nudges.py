"""Calls and reminders for single players, merged into one message."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bots.dispatch.notices import Destination
from bots.gamekit.plugin import Games, Plugin
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Code, Joined, Text, When, msg, pinged
from core.machines.machine import Event, Ref, typed
from core.matches.match import match_ref
from core.matches.views import MatchView
from core.players.reminders import Nudge
from core.store.reads import Names, QueuedNotice

MOST_BUTTONS = 20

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
    lines: list[Text] = []
    buttons: list[Button] = []
    for match, players in waiting.items():
        view, game = views[match], games[views[match]["game"]]
        named = Joined([game.title, Code(match)], " ")
        values: dict[str, Text] = {"players": pinged(players), "match": named, "when": When(view["deadline"])}
        if not view["deadline"]:
            lines.append(msg("{players}: {match} is free for you.", **values))
        elif view["status"] == "waiting":
            lines.append(msg("{players}: {match} has not started yet. It closes: {when}.", **values))
        elif nudges[0].name == "reminded":
            lines.append(msg("⏰ {players}: {match} is waiting for you. The deadline: {when}.", **values))
        else:
            lines.append(msg("{players}: it is your move in {match}. The deadline: {when}.", **values))
        shown = game.card(view)
        calls = shown.call_buttons
        lines += [shown.call_hint] if shown.call_hint else []
        buttons += (
            calls
            if len(waiting) == 1
            else [replace(each, label=Joined([each.label, match], " ")) for each in calls[:1]]
        )
    if not waiting:
        return None
    title = msg("Waiting for you") if len(waiting) > 1 else None  # On Discord, a title also makes more room.
    card = Card(lines, title, buttons=rows(buttons[:MOST_BUTTONS]), brief=Joined(lines, " "))
    return card.about(views[next(iter(waiting))]) if len(waiting) == 1 else card
