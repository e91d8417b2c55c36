"""Delivers the oldest of a channel's notices: a card posted or edited, news, or a digest of news."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from bots.cards import Button, Card, rows
from bots.messages import Message
from bots.news import hall_news, match_card, match_news, nudge_card, pinged
from bots.outlets import CannotEdit, MessageGone, Outlet, Posted, Unconfirmed
from bots.services import Services
from bots.text import Joined, Text, msg, pinged_in
from bots.tournaments.cards import (
    LINES_PER_MESSAGE,
    headed,
    invitation,
    lines_in,
    tournament_card,
    tournament_news,
)
from core.chores import Shown
from core.directory import Channel
from core.fairness import digest
from core.games.match import match_ref
from core.machine import Event, Ref, View
from core.members import member_ref
from core.queries import ChatAt, LiveCard, Names, Owed, PostedCard

DIGEST_FROM = 4
DIGEST_SIZE = 10
MORE_MENTIONS = "more_mentions"  # What a call becomes while it has yet to notify some of its `players`.


@dataclass(frozen=True, slots=True)
class Delivered:
    """Where a live card was left, and the `rest` of a call that one message could not bring to everyone."""

    shown: Shown | None = None
    rest: Event | None = None


class Delivery:
    """One message to one channel. `notices` are those that it stands for, whether it succeeds or fails."""

    def __init__(self, services: Services, outlet: Outlet, channel: Channel) -> None:
        self.notices: Sequence[Owed] = ()
        self._services = services
        self._outlet = outlet
        self._channel = channel
        self._chat = None if channel.place.is_private else channel.place.chat
        self._unmentioned: Sequence[str] = ()

    async def oldest(self, backlog: Sequence[Owed]) -> Delivered:
        first = backlog[0]
        self.notices = [first]
        if first.event is None:
            self.notices = [notice for notice in backlog if notice.event is None and notice.ref == first.ref]
            return Delivered(await self._card(self.notices))
        # What failed together goes together again, so that its nonce is the same.
        news = [each for each in backlog if each.event and first.attempts in (0, each.attempts)]
        if first.event.name == MORE_MENTIONS:
            await self._more_mentions(backlog)
        elif first.ref.kind == "tournament":
            await self._tournament_news(news)
        elif _is_nudge(first):
            await self._nudges(news)
        else:
            await self._other_news(news)
        players = list(self._unmentioned)
        return Delivered(rest=Event(MORE_MENTIONS, {"players": players}) if players else None)

    async def _other_news(self, backlog: Sequence[Owed]) -> None:
        news = [each for each in backlog if not _is_nudge(each) and each.ref.kind != "tournament"][
            :DIGEST_SIZE
        ]
        if self._outlet.merges_news and len(news) >= DIGEST_FROM:
            cards = [card for notice in news if (card := await self._news(notice))]
            if len(cards) >= DIGEST_FROM:
                self.notices = news
                await self._send(_digest(cards), _joint_nonce(news))
                return
        if card := await self._news(news[0]):
            await self._send(card, news[0].nonce)

    async def _more_mentions(self, backlog: Sequence[Owed]) -> None:
        first = backlog[0]
        assert first.event is not None
        self.notices = [each for each in backlog if each.event == first.event]
        line = msg(
            "🔔 {players}: the call above is for you too.", players=pinged(first.event.data["players"])
        )
        is_cup = first.ref.kind == "tournament"
        await self._send(headed(line, await self._view(first.ref)) if is_cup else Card([line]), first.nonce)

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
            try:
                edited = await self._outlet.edit(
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
                return None
            shown = Shown(ref, PostedCard(sent.id, view["rev"], sent.has_picture), posted=True)
        if posted:
            await self._outlet.remove(place, posted.message)
        return shown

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

    async def _tournament_news(self, backlog: Sequence[Owed]) -> None:
        """As many of one tournament's next notices as make one message."""
        notices: list[Owed] = []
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

    async def _nudges(self, backlog: Sequence[Owed]) -> None:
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
            Names(self._channel.hall, players, self._outlet.platform, self._chat)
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
        self._unmentioned = message.unmentioned
        with suppress(Unconfirmed):
            return await self._outlet.send(self._channel.place, message, nonce)
        return None

    async def _admitted(self, card: Card, home: str | None = None) -> Message:
        """The budget comes first, so that no picture is drawn for a message that must wait."""
        await self._outlet.admit(self._channel.place)
        hall, outlet = self._channel.hall, self._outlet
        settings = await self._services.settings_of(hall)
        message = await self._services.wording.finish(
            card, hall, settings, outlet.platform, settings.language, self._chat, outlet.mentions_at_once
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
    lines: list[Text] = [card.summary for card in cards]
    # A summary may leave out the line that calls someone.
    told = set(pinged_in(lines))
    if left_out := [
        each for each in pinged_in(line for card in cards for line in card.lines) if each not in told
    ]:
        lines.append(Joined(["🔔", pinged(left_out)], " "))
    return Card(lines, title=msg("Catching up"), buttons=rows(buttons), muted=muted)
