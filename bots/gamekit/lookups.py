"""The option that names a match of the caller's hall, and where to look for one that was not named."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from bots.dispatch.call import Call
from bots.dispatch.options import Option
from bots.dispatch.player_option import PICKER_SIZE
from bots.gamekit.plugin import Games
from bots.presentation.text import Sentence, Text, msg
from core.machines.ids import looks_like_match_id
from core.machines.refusals import Refusal
from core.matches.match import match_ref
from core.matches.views import MatchView, is_seated
from core.store.reads import Listed

RUNNING = ("open", "live")


@dataclass(frozen=True)
class Scope:
    """One place to look for a match that was not named.

    It may be narrowed to the caller's matches (`mine`), this channel's (`here`), the `latest` one, or those
    whose view passes `where` for the caller.
    """

    boards: Sequence[str] = RUNNING
    mine: bool = False
    here: bool = False
    latest: bool = False
    where: Callable[[Any, str], bool] | None = None


def has_room(view: MatchView, player: str) -> bool:
    """Whether a table has a free seat that this player could take."""
    return not is_seated(view, player) and sum(bool(seat["addr"]) for seat in view["players"]) < view["seats"]


ANY = (Scope(here=True), Scope())
MINE = (Scope(mine=True, here=True), Scope(mine=True), *ANY)
JOINABLE = (Scope(("open",), here=True, where=has_room), Scope(("open",), where=has_room), *MINE)
LAST_PLAYED, LAST_ENDED = Scope(("ended",), mine=True, latest=True), Scope(("ended",), latest=True)
CURRENT = (*MINE, LAST_PLAYED, LAST_ENDED)
RECENT = (*MINE[:2], LAST_PLAYED, *ANY, LAST_ENDED)


@dataclass(frozen=True)
class Match(Option):
    """An option that names a match by its id.

    Left out, it is the one match in the first of `scopes` that has any.
    """

    name: str = "match"
    description: Sentence = field(default_factory=lambda: msg("The match's id, if more than one fits"))
    game: str | None = None
    scopes: Sequence[Scope] = MINE

    completes = True

    def fits(self, word: str) -> bool:
        return not word.isdecimal()  # `/replay 3` names a turn.

    def recognises(self, text: str) -> bool:
        return looks_like_match_id(text)

    async def read(self, text: str, call: Call) -> str:
        match = text.removeprefix("#").lower()
        if self.game and await call.services.engine.rules_of(call.hall, match_ref(match)) != self.game:
            raise Refusal("no_such_match", id=match)
        return match

    async def missing(self, call: Call) -> str:
        for scope in self.scopes:
            found = await self._within(scope, call)
            if len(found) > 1:
                raise Refusal("ambiguous_match", matches=found)
            if found:
                return found[0]
        raise Refusal("no_such_match", "none")

    async def suggestions(self, call: Call) -> Sequence[tuple[Text, str]]:
        matches: dict[str, None] = {}
        for scope in self.scopes:
            matches |= dict.fromkeys(await self._within(scope, call))
        views = [await call.table_view(match) for match in list(matches)[: 2 * PICKER_SIZE]]
        return [(call.services[Games][view["game"]].card(view).summary, view["id"]) for view in views]

    async def _within(self, scope: Scope, call: Call) -> list[str]:
        player, channel = call.player if scope.mine else "", call.visit.channel if scope.here else None
        limit = 1 if scope.latest else 2 * PICKER_SIZE
        found = [
            ref.id
            for ref in await call.read(
                Listed(call.hall, scope.boards, player, self.game, channel, limit=limit)
            )
        ]
        if scope.where:
            found = [match for match in found if scope.where(await call.match_view(match), call.player)]
        return found[:PICKER_SIZE]
