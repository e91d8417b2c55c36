"""The Python interface that Playhall offers to other packages: what it takes to add a game.

These names keep working from release to release. Everything else may be refactored.
"""

from bots.cards import Button, Card
from bots.commands.call import Call
from bots.commands.lobby import ROUND, cancel_command, join_command, kick_command, leave_command
from bots.commands.lookups import Match
from bots.commands.matches import table_receipt
from bots.commands.options import Amount, Choice, Luck, Number
from bots.commands.table import Audience, Command
from bots.games.rematches import rematch_buttons
from bots.games.table_cards import table_card, turn_call
from bots.plugins import Plugin
from bots.text import Bold, Code, Text, When, Who, chips, cmsg, msg, nmsg
from core.fairness import Draws
from core.games.game import Game
from core.games.seating import Seat, Seating
from core.games.table import Table
from core.journal import Outcome
from core.machine import Data, Due, Event, Move, View
from core.refusals import Refusal

__all__ = [
    "ROUND",
    "Amount",
    "Audience",
    "Bold",
    "Button",
    "Call",
    "Card",
    "Choice",
    "Code",
    "Command",
    "Data",
    "Draws",
    "Due",
    "Event",
    "Game",
    "Luck",
    "Match",
    "Move",
    "Number",
    "Outcome",
    "Plugin",
    "Refusal",
    "Seat",
    "Seating",
    "Table",
    "Text",
    "View",
    "When",
    "Who",
    "cancel_command",
    "chips",
    "cmsg",
    "join_command",
    "kick_command",
    "leave_command",
    "msg",
    "nmsg",
    "rematch_buttons",
    "table_card",
    "table_receipt",
    "turn_call",
]
