"""Lists Playhall's features. Nothing else does, so a new one is its own folders and a line here."""

from collections.abc import Callable, Sequence

from bots.dispatch.feature import Features
from bots.features import (
    badges,
    halls,
    house,
    imports,
    lfg,
    linking,
    matches,
    menu,
    moderation,
    pairing,
    privacy,
    profiles,
    reminders,
    roles,
    seasons,
    shop,
    tournaments,
    wallet,
    web_play,
)
from bots.gamekit.game_feature import game_feature
from bots.gamekit.installed import BadPlugin, load_plugins
from bots.gamekit.plugin import Plugin

# In the order that menus and help show them. The games follow the first.
FEATURES = (
    menu.FEATURE,
    tournaments.FEATURE,
    wallet.FEATURE,
    matches.FEATURE,
    web_play.FEATURE,
    lfg.FEATURE,
    profiles.FEATURE,
    seasons.FEATURE,
    badges.FEATURE,
    shop.FEATURE,
    roles.FEATURE,
    reminders.FEATURE,
    linking.FEATURE,
    privacy.FEATURE,
    halls.FEATURE,
    house.FEATURE,
    moderation.FEATURE,
    imports.FEATURE,
    pairing.FEATURE,
)


def installed_plugins(on_fault: Callable[[BadPlugin], None] | None = None) -> list[Plugin]:
    return load_plugins(FEATURES, on_fault)


def features_with(plugins: Sequence[Plugin]) -> Features:
    """Playhall's own features, and these games."""
    return Features([FEATURES[0], *map(game_feature, plugins), *FEATURES[1:]])
