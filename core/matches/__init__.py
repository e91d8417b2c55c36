"""The game interface, the table that all games share, and match records."""
