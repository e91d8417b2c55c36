"""What a game needs for `Plugin.extras`: machines, hall settings, news and translations of its own."""

from bots.dispatch.feature import Feature, HelpTopic, Membership
from bots.dispatch.notices import Destination, News
from bots.dispatch.options import Switch
from bots.gamekit.plugin import Contest
from bots.gamekit.spectating import Spectating
from core.halls.settings import HallSettings
from core.machines.machine import Context, Listing, Machine, Notice, Ref, Step
from core.matches.finished import MatchFinished, on_match_finished

__all__ = [
    "Contest",
    "Context",
    "Destination",
    "Feature",
    "HallSettings",
    "HelpTopic",
    "Listing",
    "Machine",
    "MatchFinished",
    "Membership",
    "News",
    "Notice",
    "Ref",
    "Spectating",
    "Step",
    "Switch",
    "on_match_finished",
]
