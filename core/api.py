"""What a game's rules need of `bots.api` and its `extras`. It is here as `core` cannot import `bots`."""

from core.machines.chance import Draws, digest
from core.machines.ledger import MAX_AMOUNT
from core.machines.machine import (
    Context,
    Data,
    Due,
    Event,
    Fields,
    Listing,
    Machine,
    Move,
    Notice,
    Ref,
    Step,
    View,
    typed,
)
from core.machines.refusals import Refusal, whole_number
from core.matches.game import Game
from core.matches.largest_pots import NOW_LARGEST
from core.matches.seating import Seat, Seating, is_bot
from core.matches.table import Table
from core.matches.views import MatchView, SeatView, is_running, is_seated

__all__ = [
    "MAX_AMOUNT",
    "NOW_LARGEST",
    "Context",
    "Data",
    "Draws",
    "Due",
    "Event",
    "Fields",
    "Game",
    "Listing",
    "Machine",
    "MatchView",
    "Move",
    "Notice",
    "Ref",
    "Refusal",
    "Seat",
    "SeatView",
    "Seating",
    "Step",
    "Table",
    "View",
    "digest",
    "is_bot",
    "is_running",
    "is_seated",
    "typed",
    "whole_number",
]
