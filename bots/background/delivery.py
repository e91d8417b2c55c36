"""Delivers the oldest of a channel's notices: a card posted or edited, news, or a digest of news."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypedDict

from bots.dispatch.feature import Features
from bots.dispatch.notices import Destination, News
from bots.dispatch.sending import CannotEdit, MessageGone, Posted, Sender, Unconfirmed
from bots.dispatch.services import Services
from bots.presentation.cards import Button, Card, rows
from bots.presentation.messages import Message
from bots.presentation.text import Joined, Text, msg, pinged, pinged_in
from core.machines.chance import digest
from core.machines.machine import Event
from core.store.directory import Channel
from core.store.reads import LiveCard, PostedCard, QueuedNotice
from core.store.writes import Shown

DIGEST_FROM = 4
DIGEST_SIZE = 10
# What a first card becomes if it may not have arrived: one line and its main buttons, so that play can start.
STAND_IN = ":stand_in"
# What a call becomes while it has yet to notify some of its players. The colons keep both from any game's.
MORE_MENTIONS = ":more_mentions"


class MoreMentions(TypedDict):
    players: list[str]
    atOnce: int


@dataclass(frozen=True, slots=True)
class Delivered:
    """Where a live card was left, and the `rest` of what one message could not do."""

    shown: Shown | None = None
    rest: Event | None = None


class Delivery:
    """One message to one channel. `notices` are those that it stands for, whether it succeeds or fails."""

    def __init__(self, services: Services, sender: Sender, channel: Channel) -> None:
        self.notices: Sequence[QueuedNotice] = ()
        self._services = services
        self._features = services[Features]
        self._sender = sender
        self._to = Destination(services, channel)
        self._place = channel.place
        self._mentions_at_once = sender.platform.mentions_at_once
        self._rest: Event | None = None

    async def oldest(self, backlog: Sequence[QueuedNotice]) -> Delivered:
        first, shown = backlog[0], None
        if first.event is None:
            self.notices = [each for each in backlog if each.event is None and each.ref == first.ref]
            shown = await self._card(self.notices)
        elif first.event.name == MORE_MENTIONS:
            self.notices = [each for each in backlog if each.event == first.event]
            await self._more_mentions(first, first.event.read(MoreMentions))
        elif first.event.name == STAND_IN:
            self.notices = [each for each in backlog if (each.ref, each.event) == (first.ref, first.event)]
            await self._stand_in(first)
        else:
            self.notices = [first]
            # What failed together goes together again, so that its nonce is the same.
            await self._news(
                [each for each in backlog if each.event and first.attempts in (0, each.attempts)]
            )
        return Delivered(shown, self._rest)

    async def _card(self, burst: Sequence[QueuedNotice]) -> Shown | None:
        """Edit the live card, or post it if it has none, is buried or cannot be edited."""
        ref, place = burst[0].ref, self._place
        card = await self._features.live_cards[ref.kind](self._to, ref)
        rev, posted = card.data["rev"], await self._services.store.read(LiveCard(ref, self._to.channel.id))
        had_picture = posted is not None and posted.has_picture
        if not card.live:  # The ending goes out as news, so one line is enough in the card's place.
            card = replace(
                card,
                lines=[card.summary],
                title=None,
                buttons=(),
                picture=card.picture if had_picture else None,
            )
        needs_move = card.live and any(notice.surface for notice in burst)
        if posted and not (needs_move and await self._sender.is_buried(place, posted.message)):
            if posted.rev >= rev:
                return None
            try:
                edited = await self._sender.edit(
                    place, posted.message, await self._admitted(card), had_picture=had_picture
                )
            except CannotEdit:
                pass
            except MessageGone:
                posted = None
            else:
                return Shown(ref, PostedCard(edited.id, rev, edited.has_picture) if card.live else None)
        shown = Shown(ref, None)
        if card.live:
            sent = await self._send(card, burst[0].nonce)
            if sent is None:  # Its id is not known, so the next move posts another.
                self._rest = None if posted else Event(STAND_IN)
                return None
            shown = Shown(ref, PostedCard(sent.id, rev, sent.has_picture), posted=True)
        if posted:
            await self._sender.remove(place, posted.message)
        return shown

    async def _news(self, waiting: Sequence[QueuedNotice]) -> None:
        first = waiting[0]
        news = self._kind_of(first)
        if news.together:
            self.notices = news.together([each for each in waiting if self._kind_of(each) is news])
            if card := await self._news_card(self.notices):
                await self._send(card, _joint_nonce(self.notices))
            return
        singles = [each for each in waiting if not self._kind_of(each).together][:DIGEST_SIZE]
        if self._sender.platform.merges_news and len(singles) >= DIGEST_FROM:
            cards = [card for notice in singles if (card := await self._news_card([notice]))]
            if len(cards) >= DIGEST_FROM:
                self.notices = singles
                await self._send(_digest(cards), _joint_nonce(singles))
                return
        if card := await self._news_card([first]):
            await self._send(card, first.nonce)

    def _kind_of(self, notice: QueuedNotice) -> News:
        assert notice.event is not None
        return self._features.news_for(notice.ref.kind, notice.event.name)

    async def _news_card(self, notices: Sequence[QueuedNotice]) -> Card | None:
        events = [each.event for each in notices if each.event]
        return await self._kind_of(notices[0]).card(self._to, notices[0].ref, events)

    async def _more_mentions(self, notice: QueuedNotice, rest: MoreMentions) -> None:
        self._mentions_at_once = rest["atOnce"]
        card = Card([msg("🔔 {players}: the call above is for you too.", players=pinged(rest["players"]))])
        # Merged notices may be about several machines, and then no one's buttons will do.
        if {each.ref for each in self.notices} == {
            notice.ref
        } and notice.ref.kind in self._features.live_cards:
            live = await self._features.live_cards[notice.ref.kind](self._to, notice.ref)
            card = replace(card, title=live.title, buttons=[live.call_buttons], data=live.data)
        await self._send(card, notice.nonce)

    async def _stand_in(self, notice: QueuedNotice) -> None:
        card = await self._features.live_cards[notice.ref.kind](self._to, notice.ref)
        if card.live:
            await self._send(Card([card.summary], buttons=card.buttons[:1], data=card.data), notice.nonce)

    async def _send(self, card: Card, nonce: str) -> Posted | None:
        """Post a card. None if it is not known to have arrived, though it most likely has."""
        message = await self._admitted(card)
        posted, at_once = None, self._mentions_at_once
        with suppress(Unconfirmed):
            posted = await self._sender.send(self._place, message, nonce)
        rest = message.called[at_once:]
        if posted and posted.lost_mentions and len(message.mentions) > 1:  # Alone, a bad one spoils no other.
            rest, at_once = message.called, 1
        self._rest = Event(MORE_MENTIONS, MoreMentions(players=list(rest), atOnce=at_once)) if rest else None
        return posted

    async def _admitted(self, card: Card) -> Message:
        """Take the message's turn and then word it, so that no picture is drawn for one that must wait."""
        await self._sender.admit(self._place)
        hall = self._to.channel.hall
        settings = await self._services.settings_of(hall)
        message = await self._services.wording.finish(
            card,
            hall,
            settings,
            self._place.platform,
            settings.language,
            self._to.chat,
            self._mentions_at_once,
        )
        return message.from_channel(card.data.get("channel", "")) if self._place.is_private else message


def _joint_nonce(notices: Sequence[QueuedNotice]) -> str:
    """One nonce for several notices.

    If others have joined since a crash it differs: better twice than never.
    """
    return digest(*(notice.nonce for notice in notices))[: len(notices[0].nonce)]


def _digest(cards: Sequence[Card]) -> Card:
    matches = dict.fromkeys(card.match for card in cards if card.match)
    buttons = [Button(match, "show", {"match": match}) for match in matches]
    muted = {player for card in cards for player in card.muted}
    lines: list[Text] = [card.summary for card in cards]
    # A summary may leave out the line that calls someone.
    told = set(pinged_in(lines))
    if left_out := [
        each for each in pinged_in(line for card in cards for line in card.lines) if each not in told
    ]:
        lines.append(Joined(["🔔", pinged(left_out)], " "))
    return Card(lines, title=msg("Catching up"), buttons=rows(buttons), muted=muted)
