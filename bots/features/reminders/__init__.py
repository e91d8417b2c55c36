"""Telling each player that a match waits for them, in the way that they have chosen, and their time away."""

from bots.dispatch.feature import Feature
from bots.dispatch.notices import News
from bots.features.reminders import away, commands, nudges
from core.players.reminders import NUDGES

FEATURE = Feature(
    name="reminders",
    commands=[commands.COMMAND, away.COMMAND],
    refusals=away.REFUSALS,
    news=[News("member", nudges.nudges_card, NUDGES, nudges.alike, nudges.wait_for_watchers)],
)
