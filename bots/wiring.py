"""Every command, in the order that menus show them."""

from collections.abc import Sequence

from bots.dispatch.commands import Commands
from bots.features.halls import admin_log
from bots.features.halls import settings as hall_settings
from bots.features.house import commands as admin
from bots.features.linking import commands as linking
from bots.features.matches import commands as matches
from bots.features.menu import commands as menu
from bots.features.moderation import bars as barring
from bots.features.pairing import commands as pairing
from bots.features.privacy import commands as own_data
from bots.features.profiles import profile, top
from bots.features.reminders import commands as notify
from bots.features.tournaments import entering, organising
from bots.features.wallet import commands as wallet
from bots.gamekit import rematch_command as rematch
from bots.gamekit.plugin import Plugin
from bots.presentation.text import msg


def command_table(plugins: Sequence[Plugin]) -> Commands:
    commands = [
        *menu.commands([plugin.name for plugin in plugins]),
        *(command for plugin in plugins for command in plugin.commands),
        *entering.COMMANDS,
        *organising.commands(plugins),
        *wallet.COMMANDS,
        *matches.COMMANDS,
        *rematch.commands(plugins),
        profile.COMMAND,
        top.command([plugin.name for plugin in plugins]),
        notify.COMMAND,
        *linking.COMMANDS,
        *own_data.COMMANDS,
        hall_settings.command(plugins),
        *admin.COMMANDS,
        *barring.COMMANDS,
        admin_log.COMMAND,
        *pairing.COMMANDS,
    ]
    return Commands(
        commands,
        {plugin.name: plugin.pitch for plugin in plugins}
        | {"tournament": msg("Enter or organise a tournament"), "admin": msg("Run this hall")},
    )
