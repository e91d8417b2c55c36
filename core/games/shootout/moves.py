"""The options of a shootout's table, the arguments of its moves, and the data of its events."""

from collections.abc import Mapping
from typing import Literal, NotRequired, TypedDict

from core.games.shootout.records import KickRecord
from core.games.shootout.views import SettledAttempt


class TableOptions(TypedDict, total=False):
    mode: Literal["pot", "practice", "duel"]
    timeout: int
    # Against the house:
    pot: int
    house: str
    config: str
    chance: int  # Of winning an attempt, in thousandths.
    # In a duel:
    player: str  # The only one who may accept.


class Join(TypedDict, total=False):
    luck: str  # The table adds this: a hash of the player's luck word.


class KickMove(TypedDict, total=False):
    """The arguments of `kick` (a shot), `keep` (a plan) and a house bot's `choose` (both)."""

    shot: Mapping[str, object]  # Unchecked, until `Shot.checked` and `Plan.checked` have read them.
    plan: Mapping[str, object]
    at: int  # The kick that a button was made for, from 0.
    nonce: str  # The table adds this.


class TopUp(TypedDict):
    amount: int
    is_new: NotRequired[bool]  # Their wallet is too new to give chips away.


class ToppedUp(TypedDict):
    player: str
    amount: int


class Kicked(TypedDict):
    kick: KickRecord
    goals: list[bool]


class Settled(TypedDict):
    attempt: SettledAttempt
    kicks: list[KickRecord]
    pot: int


class NowLargest(TypedDict):
    pot: int


class RoundPlayed(TypedDict):
    """A duel's round. `goals` has every kick of the duel so far."""

    round: int
    kicks: list[KickRecord]
    goals: list[bool]
    late: list[str]


class CameFree(TypedDict):
    round: int


class Called(TypedDict):
    """What `Table.call` adds to the events `challenged`, `kick_off`, `round_played` and `free`."""

    players: list[str]


class Tallies(TypedDict):
    """What a shootout adds to a player's record."""

    kicks: int
    goals: int
