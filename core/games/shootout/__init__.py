"""Shootout: penalties against the house for a growing pot, and duels. docs/shootout.md has the rules."""
