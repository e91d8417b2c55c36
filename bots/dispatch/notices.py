"""How a feature turns its notices into cards, at the moment that they are delivered."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from bots.dispatch.services import Services
from bots.presentation.cards import Card
from core.halls.settings import HallSettings
from core.machines.machine import Event, Ref, View
from core.store.directory import Channel
from core.store.reads import ChatAt, QueuedNotice
from core.store.writes import PutOff


@dataclass
class Destination:
    """The channel that a notice is being delivered to."""

    services: Services
    channel: Channel
    _settings: HallSettings | None = None

    @property
    def chat(self) -> str | None:
        """The platform's id for its server or group. None for a private chat."""
        return None if self.channel.place.is_private else self.channel.place.chat

    async def view(self, ref: Ref) -> View:
        """A machine of its hall, as it is now."""
        view = await self.services.engine.view(self.channel.hall, ref)
        assert view is not None
        return view

    async def settings(self) -> HallSettings:
        """The hall settings in force in its chat."""
        if self._settings is None:
            hall = await self.services.hall_view(self.channel.hall)
            chat = await self.services.store.read(ChatAt(self.channel.place)) if hall["chats"] else None
            self._settings = HallSettings.of(hall, chat.key if chat else "")
        return self._settings


@dataclass(frozen=True)
class Plan:
    """What to do about one notice: post a `card`, look at it again later, both or neither."""

    card: Card | None = None
    put_off: PutOff | None = None


LiveCardMaker: TypeAlias = Callable[[Destination, Ref], Awaitable[Card]]


@dataclass(frozen=True)
class News:
    """Words the announcements of one `kind` of machine: those named in `events`, or else all the rest.

    `card` returns None for news that is no longer worth telling. It gets one event, which may become a line
    of a digest, unless `together` picks from the waiting notices several to make one message, oldest first.
    `plan` is asked first, and may put a notice off or tell it otherwise. With None, it is left to `card`.
    """

    kind: str
    card: Callable[[Destination, Ref, Sequence[Event]], Awaitable[Card | None]]
    events: Collection[str] = ()
    together: Callable[[Sequence[QueuedNotice]], Sequence[QueuedNotice]] | None = None
    plan: Callable[[Destination, QueuedNotice], Awaitable[Plan | None]] | None = None

    @classmethod
    def task(
        cls, kind: str, event: str, do: Callable[[Destination, QueuedNotice], Awaitable[None]]
    ) -> "News":
        """Carry out notices that are no messages. They need a channel of their own, and may be repeated."""

        async def plan(to: Destination, notice: QueuedNotice) -> Plan:
            await do(to, notice)
            return Plan()

        async def card(to: Destination, ref: Ref, events: Sequence[Event]) -> None:
            return None

        return cls(kind, card, [event], plan=plan)

    @classmethod
    def plain(cls, kind: str, cards: Mapping[str, Callable[[Event], Card]]) -> "News":
        """Word announcements that need nothing but their event, by its name."""

        async def card(to: Destination, ref: Ref, events: Sequence[Event]) -> Card:
            return cards[events[0].name](events[0])

        return cls(kind, card, cards.keys())
