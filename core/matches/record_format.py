"""The shape of a match's exported record, as docs/fairness.md describes it.

mypy checks the export against these types, and pydantic checks a file against the same ones.
"""

from typing import Annotated, NotRequired

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.

from core.machines.machine import Data

FORMAT = 1
Hash = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
_FIRST_FAULT = Field(fail_fast=True)  # An error for each wrong item of a long list would fill the memory.
_STRICT = ConfigDict(strict=True, extra="forbid")


@with_config(_STRICT)
class RoundRecord(TypedDict):
    round: int
    commitment: Hash
    secret: Hash | None  # None until the round has ended.
    earlier: NotRequired[Annotated[list[Hash], _FIRST_FAULT]]  # Its secrets that restores replaced.


@with_config(_STRICT)
class MoveRecord(TypedDict):
    """One journal entry. Its events and transfers are checked by making them again, not by their shape."""

    rev: int
    at: int
    name: str
    actor: str | None
    args: Data
    events: Annotated[list[Data], _FIRST_FAULT]
    transfers: Annotated[list[Data], _FIRST_FAULT]


@with_config(_STRICT)
class MatchRecord(TypedDict):
    format: int
    id: str
    hall: str
    game: str
    rulesVersion: int
    names: dict[str, str]
    rounds: Annotated[list[RoundRecord], _FIRST_FAULT]
    moves: Annotated[list[MoveRecord], Field(min_length=1), _FIRST_FAULT]
    view: Data  # The game's own, for a spectator.
    digest: str
