"""Showdown's pictures. They are twice a phone's width, and may be drawn from any thread."""

from bots.games.showdown.pictures.animation import animate
from bots.games.showdown.pictures.board import draw_board
from bots.games.showdown.pictures.plan import draw_plan
from bots.games.showdown.pictures.turn import draw_turn

__all__ = ["animate", "draw_board", "draw_plan", "draw_turn"]
