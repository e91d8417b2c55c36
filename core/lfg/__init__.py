"""Looking for a game."""
