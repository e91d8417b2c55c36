"""Ratings and records: keeping them, and showing them as profiles and leaderboards."""

from bots.dispatch.feature import Feature
from bots.features.profiles import profile, top
from bots.gamekit.game_feature import games_in
from core.matches.finished import RATINGS, RECORDS

FEATURE = Feature(
    name="profiles",
    subscriptions=[RECORDS, RATINGS],
    commands_for=lambda features: [profile.COMMAND, top.command(list(games_in(features)))],
)
