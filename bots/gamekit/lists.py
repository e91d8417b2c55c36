"""Lists of matches, a line and a button for each."""

from collections.abc import Sequence

from bots.dispatch.call import Call
from bots.gamekit.plugin import Games
from bots.presentation.cards import Button
from bots.presentation.text import Text
from core.machines.machine import Fields, Ref, View
from core.matches.views import MatchView
from core.store.reads import Listed


async def listed(call: Call, query: Listed) -> list[MatchView]:
    """The views of the matches that a query finds."""
    return await views_of(call, await call.read(query))


async def find_matches(
    call: Call, game: str, boards: Sequence[str], *, player: str = "", limit: int = 10, page: int = 1
) -> list[View]:
    """Spectators' views of a game's matches in this hall, perhaps only those of one `player`.

    `boards` are any of "open", "live" and "ended".
    """
    query = Listed(call.hall, boards, player, game, offset=(page - 1) * limit, limit=limit)
    return [dict(view) for view in await listed(call, query)]


async def views_of(call: Call, refs: Sequence[Ref]) -> list[MatchView]:
    return [await call.table_view(ref.id) for ref in refs]


def listing(call: Call, views: Sequence[MatchView]) -> tuple[list[Text], list[Button]]:
    """A line and a button for each match."""
    lines = [call.services[Games][view["game"]].card(view).summary for view in views]
    return lines, [Button(view["id"], "show", {"match": view["id"]}) for view in views]


def summaries(call: Call, views: Sequence[MatchView]) -> list[Fields]:
    """Each match as its game sums it up for JSON."""
    return [call.services[Games][view["game"]].summary(view) for view in views]
