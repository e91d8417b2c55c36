"""What an installed game must get right before Playhall starts with it."""

import re
from collections.abc import Iterator
from functools import cache

from bots.dispatch.buttons import button_id
from bots.dispatch.feature import Feature, Features
from bots.dispatch.platform import EVERYWHERE
from bots.gamekit.boards import SCRIPT, STYLES
from bots.gamekit.game_feature import game_feature
from bots.gamekit.plugin import Plugin
from bots.presentation.text import Words

LONGEST_NAME = 12  # Buttons carry it, beside a mode or other options.
LONGEST_COMMAND, LONGEST_DESCRIPTION = EVERYWHERE.command_name, EVERYWHERE.description
LONGEST_ROW = EVERYWHERE.buttons_in_row
WORD = "[a-z][a-z0-9]*"


@cache
def first_fault(plugin: Plugin, own: tuple[Feature, ...]) -> str | None:
    """What is wrong with a game, beside Playhall's `own` features."""
    return next(_faults(plugin, own), None)


def _faults(plugin: Plugin, own: tuple[Feature, ...]) -> Iterator[str]:
    """What is wrong with a game. Take only the first: each check relies on those before it."""
    if len({rules.name for rules in plugin.rules}) != 1:
        yield "its rules must be one or more versions of one game"
    name, versions = plugin.name, [rules.version for rules in plugin.rules]
    if versions != sorted(set(versions)):
        yield f"its rules must each have their own version, oldest first, but have {versions}"
    if not re.fullmatch(WORD, name):
        yield f"the name {name!r} must be lowercase letters and digits, starting with a letter"
    if len(name) > LONGEST_NAME:
        yield f"the name {name!r} is too long for a button's id; keep it within {LONGEST_NAME} characters"
    if name in _own_names(own):
        yield f"the name {name!r} is one that Playhall uses itself"
    yield from _command_faults(plugin)
    extras = plugin.extras or Feature(name=name)
    for added in (
        *(each.name for each in extras.machines),
        *(each.name for each in extras.settings),
        *extras.help,
    ):
        if not added.startswith(f"{name}_"):
            yield f"the name {added!r} of a machine, setting or help topic must start with '{name}_'"
    for file in (SCRIPT, STYLES):
        if plugin.board and not (plugin.board.folder / file).is_file():
            yield f"its board's folder has no {file}"
    if len(plugin.menu) + bool(plugin.quick_start) > LONGEST_ROW:
        yield f"its menu has more than {LONGEST_ROW} buttons"
    try:
        commands = Features([*own, game_feature(plugin)]).commands
        for button in plugin.menu_row:
            button_id(button, commands)
    except KeyError as missing:
        yield f"its menu has a button for /{missing.args[0]}, which is not a command"
    except ValueError as error:
        yield str(error)


def _command_faults(plugin: Plugin) -> Iterator[str]:
    descriptions = [plugin.pitch]
    for command in (*plugin.commands, *(plugin.extras.commands if plugin.extras else ())):
        if not re.fullmatch(f"{plugin.name} [a-z][a-z0-9_]*", command.name):
            yield f"the command /{command.name} must be named '{plugin.name}' and one lowercase word"
        if len(command.name) > LONGEST_COMMAND:
            yield f"the command /{command.name} is longer than {LONGEST_COMMAND} characters"
        if not command.hidden:
            descriptions += [command.description, *(option.description for option in command.typed_options)]
    for text in map(Words().plain, descriptions):
        if not 0 < len(text) <= LONGEST_DESCRIPTION:
            yield f"the description {text!r} must have 1 to {LONGEST_DESCRIPTION} characters"


@cache
def _own_names(own: tuple[Feature, ...]) -> set[str]:
    """The names that no game may take.

    A game's name is also a command, a hall setting, a help topic and a machine.
    """
    names = {command.name.split()[0] for command in Features(own).commands.with_hidden()}
    for each in own:
        names |= {
            *each.help,
            *(setting.name for setting in each.settings),
            *(machine.name for machine in each.machines),
        }
    return names
