"""The front door: /play and /help."""

from bots.dispatch.feature import Feature
from bots.features.menu import commands

FEATURE = Feature(name="menu", commands_for=commands.commands)
