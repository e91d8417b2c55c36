"""Playing in a browser: one more adapter on the dispatcher, and the page that uses it."""

from bots.platforms.web.play.routes import with_play

__all__ = ["with_play"]
