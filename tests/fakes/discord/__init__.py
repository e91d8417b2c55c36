"""A loopback Discord, REST and gateway, for testing a whole bot process.

Point discord.py at it by setting `Route.BASE` to `api_url` and
`DiscordWebSocket.DEFAULT_GATEWAY` to `yarl.URL(gateway_url)`.
"""

from .server import DiscordServer

__all__ = ["DiscordServer"]
