"""Everything that faces people. Only `bots.api` is a stable Python interface."""
