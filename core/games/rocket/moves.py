"""The options of a race, and the arguments of its moves."""

from typing import TypedDict

from core.games.rocket.flight import Scoring


class RaceOptions(TypedDict, total=False):
    scoring: Scoring


class LoadMove(TypedDict, total=False):
    """The arguments of `join`, `load` and `start`. The rules refuse a load that lacks a part."""

    fuel: int
    payload: int
    risk: int  # In a daring race, in place of those two.
    risks: list[int]  # Or, from a house bot, one for each number of pilots that may launch.
    luck: str  # The table adds this: a hash of the pilot's luck word.
