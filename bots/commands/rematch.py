"""Playing a finished match again, with the same people and settings."""

from bots.commands.table import Command

COMMANDS: list[Command] = []
