"""The Discord adapter."""

ACCOUNT_IDS = "[1-9][0-9]{16,19}"  # Here, so that `playhall import` need not load the chat library.
