"""Delivers the oldest of a channel's notices: a card posted or edited, news, or a digest of news."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from bots.dispatch.platform import CannotEdit, MessageGone, Posted, Sender, Unconfirmed
from bots.dispatch.services import Services
from bots.features.tournaments.cards import (
    LINES_PER_MESSAGE,
    headed,
    invitation,
    lines_in,
    tournament_card,
    tournament_news,
)
from bots.gamekit.news import hall_news, match_card, match_news, nudge_card, pinged
from bots.presentation.cards import Button, Card, rows
from bots.presentation.messages import Message
from bots.presentation.text import Joined, Text, msg, pinged_in
from core.machines.chance import digest
from core.machines.machine import Event, Ref, View
from core.matches.match import match_ref
from core.players.member import member_ref
from core.store.directory import Channel
from core.store.reads import ChatAt, LiveCard, Names, PostedCard, QueuedNotice
from core.store.writes import Shown

DIGEST_FROM = 4
DIGEST_SIZE = 10
# What a first card becomes if it may not have arrived: one line and its main buttons, so that play can start.
STAND_IN = "stand_in"
MORE_MENTIONS = "more_mentions"  # What a call becomes while it has yet to notify some of its `players`.


@dataclass(frozen=True, slots=True)
class Delivered:
    """Where a live card was left, and the `rest` of a call that one message could not bring to everyone."""

    shown: Shown | None = None
    rest: Event | None = None


class Delivery:
    """One message to one channel. `notices` are those that it stands for, whether it succeeds or fails."""

    def __init__(self, services: Services, sender: Sender, channel: Channel) -> None:
        self.notices: Sequence[QueuedNotice] = ()
        self._services = services
        self._sender = sender
        self._channel = channel
        self._chat = None if channel.place.is_private else channel.place.chat
        self._mentions_at_once = sender.mentions_at_once
        self._rest: Event | None = None

    async def oldest(self, backlog: Sequence[QueuedNotice]) -> Delivered:
        first = backlog[0]
        self.notices = [first]
        if first.event is None:
            self.notices = [notice for notice in backlog if notice.event is None and notice.ref == first.ref]
            return Delivered(await self._card(self.notices), self._rest)
        # What failed together goes together again, so that its nonce is the same.
        news = [each for each in backlog if each.event and first.attempts in (0, each.attempts)]
        if first.event.name == MORE_MENTIONS:
            await self._more_mentions(backlog)
        elif first.event.name == STAND_IN:
            await self._stand_in(backlog)
        elif first.ref.kind == "tournament":
            await self._tournament_news(news)
        elif _is_nudge(first):
            await self._nudges(news)
        else:
            await self._other_news(news)
        return Delivered(rest=self._rest)

    async def _other_news(self, backlog: Sequence[QueuedNotice]) -> None:
        news = [each for each in backlog if not _is_nudge(each) and each.ref.kind != "tournament"][
            :DIGEST_SIZE
        ]
        if self._sender.merges_news and len(news) >= DIGEST_FROM:
            cards = [card for notice in news if (card := await self._news(notice))]
            if len(cards) >= DIGEST_FROM:
                self.notices = news
                await self._send(_digest(cards), _joint_nonce(news))
                return
        if card := await self._news(news[0]):
            await self._send(card, news[0].nonce)

    async def _more_mentions(self, backlog: Sequence[QueuedNotice]) -> None:
        first = backlog[0]
        assert first.event is not None
        self.notices = [each for each in backlog if each.event == first.event]
        line = msg(
            "🔔 {players}: the call above is for you too.", players=pinged(first.event.data["players"])
        )
        self._mentions_at_once = first.event.data["atOnce"]
        is_cup = first.ref.kind == "tournament"
        await self._send(headed(line, await self._view(first.ref)) if is_cup else Card([line]), first.nonce)

    async def _stand_in(self, backlog: Sequence[QueuedNotice]) -> None:
        first = backlog[0]
        self.notices = [each for each in backlog if (each.ref, each.event) == (first.ref, first.event)]
        card = await self._live_card(first.ref)
        if card.live:
            await self._send(Card([card.summary], buttons=card.buttons[:1], data=card.data), first.nonce)

    async def _live_card(self, ref: Ref) -> Card:
        view, games = await self._view(ref), self._services.games
        return (
            tournament_card(view, games)
            if ref.kind == "tournament"
            else match_card(view, games[view["game"]])
        )

    async def _card(self, burst: Sequence[QueuedNotice]) -> Shown | None:
        ref, place = burst[0].ref, self._channel.place
        card = await self._live_card(ref)
        view = card.data
        posted = await self._services.store.read(LiveCard(ref, self._channel.id))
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
            if posted.rev >= view["rev"]:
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
                return Shown(
                    ref, PostedCard(edited.id, view["rev"], edited.has_picture) if card.live else None
                )
        shown = Shown(ref, None)
        if card.live:
            sent = await self._send(card, burst[0].nonce)
            if sent is None:  # Its id is not known, so the next move posts another.
                self._rest = None if posted else Event(STAND_IN)
                return None
            shown = Shown(ref, PostedCard(sent.id, view["rev"], sent.has_picture), posted=True)
        if posted:
            await self._sender.remove(place, posted.message)
        return shown

    async def _news(self, notice: QueuedNotice) -> Card | None:
        assert notice.event is not None
        if notice.ref.kind != "match":
            return hall_news(notice.event)
        view = await self._view(notice.ref)
        card = match_news(notice.event, view, self._services.games[view["game"]])
        return (
            replace(card, muted=await self._not_called_here(notice.event.data.get("players", ())))
            if card
            else None
        )

    async def _tournament_news(self, backlog: Sequence[QueuedNotice]) -> None:
        """As many of one tournament's next notices as make one message."""
        notices: list[QueuedNotice] = []
        events: list[Event] = []
        for notice in backlog:
            if notice.event and notice.ref == backlog[0].ref:
                is_full = sum(map(lines_in, [*events, notice.event])) > LINES_PER_MESSAGE
                if events and is_full:
                    break
                notices.append(notice)
                events.append(notice.event)
        self.notices = notices
        view, games = await self._view(backlog[0].ref), self._services.games
        if events[0].name == "opened":
            chat = await self._services.store.read(ChatAt(self._channel.place))
            settings = await self._services.settings_of(self._channel.hall, chat.key if chat else "")
            card = invitation(view, settings.cup_role, games)
        else:
            card = tournament_news(events, view, games)
        if card:
            await self._send(card, _joint_nonce(notices))

    async def _nudges(self, backlog: Sequence[QueuedNotice]) -> None:
        """All of the first one's kind go in one message."""
        first = backlog[0].event
        assert first is not None
        alike = [
            (notice, notice.event)
            for notice in backlog
            if notice.event and notice.event.name == first.name and _is_nudge(notice)
        ][:DIGEST_SIZE]
        self.notices, events = [notice for notice, _ in alike], [event for _, event in alike]
        players = {event.data["player"] for event in events}
        names = await self._services.store.read(
            Names(self._channel.hall, players, self._sender.platform, self._chat)
        )
        # In a paired hall, each chat calls only its own people.
        events = [event for event in events if (who := names.get(event.data["player"])) and who.account]
        views = {
            match: await self._view(match_ref(match)) for event in events for match in event.data["rounds"]
        }
        if card := nudge_card(events, views, self._services.games):
            await self._send(card, _joint_nonce(self.notices), next(iter(views.values()))["channel"])

    async def _not_called_here(self, players: Sequence[str]) -> list[str]:
        members = await asyncio.gather(
            *(self._view(member_ref(self._channel.hall, each)) for each in players)
        )
        return [member["addr"] for member in members if member["notify"] != "channel"]

    async def _view(self, ref: Ref) -> View:
        view = await self._services.engine.view(self._channel.hall, ref)
        assert view is not None
        return view

    async def _send(self, card: Card, nonce: str, home: str | None = None) -> Posted | None:
        """None if it is not known to have arrived, though it most likely has."""
        message = await self._admitted(card, home)
        posted, at_once = None, self._mentions_at_once
        with suppress(Unconfirmed):
            posted = await self._sender.send(self._channel.place, message, nonce)
        rest = message.called[at_once:]
        if posted and posted.lost_mentions and len(message.mentions) > 1:  # Alone, a bad one spoils no other.
            rest, at_once = message.called, 1
        self._rest = Event(MORE_MENTIONS, {"players": list(rest), "atOnce": at_once}) if rest else None
        return posted

    async def _admitted(self, card: Card, home: str | None = None) -> Message:
        """The budget comes first, so that no picture is drawn for a message that must wait."""
        await self._sender.admit(self._channel.place)
        hall, sender = self._channel.hall, self._sender
        settings = await self._services.settings_of(hall)
        message = await self._services.wording.finish(
            card, hall, settings, sender.platform, settings.language, self._chat, self._mentions_at_once
        )
        return (
            message.from_channel(home or card.data.get("channel", ""))
            if self._channel.place.is_private
            else message
        )


def _is_nudge(notice: QueuedNotice) -> bool:
    return notice.event is not None and "rounds" in notice.event.data


def _joint_nonce(notices: Sequence[QueuedNotice]) -> str:
    """If other notices have joined since a crash, this differs: better said twice than not at all."""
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
