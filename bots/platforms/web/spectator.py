"""The site's one way to the store. It finds only public halls, and gives only a spectator's views."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from aiohttp import web

from bots.dispatch.services import Services
from bots.features.tournaments.options import BOARDS
from bots.gamekit.news import match_card, match_page
from bots.gamekit.plugin import Games, Plugin
from bots.gamekit.recaps import recapped
from bots.presentation.cards import Card
from bots.presentation.text import Bold, Text, Words, msg
from bots.presentation.wording import named, reader_in
from core.engine.journal import Snapshot
from core.frozen import replace
from core.halls.settings import HallSettings
from core.machines.machine import Event, Fields, Ref, typed
from core.matches.match import match_ref
from core.matches.missing import MISSING
from core.matches.views import MatchView, is_running
from core.store.port import JournalRow, Stored
from core.store.reads import Listed, Marked
from core.tournaments.view import CupView

V = TypeVar("V", bound=Fields)
SERVICES = web.AppKey("services", Services)
ID = "[A-Za-z0-9-]{1,32}"
MOST_PAGES = 10_000


class PageError(Exception):
    """A request that gets an error page or, on a JSON route, a refusal `code`."""

    def __init__(self, status: int, code: str, text: Text) -> None:
        self.status = status
        self.code = code
        self.text = text


def query_number(request: web.Request, name: str, most: int = MOST_PAGES) -> int:
    """A whole number from the query string, such as a page; 1 if it is left out."""
    text = request.query.get(name, "1")
    if not re.fullmatch("[0-9]{1,9}", text) or not 1 <= int(text) <= most:
        raise PageError(
            400, "out_of_range", msg("{name} must be a whole number from 1 to {most}.", name=name, most=most)
        )
    return int(text)


@dataclass(frozen=True)
class Spectator:
    """A visitor's read-only access to one public hall."""

    services: Services
    hall: str
    settings: HallSettings

    @classmethod
    async def of(cls, request: web.Request, hall: str | None = None) -> "Spectator":
        """A spectator of this hall, or else of the one in the path. A private hall is not found."""
        services, hall = request.app[SERVICES], hall or request.match_info["hall"].lower()
        settings = await services.settings_of(hall)
        if not settings.public:
            raise web.HTTPNotFound
        return cls(services, hall, settings)

    @classmethod
    async def at(cls, request: web.Request, kind: str) -> tuple["Spectator", Stored]:
        """The machine whose id is in the path, and a spectator of its hall."""
        stored = await request.app[SERVICES].store.load(Ref(kind, request.match_info["id"].lower()))
        if stored is None:
            raise web.HTTPNotFound
        return await cls.of(request, stored.hall), stored

    @property
    def reader(self) -> Words:
        return reader_in(self.settings, self.settings.language)

    async def view(self, kind: type[V], ref: Ref) -> V | None:
        """A spectator's view of one of this hall's machines, if it exists.

        It bypasses the engine, whose views may first make up for an outage, which is a write.
        """
        stored = await self.services.store.load(ref)
        if stored is None or stored.hall != self.hall:
            return None
        codec = self.services.codec
        return typed(kind, codec.upgraded(codec.snapshot(stored), int(self.services.clock.now())).view(None))

    async def matches(
        self,
        boards: Sequence[str],
        size: int,
        page: int = 1,
        player: str = "",
        game: str | None = None,
        *,
        cups: bool = True,
    ) -> tuple[list[MatchView], bool]:
        """A page of matches, without the private ones, and whether another page follows.

        `cups` is whether tournaments' tables are among them.
        """
        query = Listed(self.hall, boards, player, game, by_people=not cups)
        views, more = await self._listed(MatchView, query, size, page)
        return [view for view in views if match_page(view)], more

    async def tournaments(
        self, size: int, page: int = 1, boards: Sequence[str] = BOARDS
    ) -> tuple[list[CupView], bool]:
        """A page of tournaments, and whether another page follows."""
        return await self._listed(CupView, Listed(self.hall, boards), size, page)

    def attempt_ending(self, view: MatchView, row: JournalRow) -> Text | None:
        """How the attempt that this entry ended turned out, if the match is a pot whose game can say."""
        game = self.services[Games][view["game"]]
        if MISSING in view or not game.is_pot(view) or game.spectating.attempt is None:
            return None
        return game.spectating.attempt(self.services.codec.entry(row).events, view)

    async def words(self, *cards: Card) -> Words:
        """The hall's wording, with the names of everyone on these cards."""
        together = Card(
            [text for card in cards for text in (card.title or "", card.brief or "", *card.lines)],
            data={"all": [card.data for card in cards]},
            names=[name for card in cards for name in card.names],
        )
        return await self.services.wording.words_for(together, self.hall, "", self.reader)

    async def named(self, data: V) -> V:
        """The same data, with a `name` beside each `addr`."""
        shown: V = named(data, await self.words(Card([], data=data)))
        return shown

    async def _listed(self, kind: type[V], query: Listed, size: int, page: int) -> tuple[list[V], bool]:
        refs = await self.services.store.read(replace(query, offset=(page - 1) * size, limit=size + 1))
        views = [await self.view(kind, ref) for ref in refs[:size]]
        return [view for view in views if view], len(refs) > size


def match_title(view: MatchView, game: Plugin) -> Text:
    """What a match's game is called, in its mode."""
    return game.spectating.title(view) if game.spectating.title else game.title


async def public_tournament(request: web.Request) -> tuple[Spectator, CupView]:
    """The tournament whose id is in the path, and a spectator of its hall."""
    spectator, stored = await Spectator.at(request, "tournament")
    return spectator, typed(CupView, spectator.services.codec.snapshot(stored).view(None))


@dataclass(frozen=True)
class PublicMatch:
    """A match that anyone may see."""

    spectator: Spectator
    snapshot: Snapshot
    view: MatchView
    game: Plugin

    @classmethod
    async def at(cls, request: web.Request) -> "PublicMatch":
        spectator, stored = await Spectator.at(request, "match")
        snapshot = spectator.services.codec.snapshot(stored)
        view = typed(MatchView, snapshot.view(None))
        if not match_page(view):
            raise web.HTTPNotFound
        return cls(spectator, snapshot, view, spectator.services[Games][view["game"]])

    @property
    def rounds(self) -> int:
        return max(0, self.game.rounds_played(self.view))

    @property
    def is_paused(self) -> bool:
        return bool(self.snapshot.state.seating.is_paused)

    @property
    def is_pot(self) -> bool:
        return MISSING not in self.view and self.game.is_pot(self.view)

    def round_name(self, number: int) -> Text:
        return msg("Attempt {number}", number=number) if self.is_pot else self.game.round_name(number)

    async def card(self, *, tells_last_round: bool = True) -> Card:
        """The match as it stands, with no prompts to players.

        Its title becomes its first line, since that changes with every move and a page keeps its name.
        """
        card, own = match_card(self.view, self.game), self.game.spectating.card
        if own:
            watched = own(self.view)
            card = replace(card, title=watched.title, lines=watched.lines, brief=card.summary)
        if tells_last_round:
            card = await recapped(self.spectator.services, self.view, card)
        heading = [Bold(card.title)] if card.title else []
        return replace(card, title=None, lines=[*heading, *card.lines], brief=card.summary)

    async def attempts(self, numbers: range) -> dict[int, Text]:
        """How each of these attempts ended, if this is a pot."""
        if not self.is_pot:
            return {}
        query = Marked(match_ref(self.view["id"]), numbers.start, len(numbers))
        rows = await self.spectator.services.store.read(query)
        endings = {row.mark or 0: self.spectator.attempt_ending(self.view, row) for row in rows}
        return {number: ending for number, ending in endings.items() if ending and number in numbers}

    def ends_at(self, turn: int) -> bool:
        """Whether this round's replay has one more step, for the result."""
        return (
            turn == self.rounds
            and not is_running(self.view)
            and bool(self.game.replay_steps or self.game.replay)
        )

    def turn(self, request: web.Request) -> int:
        """The turn that the path names, if it has been played."""
        asked = int(request.match_info["turn"])
        if not 1 <= asked <= self.rounds:
            raise PageError(404, "turn_not_resolved", msg("That turn has not been played."))
        return asked

    async def steps(self, turn: int) -> list[Card]:
        """A past round as cards, one for each step of its replay."""
        [events], game = await self._events(turn, turn), self.game
        if game.replay_steps:
            cards = list(game.replay_steps(events, self.view, turn))
        else:
            cards = [game.replay(events, self.view, turn) if game.replay else game.card(self.view)]
        if self.ends_at(turn):
            cards.append(await self.card(tells_last_round=False))
        return [replace(card, data={"match": self.view, "round": card.data}) for card in cards]

    async def records(self, first: int, last: int) -> list[Fields]:
        """These past rounds as JSON, in the game's own shape."""
        found = await self._events(first, last)
        return [{"turn": turn, **self._record(events, turn)} for turn, events in enumerate(found, first)]

    def _record(self, events: Sequence[Event], turn: int) -> Fields:
        if self.game.round_record:
            return self.game.round_record(events, self.view, turn)
        if self.game.replay:
            return self.game.replay(events, self.view, turn).data
        return {"events": [{"name": event.name, **event.data} for event in events]}

    async def _events(self, first: int, last: int) -> list[Sequence[Event]]:
        """For each of these rounds, the events of the move that ended it. One move may end several."""
        services, turns = self.spectator.services, range(first, last + 1)
        rows = await services.store.read(Marked(match_ref(self.view["id"]), first, len(turns)))
        marked = [(row.mark or 0, services.codec.entry(row).events) for row in rows]
        return [next(events for mark, events in marked if mark >= turn) for turn in turns]
