"""The half of `bots.api` that a game's rules need. It stands here because `core` cannot import `bots`."""

from core.machines.chance import Draws, digest
from core.machines.ledger import MAX_AMOUNT
from core.machines.machine import Data, Due, Event, Fields, Move, View, typed
from core.machines.refusals import Refusal, whole_number
from core.matches.game import Game
from core.matches.largest_pots import NOW_LARGEST
from core.matches.seating import Seat, Seating, is_bot
from core.matches.table import Table
from core.matches.views import MatchView, SeatView, is_running, is_seated

__all__ = [
    "MAX_AMOUNT",
    "NOW_LARGEST",
    "Data",
    "Draws",
    "Due",
    "Event",
    "Fields",
    "Game",
    "MatchView",
    "Move",
    "Refusal",
    "Seat",
    "SeatView",
    "Seating",
    "Table",
    "View",
    "digest",
    "is_bot",
    "is_running",
    "is_seated",
    "typed",
    "whole_number",
]
