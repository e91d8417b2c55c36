"""The options of a showdown's table, and the arguments of its moves."""

from typing import NotRequired, TypedDict

MODES = ("hearts", "classic")


class Join(TypedDict, total=False):
    """Where a player chooses to start."""

    hex: str
    facing: int


class TableOptions(Join, total=False):
    """The table's settings, with where its host starts."""

    seats: int
    turns: int
    timeout: int
    tutorial: bool
    mode: str  # One of `MODES`.


class ForTurn(TypedDict, total=False):
    """What any move may carry, so that it is refused on another turn."""

    turn: int


class SealPlan(ForTurn):
    """The arguments of `plan`, for which the bot makes the salt and keeps the secret."""

    plan: str


class Commit(ForTurn):
    hash: str
    locked: str  # A timelocked copy of the salt and plan, or `NO_COPY`.
    locked_to: NotRequired[int]  # The beacon round that opens the copy, if that can be read from it.


class Reveal(ForTurn):
    seat: int | None  # None is the player's own.
    salt: str
    plan: str


class RevealMany(ForTurn):
    """Three lists of the same length, with `;` between their items."""

    seats: str
    salts: str
    plans: str


class Unlock(ForTurn):
    opened: (
        list[tuple[int, str, str]] | None
    )  # Each a seat, salt and plan. None if the beacon gave no answer.
