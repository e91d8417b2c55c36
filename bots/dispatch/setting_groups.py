"""The pages of `/admin set`. A setting names its page with `group=`."""

from enum import Enum

from bots.presentation.text import cmsg


class SettingGroup(Enum):
    HALL = cmsg("settings", "Hall")
    CHAT = cmsg("settings", "Chat")
    CHIPS = cmsg("settings", "Chips")
    GAMES = cmsg("settings", "Games")
    TOURNAMENTS = cmsg("settings", "Tournaments")
    COMMUNITY = cmsg("settings", "Community")
    MODERATION = cmsg("settings", "Moderation")
