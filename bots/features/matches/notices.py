"""A match's live card and announcements, as its game words them."""

import asyncio
from collections.abc import Sequence

from bots.dispatch.notices import Destination
from bots.dispatch.results import with_result_lines
from bots.features.matches.audience import ends_on_its_card, follows
from bots.gamekit.calls import as_call
from bots.gamekit.news import match_card, match_news
from bots.gamekit.plugin import Games, Plugin
from bots.gamekit.recaps import with_recap
from bots.presentation.cards import Card
from bots.presentation.text import pinged_in
from core.frozen import replace
from core.machines.machine import Event, Ref, typed
from core.matches.views import MatchView


async def live_card(to: Destination, ref: Ref) -> Card:
    view, settings = typed(MatchView, await to.view(ref)), await to.settings()
    game = to.services[Games][view["game"]]
    card = match_card(view, game)
    if settings.chatter != "full" and ends_on_its_card(view):
        return replace(await with_recap(to.services, settings, view, card), stays=True)
    if settings.chatter == "full" or not card.live:
        return card
    if view["status"] == "playing" and not game.is_pot(view) and not await follows(to, view):
        return replace(card, live=False)
    card = as_call(await with_recap(to.services, settings, view, card), view)
    return replace(card, awaits=view["awaited"]) if view["status"] == "playing" else card


async def news_card(to: Destination, ref: Ref, events: Sequence[Event]) -> Card | None:
    [event], view = events, typed(MatchView, await to.view(ref))
    card = match_news(event, view, to.services[Games][view["game"]])
    if card is None:
        return None
    if event.name == "finished":
        card = await with_recap(to.services, await to.settings(), view, card)
    if view["status"] == "finished" and _is_result(event, view, to.services[Games][view["game"]]):
        people = [seat["addr"] for seat in view["players"] if seat["addr"] and not seat["bot"]]
        card = await with_result_lines(to.services, to.channel.hall, view["id"], people, card)
    called = pinged_in(card.lines)
    members = await asyncio.gather(*(to.services.member_view(to.channel.hall, each) for each in called))
    return replace(card, muted=[each["addr"] for each in members if each and each["notify"] != "channel"])


def _is_result(event: Event, view: MatchView, game: Plugin) -> bool:
    """A pot tells its result in the news of its last attempt."""
    return event.name == "finished" or (game.is_pot(view) and game.telling(event.name, view) == "always")
