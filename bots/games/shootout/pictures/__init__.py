"""Shootout's pictures: a floodlit goal, seen from behind the spot."""

from bots.games.shootout.pictures.pages import draw_goal, draw_kicks

__all__ = ["draw_goal", "draw_kicks"]
