"""The Telegram adapter."""

ACCOUNT_IDS = "[1-9][0-9]{0,15}"  # Here, so that `playhall import` need not load the chat library.
