"""The rules of our three games. They use only `core.matches.api`."""
