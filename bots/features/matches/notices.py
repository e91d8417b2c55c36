"""A match's live card and announcements, as its game words them."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from bots.dispatch.notices import Destination
from bots.gamekit.news import match_card, match_news
from bots.gamekit.plugin import Games
from bots.presentation.cards import Card
from bots.presentation.text import pinged_in
from core.machines.machine import Event, Ref, typed
from core.matches.views import MatchView


async def live_card(to: Destination, ref: Ref) -> Card:
    view = typed(MatchView, await to.view(ref))
    return match_card(view, to.services[Games][view["game"]])


async def news_card(to: Destination, ref: Ref, events: Sequence[Event]) -> Card | None:
    [event], view = events, typed(MatchView, await to.view(ref))
    card = match_news(event, view, to.services[Games][view["game"]])
    if card is None:
        return None
    called = pinged_in(card.lines)
    members = await asyncio.gather(*(to.services.member_view(to.channel.hall, each) for each in called))
    return replace(card, muted=[each["addr"] for each in members if each and each["notify"] != "channel"])
