"""What a game supplies. Seats, stakes, leaving, cancelling and clocks are written once, around it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, Generic, TypeVar

from core.machines.chance import Draws
from core.machines.machine import Data, Due, Fields, Move
from core.matches.seating import Seat, Seating
from core.matches.table import Table

G = TypeVar("G")


class Game(ABC, Generic[G]):
    """One version of a game's rules, over an immutable state `G` that pydantic can store as JSON.

    Methods that get a `Table` act through it and return the new state, or raise a `Refusal`.
    A change that would replay an old match differently is a new `version`.
    """

    name: str
    version: int = 1
    state_type: type[G]
    reads_back_alike: bool = False  # As for a `Machine`. It only saves time.
    one_table_at_a_time: bool = False
    # At a tournament's tables: the options and times, the deadlines that make a no-show, and if four can sit.
    event_options: Mapping[str, int | str] = MappingProxyType({})
    event_timeout: int = 45
    event_turns: int = 10  # How many deadlines a table usually takes, so that a league's fit in its period.
    least_timeout: int = 30
    no_show_deadlines: int = 2
    has_heats: bool = False
    round_word: str = "round"  # What the offline check calls a round.
    resignation: str = "leave"  # The move that gives up a match under way. If it is refused, turns time out.

    @abstractmethod
    def open(self, table: Table, options: Data) -> G:
        """Set the number of seats and the first state. Whoever opened the table is seated next."""

    def seated(self, game: G, table: Table, seat: Seat, options: Data) -> G:
        """A player or house bot has sat down and paid. A refusal turns them away."""
        return game

    def unseated(self, game: G, table: Table, seat: Seat) -> G:
        return game

    def screen(self, game: G, table: Table, move: Move) -> None:
        """Raise any refusals that come before the table's own, even once the match is over."""

    def timers(self, game: G, seating: Seating) -> Sequence[Due]:
        """The game's own timers, beside the table's clock. Their moves come to `play`."""
        return ()

    def scores(self, game: G, seating: Seating) -> Sequence[int] | None:
        """A finished match's score for each seat, for a tournament to announce."""
        return None

    def refunds(self, game: G, seating: Seating) -> Mapping[str, int] | None:
        """What goes back if the match is cancelled, where that is not just the stakes."""
        return None

    def extended(self, game: G, table: Table) -> G:
        """Follow the table's clock, which an outage or a pause may have moved."""
        return game

    def earliest_deadline(self, game: G) -> int:
        """How far the deadline may come forward, when a player is back early from time away."""
        return 0

    def reseeded(self, game: G, table: Table) -> G:
        """Follow a new match secret.

        After a restore, others may have seen this round's choices. Drop any that cannot be changed.
        """
        return game

    @abstractmethod
    def play(self, game: G, table: Table, move: Move) -> G:
        """Decide any move that is not one of the table's own."""

    @abstractmethod
    def timeout(self, game: G, table: Table) -> G:
        """The clock ran out on a match that is under way. It must end the match or set the clock again."""

    @abstractmethod
    def awaited(self, game: G, seating: Seating) -> Sequence[str]:
        """The players whose move it is."""

    @abstractmethod
    def view(self, game: G, seating: Seating, viewer: str | None, shared: Any) -> Fields:
        """`shared`, which is a `MatchView`, with the game's own fields, and nothing that `viewer` may not
        know.
        """

    @abstractmethod
    def placings(self, game: G, seating: Seating) -> Sequence[Sequence[str]]:
        """A finished match's players, best first, with those who tie together."""

    @abstractmethod
    def bot(self, view: Any, draws: Draws) -> Move:
        """An awaited house bot's move, from its own view alone."""
