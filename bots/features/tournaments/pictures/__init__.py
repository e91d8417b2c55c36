"""The picture on a tournament's card. It may be drawn from any thread."""

from bots.features.tournaments.pictures.layout import draw_tournament

__all__ = ["draw_tournament"]
