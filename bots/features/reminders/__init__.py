"""Telling each player that a match waits for them, in the way that they have chosen."""

from bots.dispatch.feature import Feature
from bots.dispatch.notices import News
from bots.features.reminders import commands, nudges
from core.players.reminders import NUDGES

FEATURE = Feature(
    name="reminders",
    commands=[commands.COMMAND],
    news=[News("member", nudges.nudges_card, NUDGES, nudges.alike, nudges.wait_for_watchers)],
)
