"""The game interface, the table that all games share, and the games' rules."""
