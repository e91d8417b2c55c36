"""A showdown's state between moves."""

from dataclasses import dataclass, replace
from typing import Any

from core.api import Fields
from core.games.showdown import hearts
from core.games.showdown.scoring import Award, totals
from core.games.showdown.sheets import Street


@dataclass(frozen=True, slots=True, repr=False)
class Hand:
    """What a seat has handed in for this turn: its commitment, and its plan once that is known.

    Before `revealed`, a `salt` means that the bot holds the `plan` for it.
    """

    commit: str = ""
    locked: str = ""
    salt: str = ""
    plan: str = ""
    revealed: bool = False
    missed: int = 0
    is_stuck: bool = False  # It has no locked copy that will open.

    @property
    def committed(self) -> bool:
        return self.revealed or bool(self.commit)

    def emptied(self) -> "Hand":
        return Hand(missed=self.missed)

    def passing(self) -> "Hand":
        return Hand(revealed=True, missed=self.missed)


@dataclass(frozen=True, slots=True)
class Fight:
    """A showdown's state between moves.

    `retry_at` is when to ask the beacon again, after it could not be reached.
    """

    max_turns: int
    timeout: int
    street: Street
    hands: tuple[Hand, ...]
    is_tutorial: bool = False
    phase: str = "waiting"
    turn: int = 1
    lock_round: int = 0
    retry_at: int = 0
    awards: tuple[Award, ...] = ()
    # A `TurnRecord`, but not declared as one: pydantic would reorder the keys of its entries on loading.
    last_turn: Fields | None = None
    turns_in_middle: tuple[int, ...] = ()  # A seat for each turn that it ended alive near the middle.
    fallen: tuple[tuple[int, ...], ...] = ()  # In Hearts, the seats that are out, in the order of going.

    @property
    def points(self) -> list[int]:
        return totals(self.awards, len(self.hands))

    @property
    def standings(self) -> list[tuple[int, ...]]:
        """What decides each seat's place. More is better."""
        if self.street.is_hearts:
            return hearts.standings(self.street, self.fallen)
        return [(total,) for total in self.points]

    @property
    def waiting_seats(self) -> list[int]:
        """The living seats that have yet to commit or, in revealing, to reveal."""
        if self.phase == "planning":
            return [seat for seat in self.street.alive if not self.hands[seat].committed]
        return [
            seat for seat in self.street.alive if self.phase == "revealing" and not self.hands[seat].revealed
        ]

    def with_hand(self, seat: int, hand: Hand) -> "Fight":
        return replace(self, hands=(*self.hands[:seat], hand, *self.hands[seat + 1 :]))

    def with_fallen(self, *groups: tuple[int, ...]) -> "Fight":
        """Note the seats that have just gone out, each group together. Only Hearts places by that."""
        return replace(self, fallen=(*self.fallen, *filter(None, groups))) if self.street.is_hearts else self

    def with_sheet(self, seat: int, **changes: Any) -> "Fight":
        return replace(
            self, street=self.street.with_sheet(seat, replace(self.street.sheets[seat], **changes))
        )
