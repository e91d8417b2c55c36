"""Delivers the oldest of a channel's notices: a card posted or edited, news, or a digest of news."""

from collections.abc import Sequence
from contextlib import suppress

from bots.cards import Button, Card, rows
from bots.messages import Message
from bots.news import hall_news, match_news, standing_card
from bots.outlets import ChatMoved, MessageGone, Outlet, RetryLater, Unavailable, Unreachable
from bots.services import Services
from bots.text import msg
from core.chores import Shown
from core.directory import Channel
from core.fairness import digest
from core.queries import LiveCard, Owed, PostedCard

DIGEST_FROM = 4
DIGEST_SIZE = 10


class Delivery:
    def __init__(self, services: Services, outlet: Outlet, channel: Channel) -> None:
        self._services = services
        self._outlet = outlet
        self._channel = channel

    async def oldest(self, backlog: Sequence[Owed]) -> tuple[Sequence[Owed], Shown | None]:
        """The notices that this has dealt with, and where it left a live card."""
        first = backlog[0]
        if first.event is None:
            burst = [notice for notice in backlog if notice.event is None and notice.ref == first.ref]
            return burst, await self._card(burst)
        news = [notice for notice in backlog if notice.event][:DIGEST_SIZE]
        # After a failure a notice goes alone, so that a bad one cannot take others down with it.
        if self._outlet.merges_news and len(news) >= DIGEST_FROM and not first.attempts:
            cards = [card for notice in news if (card := await self._news(notice))]
            if len(cards) >= DIGEST_FROM:
                nonce = digest(*(notice.nonce for notice in news))[: len(first.nonce)]
                await self._send(_digest(cards), nonce)
                return news, None
        if card := await self._news(first):
            await self._send(card, first.nonce)
        return [first], None

    async def discard(self, card: PostedCard) -> None:
        """Take down a card that a newer one replaces. If that fails, its buttons still work."""
        with suppress(MessageGone, Unavailable, Unreachable, RetryLater, ChatMoved):
            await self._outlet.remove(self._channel.place, card.message)

    async def _card(self, burst: Sequence[Owed]) -> Shown | None:
        ref, place = burst[0].ref, self._channel.place
        view = await self._services.engine.view(self._channel.hall, ref)
        assert view is not None
        card = standing_card(view, self._services.games[view["game"]])
        posted = await self._services.store.read(LiveCard(ref, self._channel.id))
        needs_move = card.live and any(notice.surface for notice in burst)
        if posted and not (needs_move and await self._outlet.is_buried(place, posted.message)):
            if posted.rev >= view["rev"]:
                return None
            with suppress(MessageGone):
                await self._outlet.edit(place, posted.message, await self._admitted(card))
                return Shown(ref, PostedCard(posted.message, view["rev"]) if card.live else None)
            posted = None
        if not card.live:
            return Shown(ref, None)
        message_id = await self._send(card, burst[0].nonce)
        if posted:
            await self.discard(posted)
        return Shown(ref, PostedCard(message_id, view["rev"]), posted=True)

    async def _news(self, notice: Owed) -> Card | None:
        assert notice.event is not None
        if notice.ref.kind != "match":
            return hall_news(notice.event)
        view = await self._services.engine.view(self._channel.hall, notice.ref)
        assert view is not None
        return match_news(notice.event, view, self._services.games[view["game"]])

    async def _send(self, card: Card, nonce: str) -> str:
        return await self._outlet.send(self._channel.place, await self._admitted(card), nonce)

    async def _admitted(self, card: Card) -> Message:
        """The budget comes first, so that no picture is drawn for a message that must wait."""
        await self._outlet.admit(self._channel.place)
        hall = self._channel.hall
        settings = await self._services.settings_of(hall)
        return await self._services.wording.finish(card, hall, settings, self._outlet.platform)


def _digest(cards: Sequence[Card]) -> Card:
    matches = dict.fromkeys(card.match for card in cards if card.match)
    buttons = [Button(match, "show", {"match": match}) for match in matches]
    return Card([card.summary for card in cards], title=msg("Catching up"), buttons=rows(buttons))
