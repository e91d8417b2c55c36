"""A tournament's live card and announcements."""

from collections.abc import Sequence

from bots.dispatch.notices import Destination
from bots.dispatch.results import with_result_lines
from bots.features.tournaments.cards import tournament_card
from bots.features.tournaments.news import LINES_PER_MESSAGE, invitation, lines_in, tournament_news
from bots.gamekit.plugin import Games
from bots.presentation.cards import Card
from bots.presentation.text import players_in
from core.machines.machine import Event, Ref, typed
from core.store.reads import QueuedNotice
from core.tournaments.view import CupView


async def live_card(to: Destination, ref: Ref) -> Card:
    return tournament_card(typed(CupView, await to.view(ref)), to.services[Games])


async def news_card(to: Destination, ref: Ref, events: Sequence[Event]) -> Card | None:
    view, games = typed(CupView, await to.view(ref)), to.services[Games]
    if events[0].name == "opened":
        return invitation(view, (await to.settings()).cup_role, games)
    card = tournament_news(events, view, games)
    if card and events[0].name == "finished":
        named = list(dict.fromkeys(player for line in card.lines for player in players_in(line)))
        return await with_result_lines(to.services, to.channel.hall, view["id"], named, card)
    return card


def fitting_one_message(waiting: Sequence[QueuedNotice]) -> list[QueuedNotice]:
    """As many of one tournament's next notices as fit in a message."""
    notices: list[QueuedNotice] = []
    lines = 0
    for notice in waiting:
        if notice.event and notice.ref == waiting[0].ref:
            lines += lines_in(notice.event)
            if notices and lines > LINES_PER_MESSAGE:
                break
            notices.append(notice)
    return notices
