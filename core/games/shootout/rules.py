"""Shootout as one game, whose matches are pots, practice or duels."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from core.api import Data, Draws, Fields, Game, MatchView, Move, Seat, Seating, Table, typed
from core.games.shootout.duel import Duel, DuelRules
from core.games.shootout.moves import TableOptions
from core.games.shootout.pot import Pot, PotRules
from core.games.shootout.views import ShootoutView

State: TypeAlias = Pot | Duel


class Shootout(Game[State]):
    """Shootout's rules, which hand each match to those of a pot or a duel by its option `mode`.

    Without that option, as at a table with no host, it is a duel.
    """

    name = "shootout"
    resignation = "forfeit"
    event_turns = 7  # Five rounds, and room for sudden death.
    state_type: Any = State
    reads_back_alike = True
    pots: Game[Pot] = PotRules()
    duels: Game[Duel] = DuelRules()

    def open(self, table: Table, options: Data) -> State:
        return self._rules(typed(TableOptions, options).get("mode", "duel")).open(table, options)

    def screen(self, game: State, table: Table, move: Move) -> None:
        self._rules(game.mode).screen(game, table, move)

    def seated(self, game: State, table: Table, seat: Seat, options: Data) -> State:
        return self._rules(game.mode).seated(game, table, seat, options)

    def play(self, game: State, table: Table, move: Move) -> State:
        return self._rules(game.mode).play(game, table, move)

    def timeout(self, game: State, table: Table) -> State:
        return self._rules(game.mode).timeout(game, table)

    def refunds(self, game: State, seating: Seating) -> Mapping[str, int] | None:
        return self._rules(game.mode).refunds(game, seating)

    def awaited(self, game: State, seating: Seating) -> Sequence[str]:
        return self._rules(game.mode).awaited(game, seating)

    def view(self, game: State, seating: Seating, viewer: str | None, shared: MatchView) -> Fields:
        return self._rules(game.mode).view(game, seating, viewer, shared)

    def scores(self, game: State, seating: Seating) -> Sequence[int] | None:
        return self._rules(game.mode).scores(game, seating)

    def placings(self, game: State, seating: Seating) -> Sequence[Sequence[str]]:
        return self._rules(game.mode).placings(game, seating)

    def bot(self, view: ShootoutView, draws: Draws) -> Move:
        return self._rules(view["mode"]).bot(view, draws)

    def _rules(self, mode: str) -> Game[State]:
        rules: Any = self.duels if mode == "duel" else self.pots
        chosen: Game[State] = rules
        return chosen
