"""Delivers the oldest of a channel's notices: a card posted or edited, news, or a digest of news."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from bots.cards import Button, Card, rows
from bots.messages import Message
from bots.news import hall_news, match_card, match_news, nudge_card
from bots.outlets import ChatMoved, MessageGone, Outlet, RetryLater, Unavailable, Unreachable
from bots.services import Services
from bots.text import msg
from bots.tournaments.cards import LINES_PER_MESSAGE, invitation, lines_in, tournament_card, tournament_news
from core.chores import Shown
from core.directory import Channel
from core.fairness import digest
from core.games.match import match_ref
from core.machine import Event, Ref, View
from core.members import member_ref
from core.queries import ChatAt, LiveCard, Names, Owed, PostedCard

DIGEST_FROM = 4
DIGEST_SIZE = 10


class Delivery:
    def __init__(self, services: Services, outlet: Outlet, channel: Channel) -> None:
        self._services = services
        self._outlet = outlet
        self._channel = channel
        self._chat = None if channel.place.is_private else channel.place.chat

    async def oldest(self, backlog: Sequence[Owed]) -> tuple[Sequence[Owed], Shown | None]:
        """The notices that this has dealt with, and where it left a live card."""
        first = backlog[0]
        if first.event is None:
            burst = [notice for notice in backlog if notice.event is None and notice.ref == first.ref]
            return burst, await self._card(burst)
        if first.ref.kind == "tournament":
            return await self._tournament_news(backlog), None
        if _is_nudge(first):
            return await self._nudges(backlog), None
        news = [
            notice
            for notice in backlog
            if notice.event and not _is_nudge(notice) and notice.ref.kind != "tournament"
        ][:DIGEST_SIZE]
        # After a failure a notice goes alone, so that a bad one cannot take others down with it.
        if self._outlet.merges_news and len(news) >= DIGEST_FROM and not first.attempts:
            cards = [card for notice in news if (card := await self._news(notice))]
            if len(cards) >= DIGEST_FROM:
                await self._send(_digest(cards), _joint_nonce(news))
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
        view = await self._view(ref)
        posted = await self._services.store.read(LiveCard(ref, self._channel.id))
        had_picture = posted is not None and posted.has_picture
        games = self._services.games
        card = (
            tournament_card(view, games)
            if ref.kind == "tournament"
            else match_card(view, games[view["game"]])
        )
        if not card.live:  # The ending goes out as news, so one line is enough in the card's place.
            card = replace(
                card,
                lines=[card.summary],
                title=None,
                buttons=(),
                picture=card.picture if had_picture else None,
            )
        needs_move = card.live and any(notice.surface for notice in burst)
        if posted and not (needs_move and await self._outlet.is_buried(place, posted.message)):
            if posted.rev >= view["rev"]:
                return None
            with suppress(MessageGone):
                await self._outlet.edit(
                    place, posted.message, await self._admitted(card), had_picture=had_picture
                )
                edited = PostedCard(posted.message, view["rev"], had_picture or card.picture is not None)
                return Shown(ref, edited if card.live else None)
            posted = None
        if not card.live:
            return Shown(ref, None)
        message_id = await self._send(card, burst[0].nonce)
        if posted:
            await self.discard(posted)
        return Shown(ref, PostedCard(message_id, view["rev"], card.picture is not None), posted=True)

    async def _news(self, notice: Owed) -> Card | None:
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

    async def _tournament_news(self, backlog: Sequence[Owed]) -> Sequence[Owed]:
        """As many of one tournament's next notices as make one message."""
        notices: list[Owed] = []
        events: list[Event] = []
        for notice in backlog:
            if notice.event and notice.ref == backlog[0].ref:
                is_full = sum(map(lines_in, [*events, notice.event])) > LINES_PER_MESSAGE
                if events and (is_full or backlog[0].attempts):
                    break
                notices.append(notice)
                events.append(notice.event)
        view, games = await self._view(backlog[0].ref), self._services.games
        if events[0].name == "opened":
            chat = await self._services.store.read(ChatAt(self._channel.place))
            settings = await self._services.settings_of(self._channel.hall, chat.key if chat else "")
            card = invitation(view, settings.cup_role, games)
        else:
            card = tournament_news(events, view, games)
        if card:
            await self._send(card, _joint_nonce(notices))
        return notices

    async def _nudges(self, backlog: Sequence[Owed]) -> Sequence[Owed]:
        """All of the first one's kind go in one message."""
        first = backlog[0].event
        assert first is not None
        alike = [
            (notice, notice.event)
            for notice in backlog
            if notice.event and notice.event.name == first.name and _is_nudge(notice)
        ][:DIGEST_SIZE]
        notices, events = [notice for notice, _ in alike], [event for _, event in alike]
        players = {event.data["player"] for event in events}
        names = await self._services.store.read(
            Names(self._channel.hall, players, self._outlet.platform, self._chat)
        )
        # In a paired hall, each chat calls only its own people.
        events = [event for event in events if (who := names.get(event.data["player"])) and who.account]
        views = {
            match: await self._view(match_ref(match)) for event in events for match in event.data["rounds"]
        }
        if card := nudge_card(events, views, self._services.games):
            message = await self._admitted(card, next(iter(views.values()))["channel"])
            await self._outlet.send(self._channel.place, message, _joint_nonce(notices))
        return notices

    async def _not_called_here(self, players: Sequence[str]) -> list[str]:
        members = await asyncio.gather(
            *(self._view(member_ref(self._channel.hall, each)) for each in players)
        )
        return [member["addr"] for member in members if member["notify"] != "channel"]

    async def _view(self, ref: Ref) -> View:
        view = await self._services.engine.view(self._channel.hall, ref)
        assert view is not None
        return view

    async def _send(self, card: Card, nonce: str) -> str:
        return await self._outlet.send(self._channel.place, await self._admitted(card), nonce)

    async def _admitted(self, card: Card, home: str | None = None) -> Message:
        """The budget comes first, so that no picture is drawn for a message that must wait."""
        await self._outlet.admit(self._channel.place)
        hall = self._channel.hall
        settings = await self._services.settings_of(hall)
        message = await self._services.wording.finish(
            card, hall, settings, self._outlet.platform, settings.language, self._chat
        )
        return (
            message.from_channel(home or card.data.get("channel", ""))
            if self._channel.place.is_private
            else message
        )


def _is_nudge(notice: Owed) -> bool:
    return notice.event is not None and "rounds" in notice.event.data


def _joint_nonce(notices: Sequence[Owed]) -> str:
    """If other notices have joined since a crash, this differs: better said twice than not at all."""
    return digest(*(notice.nonce for notice in notices))[: len(notices[0].nonce)]


def _digest(cards: Sequence[Card]) -> Card:
    matches = dict.fromkeys(card.match for card in cards if card.match)
    buttons = [Button(match, "show", {"match": match}) for match in matches]
    muted = {player for card in cards for player in card.muted}
    return Card(
        [card.summary for card in cards], title=msg("Catching up"), buttons=rows(buttons), muted=muted
    )
