"""A rematch is an ordinary table whose id follows from the old match's, and which calls the old rivals."""

from typing import TypeVar

from core.machines.chance import Draws, digest
from core.machines.ids import MATCH_ID_LENGTH, spell
from core.machines.machine import Move, Ref
from core.matches.match import MatchMachine, match_ref
from core.matches.moves import Open, Rematch
from core.matches.table import Table

G = TypeVar("G")
# An option of `open`, with `of`, the old match, and the `rivals` to call. Also the event that calls them.
REMATCH = "rematch"
MOST_TABLES = 100  # For one match. Each press looks through those that were cancelled.


def rematch_refs(match: str) -> list[Ref]:
    """Where a match's rematch may be, in order.

    Two who open one at once ask for the same id, so only one can.
    """
    draws = (Draws(digest(REMATCH, match, number)) for number in range(MOST_TABLES))
    return [match_ref(spell(each, MATCH_ID_LENGTH)) for each in draws]


class RematchableMachine(MatchMachine[G]):
    """Calls a rematch's rivals in its opening move, so that no crash can come between the two."""

    def _open(self, table: Table, move: Move) -> G:
        game = super()._open(table, move)
        rematch: Rematch | None = move.read(Open).get("options", {}).get(REMATCH)
        if rematch:
            # The rules may have called them already, as a duel does whom it challenges.
            named = [news.event.data.get("players") for news in table.news if news.event]
            called = [player for players in named if isinstance(players, list) for player in players]
            if rivals := [player for player in rematch["rivals"] if player not in called]:
                table.call(REMATCH, rivals, of=rematch["of"])
        return game
