"""The `playhall` command, with `setup` and `doctor`."""

from bots.cli.commands import main

__all__ = ["main"]
