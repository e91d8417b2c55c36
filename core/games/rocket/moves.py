"""The options of a race, and the arguments of its moves."""

from typing import TypedDict

from core.games.rocket.flight import Scoring


class RaceOptions(TypedDict, total=False):
    scoring: Scoring


class LoadMove(TypedDict, total=False):
    """The arguments of `join`, `load` and `start`. The rules refuse a load that lacks a part."""

    fuel: int
    payload: int
    luck: str  # The table adds this: a hash of the pilot's luck word.
