"""One package per game: its commands, cards and pictures."""
