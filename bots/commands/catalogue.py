"""Every command, in the order that menus show them."""

from collections.abc import Sequence

from bots.commands import (
    admin,
    admin_log,
    barring,
    hall_settings,
    linking,
    matches,
    menu,
    notify,
    own_data,
    pairing,
    profile,
    rematch,
    top,
    wallet,
)
from bots.commands.table import CommandTable
from bots.plugins import Plugin
from bots.text import msg
from bots.tournaments import entering, organising


def command_table(plugins: Sequence[Plugin]) -> CommandTable:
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
    return CommandTable(
        commands,
        {plugin.name: plugin.pitch for plugin in plugins}
        | {"tournament": msg("Enter or organise a tournament"), "admin": msg("Run this hall")},
    )
