"""What the page shows a player: whatever waits for them, and one match or the hall's menu.

Cards are drawn from spectators' views, as in chat. Only a board gets the player's own view.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from bots.dispatch.arrivals import arrive
from bots.dispatch.call import Call
from bots.dispatch.commands import Commands
from bots.dispatch.requests import Audience
from bots.dispatch.results import with_result_lines
from bots.gamekit.card_parts import deadline_line
from bots.gamekit.lookups import RUNNING
from bots.gamekit.news import match_card
from bots.gamekit.plugin import Games
from bots.gamekit.recaps import recapped
from bots.platforms.web.play.board_data import board_json
from bots.platforms.web.play.labels import labels
from bots.platforms.web.play.sessions import Visitor
from bots.platforms.web.play.shapes import CardJson, Row, Screen, card_json, spans_json
from bots.platforms.web.play.watching import Lobby, Marks, Subject, read_marks
from bots.presentation.cards import Button, Card
from bots.presentation.text import Text, When, Who, Words, chips, msg
from bots.presentation.wording import reader_in
from core.frozen import replace
from core.halls.state import hall_ref
from core.machines.chance import digest
from core.machines.machine import Ref, typed
from core.matches.match import match_ref
from core.matches.telling import stage_of
from core.matches.views import MatchView, is_seated
from core.players.state import member_ref
from core.store.reads import Listed
from core.tournaments.view import CupView

MOST_MATCHES, MOST_CUPS = 20, 5  # Those that wait for the player are listed first.


@dataclass(frozen=True)
class Look:
    """What one screen depends on. It is read before the screen is, so that no change falls between."""

    visitor: Visitor
    call: Call
    match: str  # "" for the hall's menu.
    matches: Sequence[Ref]
    cups: Sequence[Ref]
    balance: int
    marks: Marks

    @classmethod
    async def at(cls, visitor: Visitor, match: str) -> "Look":
        """A match that is not this hall's gives the menu."""
        services = visitor.app.services
        call = await arrive(services, visitor.request())
        hall, player = call.hall, call.player
        matches, cups, balance = await asyncio.gather(
            call.read(Listed(hall, RUNNING, player, limit=MOST_MATCHES)),
            call.read(Listed(hall, ["entered"], player, limit=MOST_CUPS)),
            call.balance(),
        )
        stored = await services.store.load(match_ref(match)) if match else None
        match = match if stored and stored.hall == hall else ""
        shown: Subject = match_ref(match) if match else Lobby(hall)
        subjects = [shown, hall_ref(hall), member_ref(hall, player), *matches, *cups]
        return cls(visitor, call, match, matches, cups, balance, await read_marks(services.store, subjects))

    @property
    def tag(self) -> str:
        marks = sorted(map(repr, self.marks.items()))
        return digest(self.match, self.balance, *marks)[:16]

    async def most_urgent(self) -> str:
        """The match that waits for the player and has the nearest deadline. A check-in comes before any."""
        if await self._check_ins():
            return ""
        return next((view["id"] for view in await self._views() if self.call.player in view["awaited"]), "")

    async def screen(self) -> Screen:
        call, board, stage = self.call, None, ""
        deadline: Text = ""
        reader = reader_in(call.settings, call.language_for(Audience.PRIVATE))
        call.command = call.services[Commands]["show" if self.match else "play"]
        if self.match:
            call.values = {"match": self.match}
            own_view = typed(MatchView, await call.match_view(self.match, as_player=True))
            view = await call.table_view(self.match)
            board, stage = await board_json(call, own_view, reader), stage_of(view["status"], view["round"])
            card = await _match_card(call, view)
            if view["deadline"] and call.player in view["awaited"]:
                deadline = deadline_line(view)
        else:
            menu = await call.services[Commands]["play"].run(call)
            assert isinstance(menu, Card)
            card = replace(menu, page="")
        others = [view for view in await self._views() if view["id"] != self.match]
        lines = {view["id"]: call.services[Games][view["game"]].card(view).summary for view in others}
        named = Card([Who(call.player), *lines.values()])
        words = await call.services.wording.words_for(named, call.hall, "", reader)

        def row(view: MatchView) -> Row:
            return Row(
                match=view["id"], line=spans_json(words.spans(lines[view["id"]])), deadline=view["deadline"]
            )

        return Screen(
            tag=self.tag,
            now=call.services.clock.now(),
            language=reader.language,
            words=labels(reader),
            player=words.plain(Who(call.player)),
            balance=words.plain(chips(self.balance)),
            match=self.match,
            stage=stage,
            card=await self._worded(replace(card, picture=None) if board else card, reader),
            board=board,
            deadline=spans_json(words.spans(deadline)),
            waiting=[row(view) for view in others if call.player in view["awaited"]],
            checkIns=[await self._worded(each, reader) for each in await self._check_ins()],
            running=[row(view) for view in others if call.player not in view["awaited"] and not self.match],
        )

    async def _views(self) -> list[MatchView]:
        views = await asyncio.gather(*(self.call.table_view(ref.id) for ref in self.matches))
        return sorted(views, key=lambda view: view["deadline"] or float("inf"))

    async def _check_ins(self) -> list[Card]:
        cups = [typed(CupView, view) for ref in self.cups if (view := await self.call.view(ref))]
        return [_check_in_card(cup) for cup in cups if _awaits_check_in(cup, self.call.player)]

    async def _worded(self, card: Card, reader: Words) -> CardJson:
        call = self.call
        message = await call.services.wording.finish(card, call.hall, call.settings, "", reader.language)
        return card_json(self.visitor.app, message)


async def _match_card(call: Call, view: MatchView) -> Card:
    """The match's card with its last round, which no message tells here."""
    card = await recapped(call.services, view, match_card(view, call.services[Games][view["game"]]))
    if view["status"] == "finished":
        people = [seat["addr"] for seat in view["players"] if seat["addr"] and not seat["bot"]]
        card = await with_result_lines(call.services, call.hall, view["id"], people, card)
    return card if view["channel"] or is_seated(view, call.player) else replace(card, buttons=())


def _awaits_check_in(cup: CupView, player: str) -> bool:
    is_due = any(each["addr"] == player and each["status"] == "entered" for each in cup["entrants"])
    return cup["phase"] == "checkin" and is_due


def _check_in_card(cup: CupView) -> Card:
    line = msg("🏆 {name}: check in before it starts, {when}.", name=cup["name"], when=When(cup["startAt"]))
    button = Button(msg("Check in"), "tournament checkin", {"tournament": cup["id"]}, style="primary")
    return Card([line], buttons=[[button]])
