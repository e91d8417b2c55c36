"""The spectators' site, the page that players play on, and the endpoints that an operator monitors."""

from bots.platforms.web.serving import serve_web

__all__ = ["serve_web"]
