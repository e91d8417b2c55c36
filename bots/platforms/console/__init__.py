"""A hall in the terminal, for people and for scripts."""
