"""Stands in for a game that is no longer installed, so that its matches can still be seen and voided."""

from collections.abc import Sequence
from typing import Any, NoReturn

from core.machines.chance import Draws
from core.machines.machine import VOID, Data, Fields, Machine, Move, UnknownRules
from core.matches.game import Game
from core.matches.match import MatchMachine
from core.matches.seating import Seating
from core.matches.table import Table

MISSING = "rulesMissing"  # True in the view of such a match.


def missing_game(name: str, version: int) -> Machine[Any]:
    return MatchMachine(MissingGame(name, version))


class MissingGame(Game[Any]):
    """It keeps the game's state as it is, and takes no move that the real rules might replay differently."""

    state_type: Any = Any

    def __init__(self, name: str, version: int) -> None:
        self.name, self.version = name, version

    def screen(self, game: Any, table: Table, move: Move) -> None:
        if move.name != VOID or table.seating.pot:
            self._fail()

    def open(self, table: Table, options: Data) -> Any:
        self._fail()

    def play(self, game: Any, table: Table, move: Move) -> Any:
        self._fail()

    def timeout(self, game: Any, table: Table) -> Any:
        self._fail()

    def bot(self, view: Any, draws: Draws) -> Move:
        self._fail()

    def awaited(self, game: Any, seating: Seating) -> Sequence[str]:
        return []

    def placings(self, game: Any, seating: Seating) -> Sequence[Sequence[str]]:
        return []

    def view(self, game: Any, seating: Seating, viewer: str | None, shared: Any) -> Fields:
        return {**shared, MISSING: True}

    def _fail(self) -> NoReturn:
        raise UnknownRules(f"version {self.version} of the {self.name} rules is not installed, or is broken")
