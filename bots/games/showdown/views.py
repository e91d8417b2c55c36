"""Where Showdown's commands and cards get a match's views and played turns, with their types."""

from collections.abc import Sequence

from bots.api import Call, Event, find_matches, typed
from core.games.showdown.events import TurnResolved
from core.games.showdown.records import filled_in
from core.games.showdown.sheets import Street
from core.games.showdown.views import FightView


async def fight_view(call: Call, match: str, *, as_player: bool = False) -> FightView:
    """A spectator's view, or the caller's own, which belongs only in private answers."""
    return typed(FightView, await call.match_view(match, as_player=as_player))


async def find_fights(
    call: Call, boards: Sequence[str], player: str, limit: int, page: int = 1
) -> list[FightView]:
    """Spectators' views of this hall's showdowns: one player's, or everyone's if `player` is empty."""
    found = await find_matches(call, "showdown", boards, player=player, limit=limit, page=page)
    return [typed(FightView, view) for view in found]


def resolved_turn(event: Event) -> TurnResolved:
    """The data of a `resolved` event, with every field in every entry of its log."""
    resolved = event.read(TurnResolved)
    return {**resolved, "record": filled_in(resolved["record"])}


def last_turn(view: FightView) -> TurnResolved:
    """The turn that a fight played last, ending with the fighters as they are now."""
    assert view["lastTurn"] is not None
    sheets = Street.from_view(view).sheets
    return {"record": view["lastTurn"], "end": [sheet.view() for sheet in sheets], "ground": view["ground"]}
