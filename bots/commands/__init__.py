"""The command table, its parser and dispatcher, and the commands that belong to no game."""
