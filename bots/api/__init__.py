"""The Python interface that Playhall offers to other packages: what it takes to add a game.

These names keep working from release to release. Everything else may be refactored.
"""

from bots.dispatch.call import Call
from bots.dispatch.commands import Audience, Command
from bots.dispatch.options import Amount, Choice, Luck, Number
from bots.features.matches.commands import table_receipt
from bots.gamekit.lobby import ROUND, cancel_command, join_command, kick_command, leave_command
from bots.gamekit.lookups import Match
from bots.gamekit.plugin import Plugin
from bots.gamekit.rematches import rematch_buttons
from bots.gamekit.table_cards import table_card, turn_call
from bots.presentation.cards import Button, Card
from bots.presentation.text import Bold, Code, Text, When, Who, chips, cmsg, msg, nmsg
from core.engine.journal import Outcome
from core.machines.chance import Draws
from core.machines.machine import Data, Due, Event, Move, View
from core.machines.refusals import Refusal
from core.matches.game import Game
from core.matches.seating import Seat, Seating
from core.matches.table import Table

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
