"""Holds each installed game from another package to the conformance suite, with its house bot's moves."""

from bots.api.testing.conformance import Conformance
from bots.wiring import installed_plugins

MATCHES = 60

# Playhall's own games are played with more kinds of move than their bots make, in its own tests.
for _plugin in installed_plugins():
    if not type(_plugin.rules[-1]).__module__.startswith("core.games."):
        _name = f"Test{_plugin.name.capitalize()}"
        globals()[_name] = type(_name, (Conformance,), {"plugin": _plugin, "matches": MATCHES})
