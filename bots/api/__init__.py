"""The Python interface that Playhall offers to other packages: what it takes to add a game.

These names keep working from release to release, as do those of `bots.api.drawing` (pictures),
`bots.api.extras` (machines and settings of a game's own) and `bots.api.testing` (the conformance suite).
Everything else may be refactored. docs/adding-a-game.md says what each name is for.
"""

from bots.dispatch.call import Call
from bots.dispatch.commands import Command
from bots.dispatch.options import Amount, Choice, Duration, Luck, Number, Option, Phrase
from bots.dispatch.pickers import PAGE
from bots.dispatch.player_option import Player
from bots.dispatch.refusals import refusal_text
from bots.dispatch.requests import Audience
from bots.dispatch.values import parse_whole
from bots.gamekit.card_parts import add_bot_button, commitment_line, deadline_line, has_house_bots, join_button, known_as, match_line, rules_button, seal_line, shape, share_buttons, short_name, to_move, verify_button
from bots.gamekit.lists import find_matches, listing
from bots.gamekit.lobby import ROUND, cancel_command, join_command, kick_command, leave_command
from bots.gamekit.lookups import ANY, JOINABLE, MINE, RECENT, RUNNING, Match, Scope, has_room
from bots.gamekit.news import call_to_act, cancellation
from bots.gamekit.own_cards import continue_button, own_card
from bots.gamekit.plugin import Plugin, Telling
from bots.gamekit.receipts import table_receipt
from bots.gamekit.rematches import rematch_buttons, require_within_limit
from bots.gamekit.table_cards import table_card, turn_call
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import (
    Bold,
    Code,
    Footnote,
    Joined,
    Lasting,
    Percent,
    Sentence,
    Text,
    When,
    Who,
    Words,
    chips,
    cmsg,
    msg,
    nmsg,
    pinged,
    quoted,
)
from bots.settings.model import Settings
from core.api import (
    MAX_AMOUNT,
    NOW_LARGEST,
    Data,
    Draws,
    Due,
    Event,
    Fields,
    Game,
    MatchView,
    Move,
    Refusal,
    Seat,
    Seating,
    SeatView,
    Table,
    View,
    digest,
    is_bot,
    is_running,
    is_seated,
    typed,
    whole_number,
)
from core.engine.journal import Outcome
from core.machines.ids import looks_like_match_id

__all__ = [
    "ANY",
    "JOINABLE",
    "MAX_AMOUNT",
    "MINE",
    "NOW_LARGEST",
    "PAGE",
    "RECENT",
    "ROUND",
    "RUNNING",
    "Amount",
    "Audience",
    "Bold",
    "Button",
    "Call",
    "Card",
    "Choice",
    "Code",
    "Footnote",
    "has_house_bots",
    "known_as",
    "match_line",
    "seal_line",
    "shape",
    "share_buttons",
    "short_name",
    "to_move",
    "continue_button",
    "own_card",
    "Command",
    "Data",
    "Draws",
    "Due",
    "Duration",
    "Event",
    "Fields",
    "Game",
    "Joined",
    "Lasting",
    "Luck",
    "Match",
    "MatchView",
    "Move",
    "Number",
    "Option",
    "Outcome",
    "Percent",
    "Phrase",
    "Player",
    "Plugin",
    "Refusal",
    "Scope",
    "Seat",
    "SeatView",
    "Seating",
    "Sentence",
    "Settings",
    "Table",
    "Telling",
    "Text",
    "View",
    "When",
    "Who",
    "Words",
    "add_bot_button",
    "call_to_act",
    "cancel_command",
    "cancellation",
    "chips",
    "cmsg",
    "commitment_line",
    "deadline_line",
    "digest",
    "find_matches",
    "has_room",
    "is_bot",
    "is_running",
    "is_seated",
    "join_button",
    "join_command",
    "kick_command",
    "leave_command",
    "listing",
    "looks_like_match_id",
    "msg",
    "nmsg",
    "parse_whole",
    "pinged",
    "quoted",
    "refusal_text",
    "rematch_buttons",
    "require_within_limit",
    "rows",
    "rules_button",
    "table_card",
    "table_receipt",
    "turn_call",
    "typed",
    "verify_button",
    "whole_number",
]
