"""The operator's settings: what they are, and reading and checking them."""
