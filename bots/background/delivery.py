"""Delivers the oldest of a channel's notices: a card posted or edited, news, or a digest of news."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TypedDict

from bots.dispatch.board_button import with_board_button
from bots.dispatch.feature import Features
from bots.dispatch.notices import Destination, News, Plan
from bots.dispatch.sending import CannotEdit, MessageGone, Posted, Sender, Unconfirmed
from bots.dispatch.services import Services
from bots.presentation.cards import Button, Card, rows
from bots.presentation.messages import Message
from bots.presentation.text import Joined, Text, msg, pinged, pinged_in
from core.frozen import frozen, replace
from core.machines.chance import digest
from core.machines.machine import Event
from core.matches.match import match_ref
from core.matches.telling import CALL_AFTER_SECONDS
from core.store.directory import Channel
from core.store.reads import LateEdit, LiveCard, PostedCall, PostedCard, QueuedNotice
from core.store.writes import PutOff, Shown

DIGEST_FROM = 4
DIGEST_SIZE = 10
# What a first card becomes if it may not have arrived: one line and its main buttons, so that play can start.
STAND_IN = ":stand_in"
# What a call becomes while it has yet to notify some of its players. The colons keep both from any game's.
MORE_MENTIONS = ":more_mentions"
LEFTOVERS = (STAND_IN, MORE_MENTIONS)  # Of a delivery. They are never news.


class MoreMentions(TypedDict):
    players: list[str]
    atOnce: int


@frozen
class Delivered:
    """Where a live card was left, and the `rest` of what one message could not do, or what is put off."""

    shown: Shown | None = None
    rest: Event | None = None
    put_off: PutOff | None = None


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
        self._put_off: PutOff | None = None
        self._shown: Shown | None = None

    async def oldest(self, backlog: Sequence[QueuedNotice]) -> Delivered:
        first = backlog[0]
        redraws = [each for each in backlog if each.event is None and each.ref == first.ref]
        if first.event and first.event.name == MORE_MENTIONS:
            self.notices = [each for each in backlog if each.event == first.event]
            await self._more_mentions(first, first.event.read(MoreMentions))
        elif first.event and first.event.name == STAND_IN:
            self.notices = [each for each in backlog if (each.ref, each.event) == (first.ref, first.event)]
            await self._stand_in(first)
        elif first.event is None or (redraws and await self._follows_its_card(first)):
            self.notices = redraws
            self._shown = await self._card(redraws)
        else:
            self.notices = [first]
            news = [each for each in backlog if each.event and each.event.name not in LEFTOVERS]
            # What failed together goes together again, so that its nonce is the same.
            await self._news([each for each in news if first.attempts in (0, each.attempts)])
        return Delivered(self._shown, self._rest, self._put_off)

    async def _follows_its_card(self, notice: QueuedNotice) -> bool:
        """Whether this is a call that waits for its match's card, so that players have had time to see
        that.
        """
        about = notice.about or {}
        if "stage" not in about or (await self._to.settings()).chatter == "full":
            return False
        return about["later"] or not await self._services.store.read(
            LiveCard(notice.ref, self._to.channel.id)
        )

    async def _card(self, burst: Sequence[QueuedNotice]) -> Shown | None:
        """Edit the live card, or post it if it has none, is buried or cannot be edited."""
        ref, place = burst[0].ref, self._place
        card = await self._features.live_cards[ref.kind](self._to, ref)
        rev, noted = card.data["rev"], await self._services.store.read(LiveCard(ref, self._to.channel.id))
        posted = _after_late_edits(noted, burst)
        had_picture, is_gone = posted is not None and posted.has_picture, False
        # The ending goes out as news, so one line is enough in the card's place.
        if not (card.live or card.stays):
            card = replace(
                card,
                lines=[card.summary],
                title=None,
                buttons=(),
                picture=card.picture if had_picture else None,
            )
        if posted:
            posted = await self._without_answered_calls(posted, card)
        if posted and not await self._should_surface(burst, card, posted):
            if posted.rev >= rev:
                return None
            try:
                edited = await self._sender.edit(
                    place, posted.message, await self._admitted(card), had_picture=had_picture
                )
            except (CannotEdit, MessageGone) as error:
                is_gone = not isinstance(error, CannotEdit)
            else:
                kept = replace(posted, message=edited.id, rev=rev, has_picture=edited.has_picture)
                return Shown(ref, kept if card.live else None, posted=noted is None)
        shown = Shown(ref, None)
        if card.stays and not card.live and self._owes_result(burst, card, posted):
            await self._send(card, burst[0].nonce)
        elif card.live:
            sent = await self._send(card, burst[0].nonce)
            if sent is None:  # Its id is not known, so the next move posts another.
                self._rest = None if posted and not is_gone else Event(STAND_IN)
                return None
            old = posted or PostedCard("", 0, False)
            shown = Shown(
                ref, replace(old, message=sent.id, rev=rev, has_picture=sent.has_picture), posted=True
            )
        if posted and not is_gone:
            await self._sender.remove(place, posted.message)
        return shown

    def _owes_result(self, burst: Sequence[QueuedNotice], card: Card, posted: PostedCard | None) -> bool:
        """Whether a result that only its card tells has yet to be shown in the match's own channel."""
        is_last = any((each.about or {}).get("ends") for each in burst)
        return (is_last or posted is not None) and card.data.get("channel") == self._to.channel.id

    async def _should_surface(self, burst: Sequence[QueuedNotice], card: Card, posted: PostedCard) -> bool:
        """Whether a card is buried and needs a move.

        One with a `stage` first gives its players time to act.
        """
        asking = [notice for notice in burst if notice.surface]
        if asking and (waited := asking[-1].about):
            asking = asking if waited["stage"] == card.stage else []
        if not (card.live and asking):
            return False
        if card.stage and not asking[-1].about:
            self._put_off = PutOff(
                int(self._services.clock.now()) + CALL_AFTER_SECONDS, {"stage": card.stage}
            )
            return False
        return await self._sender.is_buried(self._place, posted.message)

    async def _without_answered_calls(self, posted: PostedCard, card: Card) -> PostedCard:
        standing = []
        for call in posted.calls:
            is_awaited = card.awaits is None or not set(card.awaits).isdisjoint(call.players)
            if card.live and call.stage == card.stage and is_awaited:
                standing.append(call)
            else:
                await self._sender.remove(self._place, call.message)
        return replace(posted, calls=tuple(standing))

    async def _keep_call(self, card: Card, sent: Posted) -> None:
        """Note a call beside its match's card, in place of any earlier one to the same players."""
        ref = match_ref(card.match or "")
        if posted := await self._services.store.read(LiveCard(ref, self._to.channel.id)):
            new = PostedCall(sent.id, card.stage, tuple(pinged_in(card.lines)))
            replaced = [call for call in posted.calls if set(call.players) <= set(new.players)]
            for call in replaced:
                if call.message != sent.id:
                    await self._sender.remove(self._place, call.message)
            calls = (*(call for call in posted.calls if call not in replaced), new)
            self._shown = Shown(ref, replace(posted, calls=calls))

    async def _news(self, waiting: Sequence[QueuedNotice]) -> None:
        first = waiting[0]
        news = self._kind_of(first)
        if plan := await self._plan(first):
            if plan.card:
                await self._send(plan.card, first.nonce)
            self._put_off = plan.put_off
            return
        if news.together:
            alike = news.together([each for each in waiting if self._kind_of(each) is news])
            self.notices = [first, *await self._unplanned(alike[1:])]
            if card := await self._news_card(self.notices):
                await self._send(card, _joint_nonce(self.notices))
            return
        singles = [each for each in waiting if not self._kind_of(each).together][:DIGEST_SIZE]
        if self._sender.platform.merges_news and len(singles) >= DIGEST_FROM:
            singles = [first, *await self._unplanned(singles[1:])]
            cards = [card for notice in singles if (card := await self._news_card([notice]))]
            if len(cards) >= DIGEST_FROM:
                self.notices = singles
                await self._send(_digest(cards), _joint_nonce(singles))
                return
        if card := await self._news_card([first]):
            await self._send(card, first.nonce)

    async def _plan(self, notice: QueuedNotice) -> Plan | None:
        news = self._kind_of(notice)
        return await news.plan(self._to, notice) if news.plan else None

    async def _unplanned(self, notices: Sequence[QueuedNotice]) -> list[QueuedNotice]:
        return [each for each in notices if await self._plan(each) is None]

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
        if posted and card.stage and not card.live:
            await self._keep_call(card, posted)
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
        channel = card.data.get("channel", "") if self._place.is_private else self._to.channel.id
        message = await self._services.wording.finish(
            with_board_button(self._services, card, self._place.platform, channel),
            hall,
            settings,
            self._place.platform,
            settings.language,
            self._to.chat,
            self._mentions_at_once,
            shows_data=self._sender.platform.shows_data,
        )
        return message.from_channel(channel) if self._place.is_private else message


def _after_late_edits(posted: PostedCard | None, burst: Sequence[QueuedNotice]) -> PostedCard | None:
    """The posted card, as of no revision if an edit may have covered it, even after its match ended."""
    for notice in burst:
        edit: LateEdit | None = (notice.about or {}).get("lateEdit")
        if edit and (posted is None or posted.message == edit["message"]):
            return replace(posted or PostedCard(edit["message"], 0, edit["hasPicture"]), rev=0)
    return posted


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
